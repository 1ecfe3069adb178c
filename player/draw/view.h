#pragma once

#include <optional>

#include "core/stream.h"

// Where a picture lies in a window. Lengths are in the screen's own pixels, and y counts downwards.
namespace rdv::player {

struct Size {
  int width = 0;
  int height = 0;

  bool operator==(const Size&) const = default;
};

struct Point {
  double x = 0;
  double y = 0;
};

struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  bool operator==(const Rect&) const = default;
};

// One of the eight ways to turn and mirror a picture. Its own axes are mirrored first.
struct Orientation {
  bool mirrorX = false;
  bool mirrorY = false;
  bool transposed = false;

  // The nearest to the display matrix.
  static Orientation of(const VideoDescription& video);
};

// In the picture's pixels, after turning.
Size turnedSize(const VideoDescription& video);
// Stretched, never shrunk, to the pixel aspect.
Size naturalSize(const VideoDescription& video);

class View {
 public:
  void setWindow(Size window) { window_ = window; }
  void setVideo(const VideoDescription& video);

  void fit() { zoom_.reset(); }
  // Also sets the pixel aspect aside.
  void oneToOne(Point fixed);
  // By steps, which above 1 are whole numbers. That point of the window keeps its place in the picture.
  void zoom(int steps, Point fixed);
  void pan(Point by);

  [[nodiscard]] Rect rect() const;
  // Screen pixels for one of the picture's, along the side that is not stretched.
  [[nodiscard]] double scale() const;
  // The place in the turned picture, in its pixels, that shows at this point of the window.
  [[nodiscard]] Point pictureAt(Point point) const;

 private:
  void zoomTo(double zoom, bool square, Point fixed);

  Size window_{1, 1};
  Size turned_{1, 1};
  Size natural_{1, 1};
  std::optional<double> zoom_;  // nothing fits the window
  bool square_ = false;
  Point centre_{0.5, 0.5};  // the part of the picture's size at which the window's middle lies
};

}  // namespace rdv::player
