#include "gpu/batch/frame_uploader.h"

#include <algorithm>
#include <utility>

#include "gpu/batch/patch_picture.h"

namespace rdv::gpu {
namespace {

constexpr size_t kFramesComparedAtOnce = 32;

}  // namespace

FrameUploader::FrameUploader(PictureFormat format, size_t stepFrames, size_t copiedBytes, bool compares)
    : format_(std::move(format)),
      geometry_(Geometry::of(format_)),
      hostChanges_(format_, compares),
      stepFrames_(stepFrames),
      copiedFrames_(std::min(stepFrames, framesPerStep(copiedBytes, geometry_.bytes))),
      previous_(geometry_.bytes) {
  for (Buffers& buffers : buffers_) {
    buffers.pictures.reserve(copiedFrames_ * geometry_.bytes);
    buffers.changedTiles.reserve(stepFrames * geometry_.tiles);
  }
}

bool FrameUploader::isUsableInPlace(const InputFrame& frame) const {
  return frame.memory == Memory::kDevice && isAlignedBlock(frame.picture);
}

bool FrameUploader::isAlignedBlock(const PictureView& picture) const {
  return hasStandardArrangement(picture) && reinterpret_cast<uintptr_t>(picture.data[0]) % 16 == 0;
}

StepFrames FrameUploader::uploadStep(std::span<const InputFrame> frames, const Stream& compute) {
  const StepFrames step = startUpload(frames);
  waitForUpload(compute);
  return step;
}

StepFrames FrameUploader::startUpload(std::span<const InputFrame> frames) {
  StepFrames step;
  step.pictures.pictures[0] = steps_ == 0 ? nullptr : previous_.get();
  const Buffers& buffers = buffers_[steps_ % buffers_.size()];
  frames = frames.first(std::min(stepFrames_, frames.size()));
  size_t count = 0;
  for (size_t copied = 0, known = 1; count < frames.size() && copied < copiedFrames_; ++count) {
    const InputFrame& frame = frames[count];
    const uint8_t*& picture = step.pictures.pictures[count + 1];
    step.mustBeKey[count] = frame.key || (steps_ == 0 && count == 0);
    picture = frame.picture.data[0];
    if (isUsableInPlace(frame)) continue;
    uint8_t* changed = &buffers.changedTiles[count * geometry_.tiles];
    // Changes are found for a few frames at a time, so that the first copies start soon.
    if (count >= known) {
      if (count > 1 && 4 * copied > 3 * copiedFrames_) break;  // Too few more would fit.
      known = std::min({frames.size(), count + kFramesComparedAtOnce, count + 2 * (copiedFrames_ - copied)});
      hostChanges_.find(frames.subspan(count - 1, known - count + 1), changed);
    }
    const auto changes = count == 0 ? geometry_.tiles : std::count(changed, changed + geometry_.tiles, 1);
    if (changes == 0) {
      picture = step.pictures.pictures[count];
      continue;
    }
    uint8_t* copy = &buffers.pictures[copied++ * geometry_.bytes];
    // A plain copy uses the bus better than a kernel does.
    if (4 * changes < 3 * geometry_.tiles && isAlignedBlock(frame.picture) && isPinned(picture)) {
      patchPicture(geometry_, changed, picture, step.pictures.pictures[count], copy, uploadStream_);
    } else {
      uploadPicture(frame.picture, copy);
    }
    picture = copy;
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
  compute.copy(previous_.get(), step.pictures.frame(step.pictures.count - 1), geometry_.bytes);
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
    uploadStream_.copy(block, from.data[0], geometry_.bytes - format_.stride(last) + format_.rowBytes(last));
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
