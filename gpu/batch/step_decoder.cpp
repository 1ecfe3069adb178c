#include "gpu/batch/step_decoder.h"

#include <cstring>
#include <utility>
#include <vector>

#include "core/parallel.h"
#include "gpu/batch/frame_stats.h"

namespace rdv::gpu {
namespace {

constexpr size_t kMinSeats = 2;  // a step reads the last picture of the one before
constexpr size_t kRoundsPerBatch = 4;
constexpr size_t kMaxStepMemory = size_t{1500} << 20;
constexpr size_t kPacketAlignment = 16;
// One core copies slower than the bus, so large inputs are staged by several.
constexpr size_t kBytesPerCopyTask = size_t{256} << 10;

constexpr size_t aligned(size_t bytes) { return (bytes + kPacketAlignment - 1) / kPacketAlignment * kPacketAlignment; }

class StepDecoder final : public Decoder {
 public:
  StepDecoder(const DecoderSettings& settings, const StepBudget& budget, std::unique_ptr<DecodeKernels> kernels)
      : format_(settings.format),
        geometry_(Geometry::of(format_)),
        delivery_(settings.delivery),
        stepFrames_(budget.frames),
        sharesScratch_(budget.scratches == 1),
        kernels_(std::move(kernels)),
        seats_(budget.seats) {
    for (InFlightBatch& seat : seats_) {
      seat.pictures.reserve(stepFrames_ * geometry_.bytes);
      if (delivery_ == Delivery::kHost) seat.hostPictures.reserve(stepFrames_ * geometry_.bytes);
    }
  }

  [[nodiscard]] size_t batchFrames() const override { return stepFrames_ * seats_.size() * kRoundsPerBatch; }
  [[nodiscard]] size_t batchBytes() const override { return kernels_->batchBytes(); }

  void decode(std::span<const Packet> packets, const PictureSink& sink) override {
    const TraceRange trace("decode");
    check(cudaSetDevice(device_), "select the GPU");
    try {
      decodeSteps(packets, sink);
    } catch (...) {
      for (const InFlightBatch& seat : seats_) seat.stream.drain();
      latest_ = nullptr;
      throw;
    }
  }

 private:
  struct InFlightBatch {
    size_t first = 0;  // its packets in the batch, with the repeats that follow them
    size_t end = 0;
    PinnedArray<uint8_t> hostInput;
    DeviceArray<uint8_t> input;
    DeviceArray<uint8_t> pictures;
    PinnedArray<uint8_t> hostPictures;
    DeviceArray<FrameStats> tallies{kMaxStepFrames};
    PinnedArray<FrameStats> hostTallies{kMaxStepFrames};
    DeviceArray<uint32_t> damage{kMaxStepFrames};
    PinnedArray<uint32_t> hostDamage{kMaxStepFrames};
    std::optional<Refusal> refusal;
    Stream stream;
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
    size_t oldest = turn_;
    for (bool refused = false; next < packets.size() && !refused; ++turn_) {
      if (turn_ - oldest == seats_.size()) finish(packets, seats_[oldest++ % seats_.size()], sink);
      InFlightBatch& seat = seats_[turn_ % seats_.size()];
      seat.first = next;
      start(packets, seat);
      next = seat.end;
      refused = seat.refusal.has_value();
    }
    while (oldest < turn_) finish(packets, seats_[oldest++ % seats_.size()], sink);
  }

  // Takes as many packets as fit a step, and copies their places and bytes to the device.
  DecodeStep stage(std::span<const Packet> packets, InFlightBatch& seat) {
    places_.clear();
    coded_.clear();
    tasks_.clear();
    const size_t tableBytes = aligned(stepFrames_ * sizeof(PacketPlace));
    size_t bytes = tableBytes;
    for (seat.end = seat.first; seat.end < packets.size(); ++seat.end) {
      const Packet& packet = packets[seat.end];
      if (packet.kind == FrameKind::kRepeat) continue;
      if (places_.size() == stepFrames_) break;
      coded_.push_back(packet);
      places_.push_back({bytes, packet.data.size(), packet.kind});
      for (size_t at = 0; at < packet.data.size(); at += kBytesPerCopyTask) {
        tasks_.push_back({bytes + at, packet.data.subspan(at, std::min(kBytesPerCopyTask, packet.data.size() - at))});
      }
      bytes += aligned(packet.data.size());
    }
    seat.hostInput.reserveAmply(bytes);
    seat.input.reserveAmply(bytes);
    std::memcpy(seat.hostInput.get(), places_.data(), places_.size() * sizeof(PacketPlace));
    const size_t groups = std::min(tasks_.size(), bytes / kBytesPerCopyTask + 1);
    parallelFor(groups, [&](size_t group) {
      for (size_t i = group; i < tasks_.size(); i += groups) {
        std::memcpy(&seat.hostInput[tasks_[i].at], tasks_[i].bytes.data(), tasks_[i].bytes.size());
      }
    });
    seat.stream.copy(seat.input.get(), seat.hostInput.get(), bytes);
    return {static_cast<int>(places_.size()),
            turn_ % seats_.size(),
            seat.input.get(),
            reinterpret_cast<const PacketPlace*>(seat.input.get()),
            latest_,
            seat.pictures.get(),
            seat.damage.get()};
  }

