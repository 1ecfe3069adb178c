// The geometry of a picture in a window: rotation, pixel aspect, zoom and pan. Controls changes the View, and Painter
// draws into its rectangle. Lengths are in the screen's physical pixels, and y counts downwards.
#pragma once

#include <optional>

#include "core/orientation.h"
#include "core/picture/region.h"
#include "core/stream.h"

namespace rdv::player {

struct Point {
  double x = 0;
  double y = 0;
};

struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  [[nodiscard]] bool contains(Point point) const {
    return point.x >= x && point.x < x + width && point.y >= y && point.y < y + height;
  }
  bool operator==(const Rect&) const = default;
};

class View {
 public:
  void setWindow(Size window) { window_ = window; }
  void setVideo(const VideoDescription& video);

  void fit() { zoom_.reset(); }
  // Shows one pixel of the picture on one of the screen, ignoring the pixel aspect.
  void oneToOne(Point fixed);
  // Zooms in by that many steps, or out if `steps` is negative. Above 1, each step's scale is a whole number. The place
  // in the picture that shows at the window's point `fixed` stays there.
  void zoom(int steps, Point fixed);
  void pan(Point by);

  [[nodiscard]] Rect rect() const;
  // Returns the screen pixels for each pixel of the picture, along the side that is not stretched.
  [[nodiscard]] double scale() const;
  // Returns the place in the rotated picture, in its pixels, that shows at this point of the window.
  [[nodiscard]] Point pictureAt(Point point) const;
  // Returns where in the window the middle of a pixel of the stored picture shows, or nothing if there is no such
  // pixel.
  [[nodiscard]] std::optional<Point> windowAt(int x, int y) const;
  // Returns the place in the stored picture, in its pixels, that shows in the middle of this pixel of the window.
  [[nodiscard]] Point storedAt(Point point) const;
  // Returns the pixels of the stored picture that the window's pixels from one such place to another touch. The result
  // is empty if they all lie outside.
  [[nodiscard]] Region pixelsBetween(Point a, Point b) const;
  // Returns where a region of the stored picture shows.
  [[nodiscard]] Rect windowRect(const Region& region) const;

 private:
  [[nodiscard]] Size storedSize() const;
  // Returns where a place of the stored picture shows.
  [[nodiscard]] Point toWindow(Point stored) const;
  void zoomTo(double zoom, bool square, Point fixed);

  Size window_{1, 1};
  Orientation orientation_;
  Size rotated_{1, 1};
  Size natural_{1, 1};
  std::optional<double> zoom_;  // Without a value, the picture is fitted to the window.
  bool square_ = false;         // The pixel aspect is ignored.
  Point centre_{0.5, 0.5};      // the place at the window's middle, as a fraction of the picture's size
};

}  // namespace rdv::player
