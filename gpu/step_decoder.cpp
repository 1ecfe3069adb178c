#include "gpu/step_decoder.h"

#include <cstring>
#include <utility>
#include <vector>

#include "core/parallel.h"
#include "gpu/survey.h"

namespace rdv::gpu {
namespace {

constexpr size_t kSlots = 2;
constexpr size_t kStepsPerBatch = 8;
constexpr size_t kMostStepMemory = size_t{1500} << 20;
constexpr size_t kPacketAlignment = 16;
// One core copies slower than the bus, so large inputs are staged by several.
constexpr size_t kBytesPerCopyTask = size_t{256} << 10;

constexpr size_t aligned(size_t bytes) { return (bytes + kPacketAlignment - 1) / kPacketAlignment * kPacketAlignment; }

class StepDecoder final : public Decoder {
 public:
  StepDecoder(const DecoderSettings& settings, size_t stepFrames, std::unique_ptr<DecodeKernels> kernels)
      : format_(settings.format),
        geometry_(Geometry::of(format_)),
        delivery_(settings.delivery),
        stepFrames_(stepFrames),
        kernels_(std::move(kernels)) {
    for (Slot& slot : slots_) {
      slot.pictures.reserve(stepFrames_ * geometry_.bytes);
      if (delivery_ == Delivery::kHost) slot.hostPictures.reserve(stepFrames_ * geometry_.bytes);
    }
  }

  [[nodiscard]] size_t batchFrames() const override { return stepFrames_ * kStepsPerBatch; }

  void decode(std::span<const Packet> packets, const PictureSink& sink) override {
    const TraceRange trace("decode");
    check(cudaSetDevice(device_), "select the GPU");
    try {
      decodeSteps(packets, sink);
    } catch (...) {
      for (const Stream* stream : {&upload_, &compute_, &download_}) stream->drain();
      latest_ = nullptr;
      throw;
    }
  }

 private:
  struct Slot {
    size_t first = 0;  // its packets in the batch, with the repeats that follow them
    size_t end = 0;
    PinnedArray<uint8_t> hostInput;
    DeviceArray<uint8_t> input;
    DeviceArray<uint8_t> pictures;
    PinnedArray<uint8_t> hostPictures;
    DeviceArray<FrameSurvey> tallies{kMaxStepFrames};
    PinnedArray<FrameSurvey> hostTallies{kMaxStepFrames};
    DeviceArray<uint32_t> damage{kMaxStepFrames};
    PinnedArray<uint32_t> hostDamage{kMaxStepFrames};
    std::optional<Refusal> refusal;
    Event uploaded;
    Event decoded;
    Event downloaded;
  };
  struct CopyTask {
    size_t at;
    std::span<const uint8_t> bytes;
  };

  void decodeSteps(std::span<const Packet> packets, const PictureSink& sink) {
    if (!packets.empty() && latest_ == nullptr && packets[0].kind != FrameKind::kKey) {
      throw damageError(Damage::kNoKeyFrame);
    }
    size_t next = 0;
    for (; next < packets.size() && packets[next].kind == FrameKind::kRepeat; ++next) deliver(packets, next, sink);
    const Slot* running = nullptr;
    while (next < packets.size() && (running == nullptr || !running->refusal)) {
      Slot& slot = slots_[turn_++ % kSlots];
      slot.first = next;
      start(packets, slot);
      next = slot.end;
      if (running != nullptr) finish(packets, *running, sink);
      running = &slot;
    }
    if (running != nullptr) finish(packets, *running, sink);
  }

  // Takes as many packets as fit a step, and copies their places and bytes to the device.
  DecodeStep stage(std::span<const Packet> packets, Slot& slot) {
    places_.clear();
    coded_.clear();
    tasks_.clear();
    const size_t tableBytes = aligned(stepFrames_ * sizeof(PacketPlace));
    size_t bytes = tableBytes;
    for (slot.end = slot.first; slot.end < packets.size(); ++slot.end) {
      const Packet& packet = packets[slot.end];
      if (packet.kind == FrameKind::kRepeat) continue;
      if (places_.size() == stepFrames_) break;
      coded_.push_back(packet);
      places_.push_back({bytes, packet.data.size(), packet.kind});
      for (size_t at = 0; at < packet.data.size(); at += kBytesPerCopyTask) {
        tasks_.push_back({bytes + at, packet.data.subspan(at, std::min(kBytesPerCopyTask, packet.data.size() - at))});
      }
      bytes += aligned(packet.data.size());
    }
    slot.hostInput.reserveAmply(bytes);
    slot.input.reserveAmply(bytes);
    std::memcpy(slot.hostInput.get(), places_.data(), places_.size() * sizeof(PacketPlace));
    const size_t groups = std::min(tasks_.size(), bytes / kBytesPerCopyTask + 1);
    parallelFor(groups, [&](size_t group) {
      for (size_t i = group; i < tasks_.size(); i += groups) {
        std::memcpy(&slot.hostInput[tasks_[i].at], tasks_[i].bytes.data(), tasks_[i].bytes.size());
      }
    });
    upload_.copy(slot.input.get(), slot.hostInput.get(), bytes);
    slot.uploaded.record(upload_.get());
    return {static_cast<int>(places_.size()),
            slot.input.get(),
            reinterpret_cast<const PacketPlace*>(slot.input.get()),
            latest_,
            slot.pictures.get(),
            slot.damage.get()};
  }

