#include "gpu/batch/frame_uploader.h"

#include <utility>

namespace rdv::gpu {

FrameUploader::FrameUploader(PictureFormat format, size_t stepFrames, size_t copiedBytes)
    : format_(std::move(format)),
      pictureBytes_(format_.bytes()),
      stepFrames_(stepFrames),
      copiedFrames_(std::min(stepFrames, framesPerStep(copiedBytes, pictureBytes_))),
      previous_(pictureBytes_) {
  for (auto& copies : copies_) copies.reserve(copiedFrames_ * pictureBytes_);
}

StepFrames FrameUploader::uploadStep(std::span<const InputFrame> frames, const Stream& compute) {
  const StepFrames step = startUpload(frames);
  waitForUpload(compute);
  return step;
}

StepFrames FrameUploader::startUpload(std::span<const InputFrame> frames) {
  StepFrames step;
  step.pictures.pictures[0] = steps_ == 0 ? nullptr : previous_.get();
  size_t count = 0;
  for (size_t copied = 0; count < std::min(stepFrames_, frames.size()) && copied < copiedFrames_; ++count) {
    const InputFrame& frame = frames[count];
    const uint8_t* picture = frame.picture.data[0];
    if (frame.memory != Memory::kDevice || !hasStandardArrangement(frame.picture) ||
        reinterpret_cast<uintptr_t>(picture) % 16 != 0) {
      uint8_t* copy = &copies_[steps_ % copies_.size()][copied++ * pictureBytes_];
      uploadPicture(frame.picture, copy);
      picture = copy;
    }
    step.pictures.pictures[count + 1] = picture;
    step.mustBeKey[count] = frame.key || (steps_ == 0 && count == 0);
  }
  step.pictures.count = static_cast<int>(count);
  ++steps_;
  return step;
}

void FrameUploader::waitForUpload(const Stream& compute) {
  uploaded_.record(uploadStream_.get());
  compute.waitFor(uploaded_);
}

void FrameUploader::keepLastPicture(const StepFrames& step, const Stream& compute) const {
  compute.copy(previous_.get(), step.pictures.frame(step.pictures.count - 1), pictureBytes_);
}

bool FrameUploader::hasStandardArrangement(const PictureView& picture) const {
  size_t offset = 0;
  for (int plane = 0; plane < format_.planes(); ++plane) {
    const auto at = reinterpret_cast<uintptr_t>(picture.data[plane]) - reinterpret_cast<uintptr_t>(picture.data[0]);
    if (at != offset || std::cmp_not_equal(picture.stride[plane], format_.stride(plane))) return false;
    offset += format_.stride(plane) * format_.planeHeight(plane);
  }
  return true;
}

void FrameUploader::uploadPicture(const PictureView& from, uint8_t* block) const {
  if (hasStandardArrangement(from)) {
    // A borrowed picture may end with its last pixel, without that row's padding.
    const int last = format_.planes() - 1;
    uploadStream_.copy(block, from.data[0], pictureBytes_ - format_.stride(last) + format_.rowBytes(last));
    return;
  }
  const MutablePictureView to = standardView(format_, block);
  for (int plane = 0; plane < format_.planes(); ++plane) {
    const size_t rowBytes = format_.rowBytes(plane);
    if (std::cmp_less(from.stride[plane], rowBytes)) {  // as in a picture stored from the bottom up
      for (int y = 0; y < format_.planeHeight(plane); ++y)
        uploadStream_.copy(to.row(plane, y), from.row(plane, y), rowBytes);
      continue;
    }
    check(cudaMemcpy2DAsync(to.data[plane], to.stride[plane], from.data[plane], from.stride[plane], rowBytes,
                            format_.planeHeight(plane), cudaMemcpyDefault, uploadStream_.get()),
          "copy a picture to the GPU");
  }
}

}  // namespace rdv::gpu
