#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "player/draw/view.h"
#include "player/play/frame_table.h"

namespace rdv::player {

// What the user has switched on, and what shows over the picture for a while.
struct Panel {
  View view;
  bool statistics = false;
  bool differences = false;
  int helpPage = 0;  // from 1, while the keys are listed
  bool muted = false;
  int volume = 100;  // per cent

  std::optional<Point> pointer;
  bool scrubbing = false;
  Moment timelineUntil;
  std::string message;
  Moment messageUntil;

  void say(std::string text, Moment now, std::chrono::milliseconds time = std::chrono::milliseconds(1200)) {
    message = std::move(text);
    messageUntil = now + time;
  }
};

// Where the timeline lies, at the bottom of the window.
struct TimelineShape {
  Rect strip;  // with its line of text
  Rect bar;

  static TimelineShape in(Size window, int density) {
    const int margin = 10 * density;
    const int height = 62 * density;
    const int bar = 28 * density;
    return {{0, window.height - height, window.width, height},
            {margin, window.height - margin - bar, std::max(window.width - 2 * margin, 1), bar}};
  }

  [[nodiscard]] bool holds(Point point) const { return point.y >= strip.y; }

  [[nodiscard]] Nanoseconds timeAt(double x, const Extent& extent) const {
    const double part = std::clamp((x - bar.x) / bar.width, 0.0, 1.0);
    return extent.start + std::llround(part * static_cast<double>(extent.end - extent.start));
  }

  [[nodiscard]] double placeOf(Nanoseconds time, const Extent& extent) const {
    const auto length = static_cast<double>(std::max<Nanoseconds>(extent.end - extent.start, 1));
    return bar.x + bar.width * std::clamp(static_cast<double>(time - extent.start) / length, 0.0, 1.0);
  }
};

}  // namespace rdv::player