  void start(std::span<const Packet> packets, Slot& slot) {
    const DecodeStep step = stage(packets, slot);
    compute_.zero(step.damage, step.count * sizeof(uint32_t));
    compute_.follow(slot.uploaded);
    slot.refusal = kernels_->launch(step, coded_, compute_);
    StepPictures pictures{.count = step.count};
    for (int i = 0; i < step.count; ++i) latest_ = pictures.pictures[i + 1] = step.pictures + i * geometry_.bytes;
    survey(geometry_, pictures, slot.tallies.get(), nullptr, compute_);
    slot.decoded.record(compute_.get());
    download_.follow(slot.decoded);
    download_.copy(slot.hostTallies.get(), slot.tallies.get(), step.count * sizeof(FrameSurvey));
    download_.copy(slot.hostDamage.get(), step.damage, step.count * sizeof(uint32_t));
    if (delivery_ == Delivery::kHost)
      download_.copy(slot.hostPictures.get(), step.pictures, step.count * geometry_.bytes);
    slot.downloaded.record(download_.get());
  }

  void finish(std::span<const Packet> packets, const Slot& slot, const PictureSink& sink) {
    slot.downloaded.wait();
    const uint8_t* pictures = delivery_ == Delivery::kHost ? slot.hostPictures.get() : slot.pictures.get();
    for (size_t index = slot.first, frame = 0; index < slot.end; ++index) {
      if (packets[index].kind != FrameKind::kRepeat) {
        if (slot.refusal && slot.refusal->frame == frame) throw Error(slot.refusal->error);
        if (slot.hostDamage[frame] != 0) throw damageError(static_cast<Damage>(slot.hostDamage[frame]));
        digest_ = slot.hostTallies[frame].digest;
        if (delivery_ != Delivery::kNowhere) shown_ = standardView(format_, pictures + frame * geometry_.bytes);
        ++frame;
      }
      deliver(packets, index, sink);
    }
  }

  void deliver(std::span<const Packet> packets, size_t index, const PictureSink& sink) const {
    if (packets[index].digest != digest_) throw damageError(Damage::kDigest);
    sink(index, shown_);
  }

  PictureFormat format_;
  Geometry geometry_;
  Delivery delivery_;
  size_t stepFrames_;
  int device_ = currentDevice();
  std::unique_ptr<DecodeKernels> kernels_;
  Stream upload_;
  Stream compute_;
  Stream download_;
  std::array<Slot, kSlots> slots_;
  size_t turn_ = 0;
  const uint8_t* latest_ = nullptr;  // the last picture queued, which lies in the slot before the next
  PictureView shown_;                // the last delivered, and its digest
  uint64_t digest_ = 0;
  std::vector<Packet> coded_;
  std::vector<PacketPlace> places_;
  std::vector<CopyTask> tasks_;
};

}  // namespace

StepBudget budgetSteps(const DecoderSettings& settings, const StepSizing& sizing) {
  const size_t pictureBytes = settings.format.bytes();
  const bool toHost = settings.delivery == Delivery::kHost;
  const size_t usualBytes = (toHost ? 2 : 1) * kSlots * pictureBytes + sizing.scratchPerFrame;
  const size_t frameBytes = usualBytes + sizing.rarePerFrame;
  requireMemory(frameBytes, settings.maxMemory);
  const size_t frames = std::min({framesIn(toHost ? sizing.hostBytes : sizing.deviceBytes, pictureBytes),
                                  framesIn(kMostStepMemory, usualBytes), framesIn(settings.maxMemory / 2, frameBytes),
                                  settings.mostFrames});
  return {frames, frames * frameBytes};
}

std::unique_ptr<Decoder> makeStepDecoder(const DecoderSettings& settings, size_t stepFrames,
                                         std::unique_ptr<DecodeKernels> kernels) {
  return std::make_unique<StepDecoder>(settings, stepFrames, std::move(kernels));
}

}  // namespace rdv::gpu
