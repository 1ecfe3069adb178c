#include <cstring>
#include <utility>
#include <vector>

#include "gpu/codecs.h"
#include "gpu/screen/decode_step.h"

namespace rdv::screen {
namespace {

constexpr size_t kFollowerBytes = kFollowers * (sizeof(uint32_t) + sizeof(uint64_t));
// Each has a stream, and a GPU has eight queues for all of them.
constexpr size_t kSeats = 6;
// The parser's lists and both blocks of up to two parcels, each with room to grow.
constexpr size_t kListCopies = 8;

// What the host read from a step's headers, in one block for one copy.
class UploadBuffer {
 public:
  template <class... Lists>
  void prepare(const Lists&... lists) {
    const size_t bytes = (padded(std::span(lists).size_bytes()) + ...);
    host_.reserveAmply(bytes);
    device_.reserveAmply(bytes);
    used_ = 0;
  }

  template <class T>
  const T* add(const std::vector<T>& list) {
    const size_t at = std::exchange(used_, used_ + padded(list.size() * sizeof(T)));
    if (!list.empty()) std::memcpy(&host_[at], list.data(), list.size() * sizeof(T));
    return reinterpret_cast<const T*>(device_.get() + at);
  }

  void send(const gpu::Stream& stream) const { stream.copy(device_.get(), host_.get(), used_); }

 private:
  static size_t padded(size_t bytes) { return (bytes + alignof(Tables) - 1) / alignof(Tables) * alignof(Tables); }

  gpu::PinnedArray<uint8_t> host_;
  gpu::DeviceArray<uint8_t> device_;
  size_t used_ = 0;
};

// The symbols of one step.
struct Scratch {
  explicit Scratch(size_t tiles) : maps(tiles), touched(tiles), covered(tiles), details(tiles) {}

  gpu::DeviceArray<TileMap> maps;
  gpu::DeviceArray<uint8_t> touched;
  gpu::DeviceArray<TileMask> covered;
  gpu::DeviceArray<TileDetail> details;
  gpu::DeviceArray<Rect> rects;
  gpu::DeviceArray<StepCounters> counters{1};
};

class Kernels final : public gpu::DecodeKernels {
 public:
  Kernels(const Geometry& geometry, const gpu::StepBudget& budget, uint64_t maxMemory)
      : geometry_(geometry),
        parser_(geometry, budget.bytes + geometry.planes * kFollowerBytes, maxMemory),
        parcels_(budget.seats),
        followers_(geometry.planes * kFollowers),
        lessons_(geometry.planes * kFollowers) {
    for (size_t i = 0; i < budget.scratches; ++i) scratches_.emplace_back(budget.frames * geometry.tiles);
  }

  // The symbols of all segments of a batch are decoded side by side, so a larger batch takes hardly any longer.
  [[nodiscard]] size_t batchBytes() const override { return size_t{32} << 20; }

  std::optional<gpu::Refusal> prepare(const gpu::DecodeStep& io, std::span<const Packet> packets,
                                      const gpu::Stream& stream) override {
    std::optional<gpu::Refusal> refusal;
    parser_.startStep();
    for (size_t frame = 0; frame < packets.size() && !refusal; ++frame) {
      if (auto error = parser_.add(static_cast<int>(frame), packets[frame])) refusal = {frame, std::move(*error)};
    }
    step_ = {.geometry = geometry_, .io = io};
    if (refusal) step_.io.count = static_cast<int>(refusal->frame);
    sendTasks(step_, stream);
    provideMemory(step_, stream);
    launchSymbols(step_, scratches_.size(), stream);
    return refusal;
  }

  void paint(const gpu::DecodeStep& /*io*/, const gpu::Stream& stream) override { launchPaint(step_, stream); }

 private:
  void sendTasks(ScreenStep& step, const gpu::Stream& stream) {
    UploadBuffer& parcel = parcels_[step.io.seat];
    const ParsedStep& parsed = parser_.step();
    taskOfPlane_.assign(static_cast<size_t>(step.io.count) * geometry_.planes, -1);
    for (int i = 0; const PlaneTask& task : parsed.tasks)
      taskOfPlane_[task.frame * geometry_.planes + task.plane] = i++;
    parcel.prepare(parsed.tasks, taskOfPlane_, parsed.rectSegments, parsed.tileSegments, parsed.tables, parsed.colours);
    step.tasks = parcel.add(parsed.tasks);
    step.taskOfPlane = parcel.add(taskOfPlane_);
    step.rectSegments = parcel.add(parsed.rectSegments);
    step.tileSegments = parcel.add(parsed.tileSegments);
    step.tables = parcel.add(parsed.tables);
    step.colours = parcel.add(parsed.colours);
    step.rectSegmentCount = static_cast<int>(parsed.rectSegments.size());
    step.tileSegmentCount = static_cast<int>(parsed.tileSegments.size());
    parcel.send(stream);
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
    Scratch& scratch = scratches_[step.io.seat % scratches_.size()];
    scratch.rects.reserveAmply(parser_.step().rects);
    step.rects = scratch.rects.get();
    step.counters = scratch.counters.get();
    step.symbols = {scratch.maps.get(), scratch.touched.get(), scratch.covered.get(), scratch.details.get()};
    const size_t tiles = static_cast<size_t>(step.io.count) * geometry_.tiles;
    stream.zero(step.counters, sizeof(StepCounters));
    stream.zero(step.symbols.maps, tiles * sizeof(TileMap));
    stream.zero(step.symbols.touched, tiles);
    if (step.rectSegmentCount != 0) stream.zero(step.symbols.covered, tiles * sizeof(TileMask));
  }

  Geometry geometry_;
  Parser parser_;
  std::vector<UploadBuffer> parcels_;
  std::vector<Scratch> scratches_;
  ScreenStep step_{};  // the last prepared
  std::vector<int> taskOfPlane_;
  gpu::DeviceArray<uint32_t> followers_;  // the first key frame clears both
  gpu::DeviceArray<uint64_t> lessons_;
  std::array<std::array<gpu::DeviceArray<uint8_t>, kMaxSlots>, kMaxPlanes> slots_;
};

}  // namespace

// A step's symbols take as long as its longest segments however few frames it has, so many frames are under way.
std::unique_ptr<Decoder> makeGpuDecoder(const DecoderSettings& settings) {
  const Geometry geometry = Geometry::of(settings.format);
  const gpu::StepBudget budget =
      gpu::budgetSteps(settings, {kSeats, 4 * gpu::kHostStepBytes, 4 * gpu::kDeviceStepBytes,
                                  geometry.tiles * kSymbolBytesPerTile, kListCopies * geometry.planes * kMaxListBytes,
                                  kMaxSlots * geometry.bytes + geometry.planes * kFollowerBytes});
  return gpu::makeStepDecoder(settings, budget, std::make_unique<Kernels>(geometry, budget, settings.maxMemory));
}

}  // namespace rdv::screen
