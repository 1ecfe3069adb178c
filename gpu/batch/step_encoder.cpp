#include "gpu/batch/step_encoder.h"

#include <utility>

namespace rdv::gpu {
namespace {

// A call of several steps overlaps most of its copies.
constexpr size_t kHostStepsPerBatch = 4;

class StepEncoder final : public Encoder {
 public:
  StepEncoder(const PictureFormat& format, size_t stepFrames, std::unique_ptr<EncodeKernels> kernels)
      : kernels_(std::move(kernels)), intake_(format, stepFrames, kHostStepBytes) {
    for (Slot& slot : slots_) slot.output.reserve(stepFrames * kernels_->maxPacketBytes());
  }

  [[nodiscard]] size_t batchFrames() const override { return intake_.copiedFrames() * kHostStepsPerBatch; }

  void encode(std::span<const InputFrame> frames, const PacketSink& sink) override {
    const TraceRange trace("encode");
    check(cudaSetDevice(device_), "select the GPU");
    try {
      const Slot* running = nullptr;
      for (size_t turn = 0; !frames.empty(); ++turn) {
        Slot& slot = slots_[turn % slots_.size()];
        start(frames, slot);
        frames = frames.subspan(slot.count);
        if (running != nullptr) finish(*running, sink);
        running = &slot;
      }
      if (running != nullptr) finish(*running, sink);
    } catch (...) {
      intake_.drain();
      compute_.drain();
      throw;
    }
  }

 private:
  struct Slot {
    size_t count = 0;
    DeviceArray<uint8_t> output;
    DeviceArray<PacketRecord> records{kMaxStepFrames};
    PinnedArray<PacketRecord> hostRecords{kMaxStepFrames};
    Event coded;
  };

  // Takes as many of the frames as fit a step.
  void start(std::span<const InputFrame> frames, Slot& slot) {
    const EncodeStep step{intake_.take(frames, compute_), slot.records.get(), slot.output.get()};
    slot.count = step.pictures.count;
    kernels_->launch(step, compute_);
    intake_.keepLast(step, compute_);
    compute_.copy(slot.hostRecords.get(), step.records, slot.count * sizeof(PacketRecord));
    slot.coded.record(compute_.get());
  }

  void finish(const Slot& slot, const PacketSink& sink) {
    slot.coded.wait();
    const std::span records(slot.hostRecords.get(), slot.count);
    const size_t bytes = records.back().at + records.back().bytes;
    packets_.reserveAmply(bytes);
    download_.copy(packets_.get(), slot.output.get(), bytes);
    download_.wait();
    for (const PacketRecord& record : records) {
      sink({record.kind, record.digest, {packets_.get() + record.at, record.bytes}});
    }
  }

  int device_ = currentDevice();
  std::unique_ptr<EncodeKernels> kernels_;
  FrameUploader intake_;
  Stream compute_;
  Stream download_;
  std::array<Slot, 2> slots_;
  PinnedArray<uint8_t> packets_;
};

}  // namespace

std::unique_ptr<Encoder> makeStepEncoder(const PictureFormat& format, size_t stepFrames,
                                         std::unique_ptr<EncodeKernels> kernels) {
  return std::make_unique<StepEncoder>(format, stepFrames, std::move(kernels));
}

}  // namespace rdv::gpu
