#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "gpu/codecs.h"
#include "gpu/screen/decode_step.h"

// The host's side of the `screen` decoder for CUDA, which gpu/codecs.h declares. gpu/batch/step_decoder.h moves the
// packets and pictures. This file parses each step's headers, uploads the result, provides the kernels' memory and
// launches them.
namespace rdv::screen {
namespace {

constexpr size_t kColourCacheBytes = kColourCacheSize * (sizeof(uint32_t) + sizeof(uint64_t));
// This many steps are in flight. Each has a stream, and a GPU has eight hardware queues for all streams.
constexpr size_t kStepsInFlight = 6;
constexpr size_t kStepsInFlightOnSharedGpu = 2;
// The parser's lists exist this many times over: in the parser, and on the host and the device for up to two uploads,
// each with room to grow.
constexpr size_t kListCopies = 8;

// Packs the lists that the host read from a step's headers into one block, so that they take a single copy.
class UploadBuffer {
 public:
  template <class... Lists>
  void prepare(const Lists&... lists) {
    const size_t bytes = (padded(std::span(lists).size_bytes()) + ...);
    host_.reserveWithHeadroom(bytes);
    device_.reserveWithHeadroom(bytes);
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

// Holds the symbols of one step.
struct Scratch {
  explicit Scratch(size_t tiles) : maps(tiles), touched(tiles), covered(tiles), details(tiles) {}

  gpu::DeviceArray<TileMap> maps;
  gpu::DeviceArray<uint8_t> touched;
  gpu::DeviceArray<TileMask> covered;
  gpu::DeviceArray<TileDetail> details;
  gpu::DeviceArray<BlockCopy> copies;
  gpu::DeviceArray<StepCounters> counters{1};
};

class Kernels final : public gpu::DecodeKernels {
 public:
  Kernels(const Geometry& geometry, const gpu::StepBudget& budget, const DecoderSettings& settings)
      : geometry_(geometry),
        parser_(geometry, budget.bytes + geometry.planes * kColourCacheBytes, settings.maxMemory),
        sharesGpu_(settings.sharesGpu),
        uploads_(budget.stepsInFlight),
        colourCache_(geometry.planes * kColourCacheSize),
        cacheUpdates_(geometry.planes * kColourCacheSize) {
    for (size_t i = 0; i < budget.scratchSets; ++i) scratches_.emplace_back(budget.frames * geometry.tiles);
  }

  // The symbols of all segments of a batch are decoded side by side, so a larger batch takes hardly any longer.
  [[nodiscard]] size_t batchBytes() const override { return size_t{32} << 20; }

  std::optional<gpu::RefusedFrame> prepare(const gpu::DecodeStep& io, std::span<const Packet> packets,
                                           const gpu::Stream& stream) override {
    std::optional<gpu::RefusedFrame> refusal;
    parser_.startStep();
    for (size_t frame = 0; frame < packets.size() && !refusal; ++frame) {
      if (auto error = parser_.add(static_cast<int>(frame), packets[frame])) refusal = {frame, std::move(*error)};
    }
    step_ = {.geometry = geometry_, .io = io};
    stepHasKeyFrame_ = std::ranges::count(packets, FrameKind::kKey, &Packet::kind) != 0;
    if (refusal) step_.io.count = static_cast<int>(refusal->frame);
    sendTasks(step_, stream);
    provideMemory(step_, stream);
    launchSymbols(step_, scratches_.size(), stream);
    return refusal;
  }

  void paint(const gpu::DecodeStep& /*io*/, const gpu::Stream& stream) override {
    // Several decoders together are limited by the rate of launches, except where key frames give them much to paint.
    if (sharesGpu_ && !stepHasKeyFrame_) return launchPaintAtOnce(step_, stream);
    launchPaint(step_, !sharesGpu_, stream);
  }

 private:
  void sendTasks(ScreenStep& step, const gpu::Stream& stream) {
    UploadBuffer& upload = uploads_[step.io.ringIndex];
    const ParsedStep& parsed = parser_.step();
    taskOfPlane_.assign(static_cast<size_t>(step.io.count) * geometry_.planes, -1);
    for (int i = 0; const PlaneTask& task : parsed.tasks)
      taskOfPlane_[task.frame * geometry_.planes + task.plane] = i++;
    upload.prepare(parsed.tasks, taskOfPlane_, parsed.copySegments, parsed.tileSegments, parsed.tables, parsed.colours);
    step.tasks = upload.add(parsed.tasks);
    step.taskOfPlane = upload.add(taskOfPlane_);
    step.copySegments = upload.add(parsed.copySegments);
    step.tileSegments = upload.add(parsed.tileSegments);
    step.tables = upload.add(parsed.tables);
    step.colours = upload.add(parsed.colours);
    step.copySegmentCount = static_cast<int>(parsed.copySegments.size());
    step.tileSegmentCount = static_cast<int>(parsed.tileSegments.size());
    upload.send(stream);
  }

  void provideMemory(ScreenStep& step, const gpu::Stream& stream) {
    for (const PlaneTask& task : parser_.step().tasks) {
      const PlaneGeometry& plane = geometry_.plane[task.plane];
      if (task.keptSlot >= 0) slots_[task.plane][task.keptSlot].reserve(size_t{plane.stride} * plane.height);
    }
    for (int p = 0; p < geometry_.planes; ++p) {
      for (int slot = 0; slot < kMaxReferenceSlots; ++slot) step.planes[p].slots[slot] = slots_[p][slot].get();
      step.planes[p].colourCache = &colourCache_[p * kColourCacheSize];
      step.planes[p].cacheUpdates = &cacheUpdates_[p * kColourCacheSize];
    }
    Scratch& scratch = scratches_[step.io.ringIndex % scratches_.size()];
    scratch.copies.reserveWithHeadroom(parser_.step().copies);
    step.copies = scratch.copies.get();
    step.counters = scratch.counters.get();
    step.symbols = {scratch.maps.get(), scratch.touched.get(), scratch.covered.get(), scratch.details.get()};
    const size_t tiles = static_cast<size_t>(step.io.count) * geometry_.tiles;
    stream.zero(step.counters, sizeof(StepCounters));
    stream.zero(step.symbols.maps, tiles * sizeof(TileMap));
    stream.zero(step.symbols.touched, tiles);
    if (step.copySegmentCount != 0) stream.zero(step.symbols.covered, tiles * sizeof(TileMask));
  }

  Geometry geometry_;
  Parser parser_;
  bool sharesGpu_;
  std::vector<UploadBuffer> uploads_;
  std::vector<Scratch> scratches_;
  ScreenStep step_{};  // the last prepared
  bool stepHasKeyFrame_ = false;
  std::vector<int> taskOfPlane_;
  gpu::DeviceArray<uint32_t> colourCache_;  // The first key frame clears this and the next.
  gpu::DeviceArray<uint64_t> cacheUpdates_;
  std::array<std::array<gpu::DeviceArray<uint8_t>, kMaxReferenceSlots>, kMaxPlanes> slots_;
};

}  // namespace

// A step's symbols take as long as its longest segment, however few frames it has. So many frames are kept in flight.
std::unique_ptr<Decoder> makeGpuDecoder(const DecoderSettings& settings) {
  const Geometry geometry = Geometry::of(settings.format);
  const gpu::StepBudget budget =
      gpu::budgetSteps(settings, {settings.sharesGpu ? kStepsInFlightOnSharedGpu : kStepsInFlight,
                                  4 * gpu::kHostStepBytes, 4 * gpu::kDeviceStepBytes,
                                  geometry.tiles * kSymbolBytesPerTile, kListCopies * geometry.planes * kMaxListBytes,
                                  kMaxReferenceSlots * geometry.bytes + geometry.planes * kColourCacheBytes});
  return gpu::makeStepDecoder(settings, budget, std::make_unique<Kernels>(geometry, budget, settings));
}

}  // namespace rdv::screen
