#include "api/gl_frames.h"

#include <algorithm>
#include <utility>

#include "api/arguments.h"

namespace rdv::api {

capture::FramebufferReader& GlFrames::currentReader() {
  const auto found = std::ranges::find_if(readers_, &capture::FramebufferReader::isCurrent);
  return found != readers_.end() ? **found : *readers_.emplace_back(std::make_unique<capture::FramebufferReader>());
}

void GlFrames::write(const rdv_frame& frame) {
  require(std::min(frame.width, frame.height) > 0 && std::max(frame.width, frame.height) <= kMaxSide,
          "a side is not from 1 to 16384");
  capture::FramebufferReader& reader = currentReader();
  collect();
  pendingReader_ = nullptr;
  CudaIndex frameDevice = recording_.device();
  if (recording_.mayChooseGpu() &&
      !recording_.tryOnGpu([&] { frameDevice = capture::FramebufferReader::cudaDevice(); })) {
    onDevice_ = false;
  }
  pending_ = recording_.makeItem(timingOf(frame));
  const PictureFormat& format =
      reader.start(frame.width, frame.height, (frame.flags & RDV_GL_SWAP) != 0, frameDevice && onDevice_);
  recording_.prepare(format, frameDevice);
  if (onDevice_ && frameDevice && recording_.device() == frameDevice) {
    // This fails for a context that draws on another GPU.
    onDevice_ =
        recording_.tryOnGpu([&] { reader.takeOnDevice(recording_.attachPicture(pending_, format, Memory::kDevice)); });
    if (onDevice_) return recording_.push(std::exchange(pending_, {}));
  }
  pendingReader_ = &reader;
}

void GlFrames::collect(std::optional<std::chrono::nanoseconds> timeout) {
  if (pendingReader_ == nullptr || !pendingReader_->isCurrent() || (timeout && !pendingReader_->waitForCopy(*timeout)))
    return;
  capture::FramebufferReader& reader = *std::exchange(pendingReader_, nullptr);
  reader.takeOnHost(recording_.attachPicture(pending_, reader.format(), Memory::kHost));
  recording_.push(std::exchange(pending_, {}));
}

void GlFrames::release() {
  collect();
  pendingReader_ = nullptr;
  readers_.clear();
}

}  // namespace rdv::api