  void start(std::span<const Packet> packets, InFlightBatch& seat) {
    const DecodeStep step = stage(packets, seat);
    const Stream& stream = seat.stream;
    stream.zero(step.damage, step.count * sizeof(uint32_t));
    if (sharesScratch_) stream.follow(painted_);
    seat.refusal = kernels_->prepare(step, coded_, stream);
    stream.follow(painted_);
    kernels_->paint(step, stream);
    painted_.record(stream.get());
    StepPictures pictures{.count = step.count};
    for (int i = 0; i < step.count; ++i) latest_ = pictures.pictures[i + 1] = step.pictures + i * geometry_.bytes;
    survey(geometry_, pictures, seat.tallies.get(), nullptr, stream);
    stream.copy(seat.hostTallies.get(), seat.tallies.get(), step.count * sizeof(FrameStats));
    stream.copy(seat.hostDamage.get(), step.damage, step.count * sizeof(uint32_t));
    if (delivery_ == Delivery::kHost) stream.copy(seat.hostPictures.get(), step.pictures, step.count * geometry_.bytes);
  }

  void finish(std::span<const Packet> packets, const InFlightBatch& seat, const PictureSink& sink) {
    seat.stream.wait();
    const uint8_t* pictures = delivery_ == Delivery::kHost ? seat.hostPictures.get() : seat.pictures.get();
    for (size_t index = seat.first, frame = 0; index < seat.end; ++index) {
      if (packets[index].kind != FrameKind::kRepeat) {
        if (seat.refusal && seat.refusal->frame == frame) throw Error(seat.refusal->error);
        if (seat.hostDamage[frame] != 0) throw damageError(static_cast<Damage>(seat.hostDamage[frame]));
        digest_ = seat.hostTallies[frame].digest;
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
  bool sharesScratch_;
  int device_ = currentDevice();
  std::unique_ptr<DecodeKernels> kernels_;
  std::vector<InFlightBatch> seats_;
  Event painted_;  // the last step queued
  size_t turn_ = 0;
  const uint8_t* latest_ = nullptr;  // the last picture queued, which lies in the seat before the next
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
  const size_t heldBytes = (toHost ? 2 : 1) * pictureBytes;
  const size_t scratchBytes = sizing.scratchPerFrame + sizing.rarePerFrame;
  requireMemory(kMinSeats * heldBytes + scratchBytes, settings.maxMemory);
  const size_t allowed =
      settings.maxMemory - std::clamp<uint64_t>(sizing.mostOtherBytes, settings.maxMemory / 2, settings.maxMemory);
  const size_t underWay = std::min({(toHost ? sizing.hostBytes : sizing.deviceBytes) / pictureBytes,
                                    kMaxStepMemory / (heldBytes + sizing.scratchPerFrame),
                                    allowed / (heldBytes + scratchBytes), settings.maxFrames});
  const size_t seats = std::clamp(underWay, kMinSeats, sizing.seats);
  const size_t frames = std::clamp<size_t>(underWay / seats, 1, kMaxStepFrames);
  const size_t scratches = underWay < kMinSeats ? 1 : seats;
  return {frames, seats, scratches, frames * (seats * heldBytes + scratches * scratchBytes)};
}

std::unique_ptr<Decoder> makeStepDecoder(const DecoderSettings& settings, const StepBudget& budget,
                                         std::unique_ptr<DecodeKernels> kernels) {
  return std::make_unique<StepDecoder>(settings, budget, std::move(kernels));
}

}  // namespace rdv::gpu
