#include "player/draw/view.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace rdv::player {
namespace {

constexpr auto kZooms = std::to_array<double>(
    {1.0 / 16, 1.0 / 12, 1.0 / 8, 1.0 / 6, 1.0 / 4, 1.0 / 3, 0.5, 0.75, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64});

int scaled(int length, double by) { return std::max(1, static_cast<int>(std::lround(length * by))); }

// Returns where the picture starts along one axis. It is centred if it fits. Otherwise `centre`, a fraction of its
// length, comes as near to the window's middle as it can without leaving a border.
int startOffset(int length, int window, double centre) {
  if (length <= window) return (window - length) / 2;
  return std::clamp(static_cast<int>(std::lround(window / 2.0 - centre * length)), window - length, 0);
}

}  // namespace

void View::setVideo(const VideoDescription& video) {
  orientation_ = Orientation::of(video);
  rotated_ = rotatedSize(video);
  natural_ = naturalSize(video);
}

double View::scale() const {
  return zoom_.value_or(std::min(static_cast<double>(window_.width) / natural_.width,
                                 static_cast<double>(window_.height) / natural_.height));
}

Rect View::rect() const {
  const Size size = zoom_ && square_ ? rotated_ : natural_;
  const int width = scaled(size.width, scale());
  const int height = scaled(size.height, scale());
  return {startOffset(width, window_.width, centre_.x), startOffset(height, window_.height, centre_.y), width, height};
}

Point View::pictureAt(Point point) const {
  const Rect current = rect();
  return {(point.x - current.x) / current.width * rotated_.width,
          (point.y - current.y) / current.height * rotated_.height};
}

Size View::storedSize() const { return orientation_.transposed ? Size{rotated_.height, rotated_.width} : rotated_; }

std::optional<Point> View::windowAt(int x, int y) const {
  if (x < 0 || y < 0 || x >= storedSize().width || y >= storedSize().height) return std::nullopt;
  return toWindow({x + 0.5, y + 0.5});
}

Point View::storedAt(Point point) const {
  Point place = pictureAt({point.x + 0.5, point.y + 0.5});
  if (orientation_.transposed) std::swap(place.x, place.y);
  if (orientation_.mirrorX) place.x = storedSize().width - place.x;
  if (orientation_.mirrorY) place.y = storedSize().height - place.y;
  return place;
}

Region View::pixelsBetween(Point a, Point b) const {
  // This is half a pixel of the window, less a little, so that no rounding error takes in a further pixel.
  constexpr double kHalf = 0.5 - 1e-6;
  Point reach{kHalf * rotated_.width / rect().width, kHalf * rotated_.height / rect().height};
  if (orientation_.transposed) std::swap(reach.x, reach.y);
  const int x = static_cast<int>(std::floor(std::min(a.x, b.x) - reach.x));
  const int y = static_cast<int>(std::floor(std::min(a.y, b.y) - reach.y));
  return intersection({x, y, static_cast<int>(std::ceil(std::max(a.x, b.x) + reach.x)) - x,
                       static_cast<int>(std::ceil(std::max(a.y, b.y) + reach.y)) - y},
                      {0, 0, storedSize().width, storedSize().height});
}

Rect View::windowRect(const Region& region) const {
  const auto corner = [&](int x, int y) {
    const Point point = toWindow({static_cast<double>(x), static_cast<double>(y)});
    return std::pair(static_cast<int>(std::lround(point.x)), static_cast<int>(std::lround(point.y)));
  };
  const auto [x1, y1] = corner(region.x, region.y);
  const auto [x2, y2] = corner(region.x + region.width, region.y + region.height);
  return {std::min(x1, x2), std::min(y1, y2), std::abs(x2 - x1), std::abs(y2 - y1)};
}

Point View::toWindow(Point stored) const {
  Point part{stored.x / storedSize().width, stored.y / storedSize().height};
  if (orientation_.mirrorX) part.x = 1 - part.x;
  if (orientation_.mirrorY) part.y = 1 - part.y;
  if (orientation_.transposed) std::swap(part.x, part.y);
  const Rect current = rect();
  return {current.x + part.x * current.width, current.y + part.y * current.height};
}

void View::zoomTo(double zoom, bool square, Point fixed) {
  const Point place = pictureAt(fixed);
  zoom_ = zoom;
  square_ = square;
  const Rect current = rect();
  centre_ = {place.x / rotated_.width + (window_.width / 2.0 - fixed.x) / current.width,
             place.y / rotated_.height + (window_.height / 2.0 - fixed.y) / current.height};
}

void View::oneToOne(Point fixed) { zoomTo(1, true, fixed); }

void View::zoom(int steps, Point fixed) {
  const double current = scale();
  const ptrdiff_t place = steps > 0 ? std::ranges::upper_bound(kZooms, current) - kZooms.begin() + steps - 1
                                    : std::ranges::lower_bound(kZooms, current) - kZooms.begin() + steps;
  const double zoom = kZooms[std::clamp<ptrdiff_t>(place, 0, std::ssize(kZooms) - 1)];
  if ((zoom - current) * steps > 0) zoomTo(zoom, zoom_ && square_, fixed);
}

void View::pan(Point by) {
  const Rect current = rect();
  centre_ = {(window_.width / 2.0 - current.x - by.x) / current.width,
             (window_.height / 2.0 - current.y - by.y) / current.height};
}

}  // namespace rdv::player
