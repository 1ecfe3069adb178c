#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "gpu/codecs.h"
#include "gpu/gl/interop.h"
#include "player/draw/gl.h"
#include "player/play/cached_picture.h"

namespace rdv::player {

// A picture's words in integer textures, one for each plane.
class Planes {
 public:
  explicit Planes(const PictureFormat& format);

  // From the host it uploads only the tiles that differ. Returns how many bytes crossed from there.
  size_t load(const std::shared_ptr<const CachedPicture>& shot);
  // To four texture units.
  void bind(int firstUnit) const;

 private:
  size_t upload(const CachedPicture& shot);
  void copyOnDevice(const CachedPicture& shot);

  PictureFormat format_;
  Geometry geometry_;
  std::vector<gl::Object> textures_;
  std::vector<std::unique_ptr<gpu::GlTexture>> shared_;
  std::vector<std::optional<uint64_t>> digests_;  // of the tiles in the textures
  std::weak_ptr<const CachedPicture> loaded_;
};

// The device on which decoding can go straight into this context's textures, if the request allows one. Throws
// ErrorKind::kFailed with the cause if it demands one that cannot.
CudaIndex deviceForTextures(const RuntimeOptions& options);

}  // namespace rdv::player
