// Holds a picture's planes in OpenGL textures, for Painter. Each plane is an integer texture with one texel for each
// stored word. Pictures from the CPU are uploaded tile by tile, and those from the GPU are copied there by CUDA.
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

class PlaneTextures {
 public:
  explicit PlaneTextures(const PictureFormat& format);

  // Puts the picture into the textures, and returns how many bytes it uploaded from the host. Only the tiles that have
  // changed are uploaded.
  size_t load(const std::shared_ptr<const CachedPicture>& picture);
  // Binds kMaxPlanes texture units from `firstUnit` on, repeating the last plane if there are fewer.
  void bind(int firstUnit) const;

 private:
  size_t upload(const CachedPicture& picture);
  void copyOnDevice(const CachedPicture& picture);

  PictureFormat format_;
  Geometry geometry_;
  std::vector<gl::Object> textures_;
  std::vector<std::unique_ptr<gpu::GlTexture>> cudaTextures_;  // the same textures, as CUDA sees them
  std::vector<std::optional<uint64_t>> digests_;               // of the tiles in the textures
  std::weak_ptr<const CachedPicture> loaded_;
};

// Returns the GPU that can decode straight into the current context's textures, if there is one and the options allow
// it. If they require a GPU that cannot, it throws ErrorKind::kFailed with the cause.
CudaIndex deviceForTextures(const RuntimeOptions& options);

}  // namespace rdv::player
