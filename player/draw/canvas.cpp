#include "player/draw/canvas.h"

#include "media/pixel/pixel_formats.h"
#include "player/draw/pixel_shader.h"

namespace rdv::player {

void Canvas::draw(const std::shared_ptr<const CachedPicture>& picture, Alpha alpha) {
  const Size size = rotatedSize(*picture->video);
  if (video_ != picture->video) {
    const gl::TextureFormat deep{GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT};
    texture_ =
        gl::makeTexture(isDeep(picture->video->format.layout) ? deep : gl::TextureFormat{}, size.width, size.height);
    framebuffer_ = gl::makeFramebuffer(texture_);
    video_ = picture->video;
  }
  keepsAlpha_ = alpha == Alpha::kKept && hasAlpha(video_->format.layout);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.get());
  Scene scene{.picture = picture, .target = size, .rect = {0, 0, size.width, size.height}, .topFirst = true};
  if (keepsAlpha_) scene.chequer = 0;
  painter_.draw(scene);
}

Snapshot Canvas::read() const {
  const Size size = rotatedSize(*video_);
  const bool deep = isDeep(video_->format.layout);
  const char* name = deep ? (keepsAlpha_ ? "rgba64le" : "rgb48le") : (keepsAlpha_ ? "bgra" : "bgr0");
  VideoDescription video{.format = {size.width, size.height, layoutOfPixelFormat(name)},
                         .pixelAspect = video_->pixelAspect};
  if (Orientation::of(*video_).transposed && video.pixelAspect.num > 0) {
    std::swap(video.pixelAspect.num, video.pixelAspect.den);
  }
  Picture picture(video.format);
  // These layouts store blue, green, red and alpha in the order of GL_BGRA, with up to four bytes in each plane.
  const size_t pixelBytes = deep ? 8 : 4;
  std::vector<uint8_t> pixels(pixelBytes * size.width * size.height);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.get());
  glReadPixels(0, 0, size.width, size.height, GL_BGRA, deep ? GL_UNSIGNED_SHORT : GL_UNSIGNED_BYTE, pixels.data());
  for (int plane = 0; plane < video.format.planes(); ++plane) {
    const size_t wordBytes = video.format.layout.planes[plane].wordBytes;
    const uint8_t* from = pixels.data() + 4 * plane;
    for (int y = 0; y < size.height; ++y) {
      uint8_t* to = picture.mutableView().row(plane, y);
      for (int x = 0; x < size.width; ++x, from += pixelBytes) std::copy_n(from, wordBytes, to + x * wordBytes);
    }
  }
  return {std::move(video), std::move(picture)};
}

}  // namespace rdv::player
