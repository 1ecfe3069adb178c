#pragma once

#include <array>
#include <span>

#include "codec/codec.h"
#include "gpu/batch/host_changes.h"
#include "gpu/batch/step.h"
#include "gpu/runtime/cuda.h"

// Brings the frames of a GPU encoder into device memory, a step at a time. It copies on a stream of its own into two
// alternating buffers, so that the next step's upload overlaps this step's kernels. A frame that is already in device
// memory, in the standard arrangement and aligned to 16 bytes is used in place.
//
// Where the host knows that little has changed (host_changes.h), only those tiles cross the bus, and an unchanged frame
// shares the picture of the one before. The first frame of a step is always sent whole.
namespace rdv::gpu {

struct StepFrames {
  StepPictures pictures;
  std::array<bool, kMaxStepPictures> mustBeKey{};
};

class FrameUploader {
 public:
  // A step has at most `stepFrames` frames. It ends early once the frames that need copying fill `copiedBytes`. With
  // `compares`, the host's threads compare the frames whose changes the caller has not named.
  FrameUploader(PictureFormat format, size_t stepFrames, size_t copiedBytes, bool compares = false);

  [[nodiscard]] size_t maxCopiedFrames() const { return copiedFrames_; }
  [[nodiscard]] bool isUsableInPlace(const InputFrame& frame) const;

  // Takes as many of the frames as fit a step, and makes later work on `compute` wait until they have arrived. There
  // are buffers for two steps, so the step before the previous one must have finished.
  StepFrames uploadStep(std::span<const InputFrame> frames, const Stream& compute);
  // These are the two halves of uploadStep(): the first starts the copies, and the second makes `compute` wait for
  // them.
  StepFrames startUpload(std::span<const InputFrame> frames);
  void waitForUpload(const Stream& compute);
  // Queues a copy of the step's last picture, which the next step is compared with. Call it after the step's kernels.
  void keepLastPicture(const StepFrames& step, const Stream& compute) const;
  void drain() const noexcept { uploadStream_.drain(); }

 private:
  struct Buffers {
    DeviceArray<uint8_t> pictures;
    PinnedArray<uint8_t> changedTiles;  // for each frame
  };

  [[nodiscard]] bool isAlignedBlock(const PictureView& picture) const;
  [[nodiscard]] bool hasStandardArrangement(const PictureView& picture) const;
  void uploadPicture(const PictureView& from, uint8_t* block) const;

  PictureFormat format_;
  Geometry geometry_;
  HostChanges hostChanges_;
  size_t stepFrames_;
  size_t copiedFrames_;
  Stream uploadStream_{Stream::Priority::kUrgent};
  Event uploaded_;
  std::array<Buffers, 2> buffers_;
  DeviceArray<uint8_t> previous_;  // the last picture of the step before
  size_t steps_ = 0;
};

}  // namespace rdv::gpu
