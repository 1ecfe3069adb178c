#pragma once

#include <array>
#include <span>

#include "codec/codec.h"
#include "gpu/batch/step.h"
#include "gpu/runtime/cuda.h"

namespace rdv::gpu {

struct StepFrames {
  StepPictures pictures;
  std::array<bool, kMaxStepFrames> mustBeKey{};
};

// Brings an encoder's frames into device memory, on a stream of its own, and keeps the last of each step.
class FrameUploader {
 public:
  // A step has at most `stepFrames` frames, and copies at most `copiedBytes` of them.
  FrameUploader(PictureFormat format, size_t stepFrames, size_t copiedBytes);

  [[nodiscard]] size_t copiedFrames() const { return copiedFrames_; }

  // Takes as many of the frames as fit a step; what `compute` is given next waits for them. There is room for two
  // steps, so the one before the last must be done with.
  StepFrames take(std::span<const InputFrame> frames, const Stream& compute);
  // Starts the copies as take() does, but leaves the waiting to await().
  StepFrames fetch(std::span<const InputFrame> frames);
  void await(const Stream& compute);
  // After the step's kernels.
  void keepLast(const StepFrames& step, const Stream& compute) const;
  void drain() const noexcept { upload_.drain(); }

 private:
  [[nodiscard]] bool isStandard(const PictureView& picture) const;
  void upload(const PictureView& from, uint8_t* block) const;

  PictureFormat format_;
  size_t pictureBytes_;
  size_t stepFrames_;
  size_t copiedFrames_;
  Stream upload_;
  Event uploaded_;
  std::array<DeviceArray<uint8_t>, 2> copies_;
  DeviceArray<uint8_t> kept_;
  size_t steps_ = 0;
};

}  // namespace rdv::gpu
