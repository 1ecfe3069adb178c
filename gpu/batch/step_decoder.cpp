#include "gpu/batch/step_decoder.h"

#include <cstring>
#include <utility>
#include <vector>

#include "core/runtime/parallel.h"
#include "gpu/batch/frame_stats.h"

namespace rdv::gpu {
namespace {

constexpr size_t kMinStepsInFlight = 2;                // since a step reads the last picture of the one before
constexpr size_t kRoundsPerBatch = 4;                  // how often a batch goes round the ring of steps
constexpr size_t kMaxStepMemory = size_t{1500} << 20;  // for all steps in flight, however high the limit is
constexpr size_t kSeekingPictures = 6;                 // in a step of a decoder that shares the GPU
constexpr size_t kPacketAlignment = 16;
// One core copies more slowly than the bus, so several threads copy a large input into pinned memory.
constexpr size_t kBytesPerCopyTask = size_t{256} << 10;

constexpr size_t alignUp(size_t bytes) { return (bytes + kPacketAlignment - 1) / kPacketAlignment * kPacketAlignment; }

class StepDecoder final : public Decoder {
 public:
  StepDecoder(const DecoderSettings& settings, const StepBudget& budget, std::unique_ptr<DecodeKernels> kernels)
      : format_(settings.format),
        geometry_(Geometry::of(format_)),
        delivery_(settings.delivery),
        stepFrames_(budget.frames),
        stepPictures_(budget.pictures),
        sharesScratch_(budget.scratchSets == 1),
        kernels_(std::move(kernels)),
        ring_(budget.stepsInFlight) {
    for (InFlightStep& inFlight : ring_) {
      inFlight.pictures.reserve(stepPictures_ * geometry_.bytes);
      if (delivery_ == Delivery::kHost) inFlight.hostPictures.reserve(stepPictures_ * geometry_.bytes);
    }
  }

  [[nodiscard]] size_t batchFrames() const override { return stepFrames_ * ring_.size() * kRoundsPerBatch; }
  [[nodiscard]] size_t batchBytes() const override { return kernels_->batchBytes(); }

  void decode(std::span<const Packet> packets, const PictureSink& sink) override {
    const TraceRange trace("decode");
    check(cudaSetDevice(device_), "select the GPU");
    try {
      decodeSteps(packets, sink);
    } catch (...) {
      for (const InFlightStep& inFlight : ring_) inFlight.stream.drain();
      latest_ = nullptr;
      throw;
    }
  }

 private:
  struct InFlightStep {
    size_t first = 0;  // its range of packets in the batch, including repeats
    size_t end = 0;
    PinnedArray<uint8_t> hostInput;
    DeviceArray<uint8_t> input;
    DeviceArray<uint8_t> pictures;
    PinnedArray<uint8_t> hostPictures;
    DeviceArray<FrameStats> frameStats{kMaxStepFrames};
    PinnedArray<FrameStats> hostFrameStats{kMaxStepFrames};
    DeviceArray<uint32_t> damage{kMaxStepFrames};
    PinnedArray<uint32_t> hostDamage{kMaxStepFrames};
    // A picture is shown if it or one of its repeats is wanted. The last picture of a batch always is, because the next
    // batch may start with a repeat of it.
    std::array<bool, kMaxStepFrames> shown{};
    std::array<size_t, kMaxStepFrames> offsets{};  // of each frame's picture, in bytes
    std::optional<RefusedFrame> refusal;
    Stream stream;
  };
  struct CopyTask {
    size_t at;
    std::span<const uint8_t> bytes;
  };

  // Starts steps until the ring is full, and from then on finishes the oldest before it starts another. Repeats at the
  // front of the batch need no step.
  void decodeSteps(std::span<const Packet> packets, const PictureSink& sink) {
    if (!packets.empty() && latest_ == nullptr && packets[0].kind != FrameKind::kKey) {
      throw damageError(Damage::kNoKeyFrame);
    }
    size_t next = 0;
    for (; next < packets.size() && packets[next].kind == FrameKind::kRepeat; ++next) deliver(packets, next, sink);
    size_t oldest = stepCount_;
    for (bool refused = false; next < packets.size() && !refused; ++stepCount_) {
      if (stepCount_ - oldest == ring_.size()) finish(packets, ring_[oldest++ % ring_.size()], sink);
      InFlightStep& inFlight = ring_[stepCount_ % ring_.size()];
      inFlight.first = next;
      start(packets, inFlight);
      next = inFlight.end;
      refused = inFlight.refusal.has_value();
    }
    while (oldest < stepCount_) finish(packets, ring_[oldest++ % ring_.size()], sink);
  }

