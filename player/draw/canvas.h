// Draws a picture into an off-screen texture, rotated but not scaled, and reads the result back. Stills and the
// headless output use it.
#pragma once

#include <memory>

#include "player/draw/painter.h"

namespace rdv::player {

struct Snapshot {
  VideoDescription video;  // RGB of 8 or 16 bits, as deep as the source
  Picture picture;
};

class Canvas {
 public:
  // Alpha is either shown over a chequerboard or kept in the result.
  enum class Alpha : uint8_t { kChequered, kKept };

  explicit Canvas(Painter& painter) : painter_(painter) {}

  void draw(const std::shared_ptr<const CachedPicture>& picture, Alpha alpha);
  // Returns the pixels of the last `draw`.
  [[nodiscard]] Snapshot read() const;

 private:
  Painter& painter_;
  std::shared_ptr<const VideoDescription> video_;
  bool keepsAlpha_ = false;
  gl::Object texture_;
  gl::Object framebuffer_;
};

}  // namespace rdv::player
