#include "capture/wayland/wlroots/output_copier.h"

#include <fmt/format.h>

#include <utility>

#include "core/advice.h"

namespace rdv::capture {
namespace {

BufferFormat formatOf(uint32_t shmFormat) {
  switch (shmFormat) {
    case WL_SHM_FORMAT_XRGB8888:
    case WL_SHM_FORMAT_ARGB8888:
      return {};
    case WL_SHM_FORMAT_XBGR8888:
    case WL_SHM_FORMAT_ABGR8888:
      return {.redIsLowest = true};
    case WL_SHM_FORMAT_RGB888:
      return {.bytes = 3};
    case WL_SHM_FORMAT_BGR888:
      return {.bytes = 3, .redIsLowest = true};
    case WL_SHM_FORMAT_XRGB2101010:
    case WL_SHM_FORMAT_ARGB2101010:
      return {.depth = 10};
    case WL_SHM_FORMAT_XBGR2101010:
    case WL_SHM_FORMAT_ABGR2101010:
      return {.depth = 10, .redIsLowest = true};
    default:
      throw Error(ErrorKind::kFailed, fmt::format("cannot record the compositor's pixel format {:#x}{}", shmFormat,
                                                  advise(Advice::kUsePortal)));
  }
}

OutputCopier& copierAt(void* data) { return *static_cast<OutputCopier*>(data); }

}  // namespace

OutputCopier::OutputCopier(Compositor& compositor, Output output, bool cursor)
    : compositor_(compositor), output_(std::move(output)), cursor_(cursor) {}

void OutputCopier::request(bool onChange) {
  using Frame = zwlr_screencopy_frame_v1;
  static constexpr zwlr_screencopy_frame_v1_listener kListener{
      .buffer =
          [](void* self, Frame*, uint32_t format, uint32_t width, uint32_t height, uint32_t stride) {
            copierAt(self).described_ = Shape{format, width, height, stride};
          },
      .flags = [](void* self, Frame*, uint32_t bits) { copierAt(self).bottomUp_ = (bits & 1) != 0; },
      .ready = [](void* self, Frame*, uint32_t, uint32_t, uint32_t) { copierAt(self).state_ = State::kReady; },
      .failed = [](void* self, Frame*) { copierAt(self).state_ = State::kFailed; },
      .damage =
          [](void* self, Frame*, uint32_t x, uint32_t y, uint32_t width, uint32_t height) {
            copierAt(self).damage_.push_back(
                {static_cast<int>(x), static_cast<int>(y), static_cast<int>(width), static_cast<int>(height)});
          }};
  // Damage counts from the previous frame, so it is of no use if that has not arrived.
  onChange_ = onChange && isReady();
  state_ = State::kRequested;
  described_.reset();
  damage_.clear();
  frame_ = {zwlr_screencopy_manager_v1_capture_output(compositor_.screenCopy(), cursor_ ? 1 : 0,
                                                      compositor_.proxyOf(output_)),
            zwlr_screencopy_frame_v1_destroy};
  zwlr_screencopy_frame_v1_add_listener(frame_.get(), &kListener, this);
}

void OutputCopier::supplyBuffer() {
  if (state_ != State::kRequested || !described_) return;
  if (*described_ != allocated_) allocate();
  (onChange_ ? zwlr_screencopy_frame_v1_copy_with_damage : zwlr_screencopy_frame_v1_copy)(frame_.get(), buffer_.get());
  state_ = State::kCopying;
}

void OutputCopier::allocate() {
  const auto [format, width, height, stride] = *described_;
  format_ = formatOf(format);
  const uint64_t bytes = uint64_t{stride} * height;
  if (bytes > INT32_MAX) throw pictureTooLarge(width, height);
  if (width == 0 || height == 0 || stride / format_.bytes < width)
    throw Error(ErrorKind::kFailed, "the compositor describes an impossible frame");
  SharedPages pages = allocateSharedPages(bytes);
  const Handle<wl_shm_pool> pool(
      wl_shm_create_pool(compositor_.sharedMemory(), pages.file.get(), static_cast<int32_t>(bytes)),
      wl_shm_pool_destroy);
  buffer_ = {wl_shm_pool_create_buffer(pool.get(), 0, static_cast<int32_t>(width), static_cast<int32_t>(height),
                                       static_cast<int32_t>(stride), format),
             wl_buffer_destroy};
  reshaped_ = memory_ != nullptr;
  memory_ = std::move(pages.block);
  allocated_ = *described_;
  onChange_ = false;
}

Buffer OutputCopier::buffer() const {
  Orientation orientation = orientationOfTransform(output_.transform);
  orientation.mirrorY = orientation.mirrorY != bottomUp_;
  const Size size{static_cast<int>(allocated_.width), static_cast<int>(allocated_.height)};
  return {memory_.get(), allocated_.stride, size, format_, orientation};
}

Changes OutputCopier::damage() const {
  // The protocol does not say from which edge the damage of a bottom-up frame counts.
  return damage_.empty() || bottomUp_ ? Changes() : damage_;
}

}  // namespace rdv::capture
