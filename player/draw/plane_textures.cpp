#include "player/draw/plane_textures.h"

#include <fmt/core.h>

#include "core/error.h"
#include "gpu/runtime/device.h"

namespace rdv::player {
namespace {

gl::TextureFormat textureFormat(int wordBytes) {
  if (wordBytes == 1) return {GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE};
  if (wordBytes == 2) return {GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT};
  return {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT};
}

}  // namespace

PlaneTextures::PlaneTextures(const PictureFormat& format)
    : format_(format), geometry_(Geometry::of(format)), digests_(geometry_.tiles) {
  for (const PlaneGeometry& plane : std::span(geometry_.plane).first(geometry_.planes)) {
    textures_.push_back(gl::makeTexture(textureFormat(plane.layout.wordBytes), plane.width, plane.height));
  }
}

size_t PlaneTextures::load(const std::shared_ptr<const CachedPicture>& picture) {
  if (std::exchange(loaded_, picture).lock() == picture) return 0;
  if (!picture->device) return upload(*picture);
  copyOnDevice(*picture);
  return 0;
}

size_t PlaneTextures::upload(const CachedPicture& picture) {
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  size_t bytes = 0;
  int bound = -1;
  for (int i = 0; i < geometry_.tiles; ++i) {
    const TileCopy& copy = *picture.tiles[i];
    if (std::exchange(digests_[i], copy.digest) == copy.digest) continue;
    const Tile tile = geometry_.tile(i);
    if (std::exchange(bound, tile.plane) != tile.plane) glBindTexture(GL_TEXTURE_2D, textures_[tile.plane].get());
    const gl::TextureFormat format = textureFormat(geometry_.plane[tile.plane].layout.wordBytes);
    glTexSubImage2D(GL_TEXTURE_2D, 0, tile.x, tile.y, tile.width, tile.height, format.format, format.type,
                    copy.rows.data());
    bytes += copy.rows.size();
  }
  return bytes;
}

void PlaneTextures::copyOnDevice(const CachedPicture& picture) {
  digests_.assign(digests_.size(), std::nullopt);
  for (int plane = 0; plane < format_.planes(); ++plane) {
    if (std::ssize(cudaTextures_) == plane) cudaTextures_.push_back(gpu::shareGlTexture(textures_[plane].get()));
    cudaTextures_[plane]->write(
        picture.block.get() + format_.offset(plane),
        {format_.stride(plane), format_.rowBytes(plane), static_cast<size_t>(format_.planeHeight(plane))});
  }
}

void PlaneTextures::bind(int firstUnit) const {
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    glActiveTexture(GL_TEXTURE0 + firstUnit + plane);
    glBindTexture(GL_TEXTURE_2D, textures_[std::min(plane, geometry_.planes - 1)].get());
  }
  glActiveTexture(GL_TEXTURE0);
}

CudaIndex deviceForTextures(const RuntimeOptions& options) {
  const bool required = options.requiresGpu();
  const bool nvidia = gl::text(GL_VENDOR).starts_with("NVIDIA");
  if (!required && (!nvidia || options.device.kind == DeviceRequest::Kind::kCpu)) return std::nullopt;
  int index = options.device.index;
  const bool usable = tryOnGpu(required, options.onGpuFallback, [&] {
    if (!required) index = gpu::deviceOfGlContext();
    gpu::useDevice(index);
    if (!nvidia || gpu::deviceOfGlContext() != index) {
      throw Error(ErrorKind::kFailed, fmt::format("cannot decode on cuda:{}, since OpenGL draws on another device: {}",
                                                  index, gl::text(GL_RENDERER)));
    }
    // Some drivers refuse only when a texture is shared.
    const gl::Object trial = gl::makeTexture(textureFormat(4), 1, 1);
    gpu::shareGlTexture(trial.get());
  });
  return usable ? CudaIndex(index) : std::nullopt;
}

}  // namespace rdv::player