  // Takes as many packets as fit a step, and uploads one block with a table of PacketPlace and then their bytes.
  DecodeStep stage(std::span<const Packet> packets, InFlightStep& inFlight) {
    places_.clear();
    coded_.clear();
    tasks_.clear();
    const size_t tableBytes = alignUp(stepFrames_ * sizeof(PacketPlace));
    size_t bytes = tableBytes;
    uint32_t pictures = 0;
    for (inFlight.end = inFlight.first; inFlight.end < packets.size(); ++inFlight.end) {
      const Packet& packet = packets[inFlight.end];
      if (packet.kind == FrameKind::kRepeat) {
        inFlight.shown[places_.size() - 1] |= packet.wanted;
        continue;
      }
      const size_t frame = places_.size();
      const bool reusesPicture = frame >= 2 && !inFlight.shown[frame - 2] && kernels_->paintsInOrder();
      if (frame == stepFrames_ || (!reusesPicture && pictures == stepPictures_)) break;
      const uint32_t picture = reusesPicture ? places_[frame - 2].picture : pictures++;
      inFlight.shown[frame] = packet.wanted;
      inFlight.offsets[frame] = picture * geometry_.bytes;
      coded_.push_back(packet);
      places_.push_back({bytes, packet.data.size(), packet.kind, picture});
      for (size_t at = 0; at < packet.data.size(); at += kBytesPerCopyTask) {
        tasks_.push_back({bytes + at, packet.data.subspan(at, std::min(kBytesPerCopyTask, packet.data.size() - at))});
      }
      bytes += alignUp(packet.data.size());
    }
    inFlight.shown[places_.size() - 1] |= inFlight.end == packets.size();
    inFlight.hostInput.reserveWithHeadroom(bytes);
    inFlight.input.reserveWithHeadroom(bytes);
    std::memcpy(inFlight.hostInput.get(), places_.data(), places_.size() * sizeof(PacketPlace));
    const size_t groups = std::min(tasks_.size(), bytes / kBytesPerCopyTask + 1);
    parallelFor(groups, [&](size_t group) {
      for (size_t i = group; i < tasks_.size(); i += groups) {
        std::memcpy(&inFlight.hostInput[tasks_[i].at], tasks_[i].bytes.data(), tasks_[i].bytes.size());
      }
    });
    inFlight.stream.copy(inFlight.input.get(), inFlight.hostInput.get(), bytes);
    return {static_cast<int>(places_.size()),
            stepCount_ % ring_.size(),
            inFlight.input.get(),
            reinterpret_cast<const PacketPlace*>(inFlight.input.get()),
            latest_,
            inFlight.pictures.get(),
            inFlight.damage.get()};
  }

  // Queues all work of one step.
  void start(std::span<const Packet> packets, InFlightStep& inFlight) {
    const DecodeStep step = stage(packets, inFlight);
    const Stream& stream = inFlight.stream;
    stream.zero(step.damage, step.count * sizeof(uint32_t));
    if (sharesScratch_) stream.waitFor(painted_);
    inFlight.refusal = kernels_->prepare(step, coded_, stream);
    // An urgent stream of its own for all painting was measured to be 2% slower.
    stream.waitFor(painted_);
    kernels_->paint(step, stream);
    painted_.record(stream.get());
    latest_ = step.pictures + inFlight.offsets[step.count - 1];
    fetchResults(step, inFlight);
  }

  // Queues the digests and the downloads of the pictures that are shown.
  void fetchResults(const DecodeStep& step, const InFlightStep& inFlight) const {
    const Stream& stream = inFlight.stream;
    stream.copy(inFlight.hostDamage.get(), step.damage, step.count * sizeof(uint32_t));
    StepPictures shown;
    for (int i = 0; i < step.count; ++i) {
      if (inFlight.shown[i]) shown.pictures[++shown.count] = step.pictures + inFlight.offsets[i];
    }
    if (shown.count == 0) return;
    analyseFrames(geometry_, shown, inFlight.frameStats.get(), nullptr, stream);
    stream.copy(inFlight.hostFrameStats.get(), inFlight.frameStats.get(), shown.count * sizeof(FrameStats));
    // Pictures that lie side by side take one copy.
    for (int first = 0, end = 0; delivery_ == Delivery::kHost && first < shown.count; first = end) {
      const uint8_t* from = shown.frame(first);
      while (end < shown.count && shown.frame(end) == from + (end - first) * geometry_.bytes) ++end;
      stream.copy(&inFlight.hostPictures[from - step.pictures], from, (end - first) * geometry_.bytes);
    }
  }

