#include "gpu/batch/step_encoder.h"

#include <utility>

namespace rdv::gpu {
namespace {

// A call needs several steps for most of its copies to overlap kernels.
constexpr size_t kHostStepsPerBatch = 4;

class StepEncoder final : public Encoder {
 public:
  StepEncoder(const PictureFormat& format, size_t stepFrames, std::unique_ptr<EncodeKernels> kernels)
      : kernels_(std::move(kernels)), uploader_(format, stepFrames, kHostStepBytes) {
    for (InFlightStep& inFlight : ring_) inFlight.output.reserve(stepFrames * kernels_->maxPacketBytes());
  }

  [[nodiscard]] size_t batchFrames() const override { return uploader_.maxCopiedFrames() * kHostStepsPerBatch; }

  void encode(std::span<const InputFrame> frames, const PacketSink& sink) override {
    const TraceRange trace("encode");
    check(cudaSetDevice(device_), "select the GPU");
    try {
      const InFlightStep* running = nullptr;
      for (size_t turn = 0; !frames.empty(); ++turn) {
        InFlightStep& inFlight = ring_[turn % ring_.size()];
        start(frames, inFlight);
        frames = frames.subspan(inFlight.count);
        if (running != nullptr) finish(*running, sink);
        running = &inFlight;
      }
      if (running != nullptr) finish(*running, sink);
    } catch (...) {
      uploader_.drain();
      compute_.drain();
      throw;
    }
  }

 private:
  struct InFlightStep {
    size_t count = 0;
    DeviceArray<uint8_t> output;
    DeviceArray<PacketRecord> records{kMaxStepFrames};
    PinnedArray<PacketRecord> hostRecords{kMaxStepFrames};
    Event coded;
  };

  // Takes as many of the frames as fit a step, and queues all its work.
  void start(std::span<const InputFrame> frames, InFlightStep& inFlight) {
    const EncodeStep step{uploader_.uploadStep(frames, compute_), inFlight.records.get(), inFlight.output.get()};
    inFlight.count = step.pictures.count;
    kernels_->launch(step, compute_);
    uploader_.keepLastPicture(step, compute_);
    compute_.copy(inFlight.hostRecords.get(), step.records, inFlight.count * sizeof(PacketRecord));
    inFlight.coded.record(compute_.get());
  }

  // Waits for a step. Only its records tell how many bytes of packets there are to download.
  void finish(const InFlightStep& inFlight, const PacketSink& sink) {
    inFlight.coded.wait();
    const std::span records(inFlight.hostRecords.get(), inFlight.count);
    const size_t bytes = records.back().at + records.back().bytes;
    packets_.reserveWithHeadroom(bytes);
    download_.copy(packets_.get(), inFlight.output.get(), bytes);
    download_.wait();
    for (const PacketRecord& record : records) {
      sink({record.kind, record.digest, {packets_.get() + record.at, record.bytes}});
    }
  }

  int device_ = currentDevice();
  std::unique_ptr<EncodeKernels> kernels_;
  FrameUploader uploader_;
  Stream compute_;
  Stream download_;
  std::array<InFlightStep, 2> ring_;
  PinnedArray<uint8_t> packets_;
};

}  // namespace

std::unique_ptr<Encoder> makeStepEncoder(const PictureFormat& format, size_t stepFrames,
                                         std::unique_ptr<EncodeKernels> kernels) {
  return std::make_unique<StepEncoder>(format, stepFrames, std::move(kernels));
}

}  // namespace rdv::gpu
