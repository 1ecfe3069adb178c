// The state of the window's user interface, and the layout of its timeline. Controls changes the state, and the
// window's output and Overlay draw it.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include "player/draw/view.h"
#include "player/window/bookmark_list.h"
#include "stream/playback/frame_table.h"

namespace rdv::player {

// Holds what the user has switched on, and what shows over the picture for a while.
struct UiState {
  View view;
  bool statistics = false;
  bool differences = false;
  bool showsInput = false;  // The recorded clicks and keys are drawn.
  BookmarkList bookmarkList;
  int helpPage = 0;  // counted from 1; 0 while the list of keys is hidden
  bool muted = false;
  int volume = 100;  // in per cent

  std::optional<Point> pointer;  // nothing while it is outside the window
  bool scrubbing = false;        // The user is dragging on the timeline.
  TimePoint timelineUntil;
  std::string message;
  TimePoint messageUntil;

  void showMessage(std::string text, TimePoint now, std::chrono::milliseconds time = std::chrono::milliseconds(1200)) {
    message = std::move(text);
    messageUntil = now + time;
  }
};

// Tells where the timeline lies, at the bottom of the window, and maps between its x and the recording's time.
struct TimelineLayout {
  Rect strip;  // the whole timeline, including its line of text
  Rect bar;    // the part that shows the activity
  int reach;   // The pointer is on a tick if it is at most this far from it.

  static TimelineLayout in(Size window, int density) {
    const int margin = 10 * density;
    const int height = 62 * density;
    const int bar = 28 * density;
    return {{0, window.height - height, window.width, height},
            {margin, window.height - margin - bar, std::max(window.width - 2 * margin, 1), bar},
            4 * density};
  }

  [[nodiscard]] bool contains(Point point) const { return point.y >= strip.y; }

  [[nodiscard]] Nanoseconds timeAt(double x, const Extent& extent) const {
    const double part = std::clamp((x - bar.x) / bar.width, 0.0, 1.0);
    return extent.start + std::llround(part * static_cast<double>(extent.end - extent.start));
  }

  [[nodiscard]] double xAt(Nanoseconds time, const Extent& extent) const {
    const auto length = static_cast<double>(std::max<Nanoseconds>(extent.end - extent.start, 1));
    return bar.x + bar.width * std::clamp(static_cast<double>(time - extent.start) / length, 0.0, 1.0);
  }

  // Returns the bookmark whose tick is nearest to `x`, or null if none is within reach.
  [[nodiscard]] const Bookmark* bookmarkNear(double x, const Extent& extent,
                                             const std::vector<Bookmark>& bookmarks) const {
    const auto distance = [&](const Bookmark& bookmark) {
      return bookmark.time > extent.end ? HUGE_VAL : std::abs(xAt(bookmark.time, extent) - x);
    };
    const auto nearest = std::ranges::min_element(bookmarks, {}, distance);
    return nearest != bookmarks.end() && distance(*nearest) <= reach ? &*nearest : nullptr;
  }
};

}  // namespace rdv::player
