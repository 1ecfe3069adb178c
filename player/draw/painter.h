#pragma once

#include <map>
#include <memory>
#include <optional>

#include "player/draw/planes.h"
#include "player/draw/view.h"

namespace rdv::player {

struct Scene {
  std::shared_ptr<const CachedPicture> shot;
  std::shared_ptr<const CachedPicture> before;  // if set, the pixels that differ from it stand out
  Size target;
  Rect rect;              // of the picture in the target
  int chequer = 8;        // the side of the squares under alpha; 0 writes alpha to the target
  bool topFirst = false;  // the target's row 0 is its top, as in a file, and not its bottom, as in a window
};

// Draws shots into the framebuffer that is bound. Each pixel of the target gets the mean of the area that it covers:
// exact at 1:1, hard-edged when enlarged, and with no stroke lost when reduced.
class Painter {
 public:
  void draw(const Scene& scene);
  // In the last call, from host memory.
  [[nodiscard]] size_t uploadedBytes() const { return uploaded_; }

 private:
  GLuint programFor(bool compares, bool oneTap);

  gl::Object vertices_ = gl::makeVertexArray();
  std::shared_ptr<const VideoDescription> video_;
  std::optional<Planes> planes_;
  std::optional<Planes> planesBefore_;
  std::map<std::pair<bool, bool>, gl::Object> programs_;
  size_t uploaded_ = 0;
};

}  // namespace rdv::player