  // Waits for a step, and delivers its frames up to the first bad one.
  void finish(std::span<const Packet> packets, const InFlightStep& inFlight, const PictureSink& sink) {
    inFlight.stream.wait();
    const uint8_t* pictures = delivery_ == Delivery::kHost ? inFlight.hostPictures.get() : inFlight.pictures.get();
    for (size_t index = inFlight.first, frame = 0, shown = 0; index < inFlight.end; ++index) {
      if (packets[index].kind != FrameKind::kRepeat) {
        if (inFlight.refusal && inFlight.refusal->frame == frame) throw Error(inFlight.refusal->error);
        if (inFlight.hostDamage[frame] != 0) throw damageError(static_cast<Damage>(inFlight.hostDamage[frame]));
        if (inFlight.shown[frame]) digest_ = inFlight.hostFrameStats[shown++].digest;
        if (delivery_ != Delivery::kNowhere) delivered_ = standardView(format_, pictures + inFlight.offsets[frame]);
        ++frame;
      }
      deliver(packets, index, sink);
    }
  }

  void deliver(std::span<const Packet> packets, size_t index, const PictureSink& sink) const {
    if (packets[index].wanted && packets[index].digest != digest_) throw damageError(Damage::kDigest);
    sink(index, delivered_);
  }

  PictureFormat format_;
  Geometry geometry_;
  Delivery delivery_;
  size_t stepFrames_;
  size_t stepPictures_;
  bool sharesScratch_;
  int device_ = currentDevice();
  std::unique_ptr<DecodeKernels> kernels_;
  std::vector<InFlightStep> ring_;
  Event painted_;                    // follows the painting of the last step that was queued
  size_t stepCount_ = 0;             // the number of steps started so far
  const uint8_t* latest_ = nullptr;  // the last picture queued; null while a key frame is needed
  PictureView delivered_;            // the last picture delivered
  uint64_t digest_ = 0;              // of that picture
  std::vector<Packet> coded_;
  std::vector<PacketPlace> places_;
  std::vector<CopyTask> tasks_;
};

}  // namespace

StepBudget budgetSteps(const DecoderSettings& settings, const StepSizing& sizing) {
  const size_t pictureBytes = settings.format.bytes();
  const bool toHost = settings.delivery == Delivery::kHost;
  // A picture that goes to the host is held both on the device and in pinned memory.
  const size_t heldBytes = (toHost ? 2 : 1) * pictureBytes;
  const size_t scratchBytes = sizing.scratchPerFrame + sizing.rareScratchPerFrame;
  requireMemory(kMinStepsInFlight * heldBytes + scratchBytes, settings.maxMemory);
  const size_t allowed =
      settings.maxMemory - std::clamp<uint64_t>(sizing.maxOtherBytes, settings.maxMemory / 2, settings.maxMemory);
  const size_t framesInFlight = std::min({(toHost ? sizing.hostBytes : sizing.deviceBytes) / pictureBytes,
                                          kMaxStepMemory / (heldBytes + sizing.scratchPerFrame),
                                          allowed / (heldBytes + scratchBytes), settings.maxFrames});
  const size_t stepsInFlight = std::clamp(framesInFlight, kMinStepsInFlight, sizing.stepsInFlight);
  size_t frames = std::clamp<size_t>(framesInFlight / stepsInFlight, 1, kMaxStepFrames);
  size_t pictures = frames;
  if (settings.sharesGpu && scratchBytes != 0 && frames > kSeekingPictures) {
    // The memory of the pictures that a seek does not need goes to the scratch of further frames.
    pictures = kSeekingPictures;
    frames = std::min<size_t>(frames + (frames - pictures) * heldBytes / scratchBytes, kMaxStepFrames);
  }
  const size_t scratchSets = framesInFlight < kMinStepsInFlight ? 1 : stepsInFlight;
  return {frames, pictures, stepsInFlight, scratchSets,
          pictures * stepsInFlight * heldBytes + frames * scratchSets * scratchBytes};
}

std::unique_ptr<Decoder> makeStepDecoder(const DecoderSettings& settings, const StepBudget& budget,
                                         std::unique_ptr<DecodeKernels> kernels) {
  return std::make_unique<StepDecoder>(settings, budget, std::move(kernels));
}

}  // namespace rdv::gpu
