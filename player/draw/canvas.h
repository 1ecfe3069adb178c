#pragma once

#include <memory>

#include "player/draw/painter.h"

namespace rdv::player {

struct Snapshot {
  VideoDescription video;  // RGB of 8 or 16 bits, as deep as the source
  Picture picture;
};

// Draws shots off the screen: turned, and with one pixel for each of theirs.
class Canvas {
 public:
  enum class Alpha : uint8_t { kChequered, kKept };

  explicit Canvas(Painter& painter) : painter_(painter) {}

  void draw(const std::shared_ptr<const CachedPicture>& shot, Alpha alpha);
  // Of the last drawing.
  [[nodiscard]] Snapshot read() const;

 private:
  Painter& painter_;
  std::shared_ptr<const VideoDescription> video_;
  bool keepsAlpha_ = false;
  gl::Object texture_;
  gl::Object framebuffer_;
};

}  // namespace rdv::player
