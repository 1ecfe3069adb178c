// Draws a picture with OpenGL, for the window and for Canvas. The planes are uploaded as they are stored, and one
// fragment shader, generated for the stream's format, unpacks the pixels, converts their colours, rotates and scales.
//
// Scaling is area averaging (a box filter): each pixel of the target gets the mean of the area that it covers. That is
// exact at 1:1, keeps edges hard when enlarging, and loses no thin stroke when reducing.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "player/draw/plane_textures.h"
#include "player/draw/view.h"

namespace rdv::player {

struct Scene {
  std::shared_ptr<const CachedPicture> picture;
  std::shared_ptr<const CachedPicture> before;  // If set, the pixels that differ from it are highlighted.
  Size target;
  Rect rect;              // where the picture lies in the target
  int chequer = 8;        // the side of the squares under alpha; 0 writes alpha to the target
  bool topFirst = false;  // The target's row 0 is its top, as in a file, and not its bottom, as in a window.
};

class Painter {
 public:
  // Draws into the framebuffer that is bound.
  void draw(const Scene& scene);
  // Returns how many bytes the last `draw` uploaded from host memory.
  [[nodiscard]] size_t uploadedBytes() const { return uploaded_; }

 private:
  // Compiles each variant on first use. `oneTap` is for whole-number zooms, where one texel gives the mean.
  GLuint programFor(bool compares, bool oneTap);

  gl::Object vertexArray_ = gl::makeVertexArray();
  std::shared_ptr<const VideoDescription> video_;
  std::optional<PlaneTextures> planes_;
  std::optional<PlaneTextures> planesBefore_;
  std::map<std::pair<bool, bool>, gl::Object> programs_;
  size_t uploaded_ = 0;
};

}  // namespace rdv::player
