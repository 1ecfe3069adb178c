#include <cstring>
#include <utility>
#include <vector>

#include "gpu/screen/decode_step.h"
#include "gpu/screen/screen.h"

namespace rdv::screen {
namespace {

constexpr size_t kFollowerBytes = kFollowers * (sizeof(uint32_t) + sizeof(uint64_t));
// The parser's lists and a parcel's three blocks, each with room to grow.
constexpr size_t kListCopies = 7;

// What the host read from a step's headers, in one block for one copy.
class Parcel {
 public:
  template <class... Lists>
  void prepare(const Lists&... lists) {
    const size_t bytes = (padded(std::span(lists).size_bytes()) + ...);
    turn_ = (turn_ + 1) % host_.size();
    host_[turn_].reserveAmply(bytes);
    device_.reserveAmply(bytes);
    used_ = 0;
  }

  template <class T>
  const T* add(const std::vector<T>& list) {
    const size_t at = std::exchange(used_, used_ + padded(list.size() * sizeof(T)));
    if (!list.empty()) std::memcpy(&host_[turn_][at], list.data(), list.size() * sizeof(T));
    return reinterpret_cast<const T*>(device_.get() + at);
  }

  void send(const gpu::Stream& stream) const { stream.copy(device_.get(), host_[turn_].get(), used_); }

 private:
  static size_t padded(size_t bytes) { return (bytes + alignof(Tables) - 1) / alignof(Tables) * alignof(Tables); }

  std::array<gpu::PinnedArray<uint8_t>, 2> host_;  // the step before may not have read its own yet
  gpu::DeviceArray<uint8_t> device_;
  size_t turn_ = 0;
  size_t used_ = 0;
};

class Kernels final : public gpu::DecodeKernels {
 public:
  Kernels(const Geometry& geometry, const gpu::StepBudget& budget, uint64_t maxMemory)
      : geometry_(geometry),
        parser_(geometry, budget.bytes + geometry.planes * kFollowerBytes, maxMemory),
        maps_(budget.frames * geometry.tiles),
        touched_(budget.frames * geometry.tiles),
        covered_(budget.frames * geometry.tiles),
        details_(budget.frames * geometry.tiles),
        followers_(geometry.planes * kFollowers),
        lessons_(geometry.planes * kFollowers) {}

  std::optional<gpu::Refusal> launch(const gpu::DecodeStep& io, std::span<const Packet> packets,
                                     const gpu::Stream& stream) override {
    std::optional<gpu::Refusal> refusal;
    parser_.startStep();
    for (size_t frame = 0; frame < packets.size() && !refusal; ++frame) {
      if (auto error = parser_.add(static_cast<int>(frame), packets[frame])) refusal = {frame, std::move(*error)};
    }
    ScreenStep step{.geometry = geometry_, .io = io};
    if (refusal) step.io.count = static_cast<int>(refusal->frame);
    sendTasks(step, stream);
    provideMemory(step, stream);
    launchSymbols(step, stream);
    launchPaint(step, stream);
    return refusal;
  }

 private:
  void sendTasks(ScreenStep& step, const gpu::Stream& stream) {
    const ParsedStep& parsed = parser_.step();
    taskOfPlane_.assign(static_cast<size_t>(step.io.count) * geometry_.planes, -1);
    for (int i = 0; const PlaneTask& task : parsed.tasks)
      taskOfPlane_[task.frame * geometry_.planes + task.plane] = i++;
    parcel_.prepare(parsed.tasks, taskOfPlane_, parsed.rectSegments, parsed.tileSegments, parsed.tables,
                    parsed.colours);
    step.tasks = parcel_.add(parsed.tasks);
    step.taskOfPlane = parcel_.add(taskOfPlane_);
    step.rectSegments = parcel_.add(parsed.rectSegments);
    step.tileSegments = parcel_.add(parsed.tileSegments);
    step.tables = parcel_.add(parsed.tables);
    step.colours = parcel_.add(parsed.colours);
    step.rectSegmentCount = static_cast<int>(parsed.rectSegments.size());
    step.tileSegmentCount = static_cast<int>(parsed.tileSegments.size());
    parcel_.send(stream);
  }

  void provideMemory(ScreenStep& step, const gpu::Stream& stream) {
    for (const PlaneTask& task : parser_.step().tasks) {
      const PlaneGeometry& plane = geometry_.plane[task.plane];
      if (task.keptSlot >= 0) slots_[task.plane][task.keptSlot].reserve(size_t{plane.stride} * plane.height);
    }
    for (int p = 0; p < geometry_.planes; ++p) {
      for (int slot = 0; slot < kMaxSlots; ++slot) step.planes[p].slots[slot] = slots_[p][slot].get();
      step.planes[p].followers = &followers_[p * kFollowers];
      step.planes[p].lessons = &lessons_[p * kFollowers];
    }
    rects_.reserveAmply(parser_.step().rects);
    step.rects = rects_.get();
    step.counters = counters_.get();
    step.symbols = {maps_.get(), touched_.get(), covered_.get(), details_.get()};
    const size_t tiles = static_cast<size_t>(step.io.count) * geometry_.tiles;
    stream.zero(step.counters, sizeof(StepCounters));
    stream.zero(maps_.get(), tiles * sizeof(TileMap));
    stream.zero(touched_.get(), tiles);
    if (step.rectSegmentCount != 0) stream.zero(covered_.get(), tiles * sizeof(TileMask));
  }

  Geometry geometry_;
  Parser parser_;
  Parcel parcel_;
  std::vector<int> taskOfPlane_;
  gpu::DeviceArray<TileMap> maps_;
  gpu::DeviceArray<uint8_t> touched_;
  gpu::DeviceArray<TileMask> covered_;
  gpu::DeviceArray<TileDetail> details_;
  gpu::DeviceArray<uint32_t> followers_;  // the first key frame clears both
  gpu::DeviceArray<uint64_t> lessons_;
  gpu::DeviceArray<Rect> rects_;
  gpu::DeviceArray<StepCounters> counters_{1};
  std::array<std::array<gpu::DeviceArray<uint8_t>, kMaxSlots>, kMaxPlanes> slots_;
};

}  // namespace

// A step lasts as long as its longest segments however few frames it has, so steps are long.
std::unique_ptr<Decoder> makeGpuDecoder(const DecoderSettings& settings) {
  const Geometry geometry = Geometry::of(settings.format);
  const gpu::StepBudget budget = gpu::budgetSteps(
      settings, {2 * gpu::kHostStepBytes, 2 * gpu::kDeviceStepBytes, geometry.tiles * kSymbolBytesPerTile,
                 kListCopies * geometry.planes * kMostListBytes});
  return gpu::makeStepDecoder(settings, budget.frames, std::make_unique<Kernels>(geometry, budget, settings.maxMemory));
}

}  // namespace rdv::screen
