#include "gpu/step_encoder.h"

#include <utility>

namespace rdv::gpu {
namespace {

// A call of several steps overlaps most of its copies.
constexpr size_t kHostStepsPerBatch = 4;

class StepEncoder final : public Encoder {
 public:
  StepEncoder(PictureFormat format, size_t stepFrames, std::unique_ptr<EncodeKernels> kernels)
      : format_(std::move(format)),
        pictureBytes_(format_.bytes()),
        stepFrames_(stepFrames),
        copiedFrames_(std::min(stepFrames, framesIn(kHostStepBytes, pictureBytes_))),
        kernels_(std::move(kernels)),
        kept_(pictureBytes_) {
    for (Slot& slot : slots_) {
      slot.pictures.reserve(copiedFrames_ * pictureBytes_);
      slot.output.reserve(stepFrames_ * kernels_->maxPacketBytes());
    }
  }

  [[nodiscard]] size_t batchFrames() const override { return copiedFrames_ * kHostStepsPerBatch; }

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
      upload_.drain();
      compute_.drain();
      throw;
    }
  }

 private:
  struct Slot {
    size_t count = 0;
    DeviceArray<uint8_t> pictures;
    DeviceArray<uint8_t> output;
    DeviceArray<PacketRecord> records{kMaxStepFrames};
    PinnedArray<PacketRecord> hostRecords{kMaxStepFrames};
    Event uploaded;
    Event coded;
  };

  [[nodiscard]] bool isStandard(const PictureView& picture) const {
    const PictureView standard = standardView(format_, picture.data[0]);
    for (int plane = 0; plane < format_.planes(); ++plane) {
      if (picture.data[plane] != standard.data[plane] || picture.stride[plane] != standard.stride[plane]) return false;
    }
    return true;
  }

  [[nodiscard]] bool worksInPlace(const InputFrame& frame) const {
    return frame.memory == Memory::kDevice && isStandard(frame.picture) &&
           reinterpret_cast<uintptr_t>(frame.picture.data[0]) % 16 == 0;
  }

  // A borrowed picture may end with its last pixel, without that row's padding.
  [[nodiscard]] size_t usedBytes() const {
    const int last = format_.planes() - 1;
    return pictureBytes_ - format_.stride(last) + format_.rowBytes(last);
  }

  void upload(const PictureView& from, uint8_t* block) const {
    if (isStandard(from)) {
      upload_.copy(block, from.data[0], usedBytes());
      return;
    }
    const MutablePictureView to = standardView(format_, block);
    for (int plane = 0; plane < format_.planes(); ++plane) {
      const size_t rowBytes = format_.rowBytes(plane);
      if (std::cmp_less(from.stride[plane], rowBytes)) {  // such as a picture stored from the bottom up
        for (int y = 0; y < format_.planeHeight(plane); ++y)
          upload_.copy(to.row(plane, y), from.row(plane, y), rowBytes);
        continue;
      }
      check(cudaMemcpy2DAsync(to.data[plane], to.stride[plane], from.data[plane], from.stride[plane], rowBytes,
                              format_.planeHeight(plane), cudaMemcpyDefault, upload_.get()),
            "copy a picture to the GPU");
    }
  }

  // Takes as many of the frames as fit a step.
  void start(std::span<const InputFrame> frames, Slot& slot) {
    EncodeStep step{.records = slot.records.get(), .output = slot.output.get()};
    step.pictures.pictures[0] = started_ ? kept_.get() : nullptr;
    size_t copied = 0;
    for (slot.count = 0; slot.count < std::min(stepFrames_, frames.size()) && copied < copiedFrames_; ++slot.count) {
      const InputFrame& frame = frames[slot.count];
      const uint8_t* picture = frame.picture.data[0];
      if (!worksInPlace(frame)) {
        uint8_t* copy = &slot.pictures[copied++ * pictureBytes_];
        upload(frame.picture, copy);
        picture = copy;
      }
      step.pictures.pictures[slot.count + 1] = picture;
      step.mustBeKey[slot.count] = frame.key || !started_;
      started_ = true;
    }
    step.pictures.count = static_cast<int>(slot.count);
    if (copied != 0) {
      slot.uploaded.record(upload_.get());
      compute_.follow(slot.uploaded);
    }
    kernels_->launch(step, compute_);
    compute_.copy(kept_.get(), step.pictures.pictures[slot.count], pictureBytes_);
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

  PictureFormat format_;
  size_t pictureBytes_;
  size_t stepFrames_;
  size_t copiedFrames_;  // the most that a step copies
  int device_ = currentDevice();
  std::unique_ptr<EncodeKernels> kernels_;
  Stream upload_;
  Stream compute_;
  Stream download_;
  std::array<Slot, 2> slots_;
  DeviceArray<uint8_t> kept_;
  PinnedArray<uint8_t> packets_;
  bool started_ = false;
};

}  // namespace

std::unique_ptr<Encoder> makeStepEncoder(const PictureFormat& format, size_t stepFrames,
                                         std::unique_ptr<EncodeKernels> kernels) {
  return std::make_unique<StepEncoder>(format, stepFrames, std::move(kernels));
}

}  // namespace rdv::gpu
