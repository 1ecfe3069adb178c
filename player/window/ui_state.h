// The state of the window's user interface, and the layout of its timeline. Controls changes the state, and the
// window's output and Overlay draw it.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include "player/draw/view.h"
#include "player/edit/edit_selection.h"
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
  EditSelection selection;
  int helpPage = 0;  // counted from 1; 0 while the list of keys is hidden
  bool muted = false;
  int volume = 100;  // in per cent

  std::optional<Point> pointer;  // nothing while it is outside the window
  bool scrubbing = false;        // The user is dragging on the timeline.
  bool selecting = false;        // The user is dragging a rectangle.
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
  Rect strip;       // the whole timeline, with all its rows
  Rect bar;         // the part that shows the activity and the waveform
  Rect row;         // the buttons and the time, above the bar
  Rect editRow;     // the buttons of the edits, above that; it shows only with a selection
  Rect editValues;  // the selection's values, beside those buttons or in a narrow window above them
  int unit = 1;

  static TimelineLayout in(Size window, int density, bool withSelection = false) {
    const int margin = 10 * density;
    const int width = std::max(window.width - 2 * margin, 1);
    const int rowHeight = 22 * density;
    const int editButtons = 260 * density;
    const Rect bar{margin, window.height - margin - 38 * density, width, 38 * density};
    const Rect row{margin, bar.y - 27 * density, width, rowHeight};
    const Rect editRow{margin, row.y - 26 * density, width, rowHeight};
    const int valuesHeight = (width < 600 * density ? 2 : 1) * rowHeight;
    const Rect values = width < 860 * density ? Rect{margin, editRow.y - valuesHeight, width, valuesHeight}
                                              : Rect{margin + editButtons, editRow.y, width - editButtons, rowHeight};
    const int top = (withSelection ? values : row).y - 5 * density;
    return {{0, top, window.width, window.height - top}, bar, row, editRow, values, density};
  }

  [[nodiscard]] bool contains(Point point) const { return point.y >= strip.y; }
  // Returns whether a click there seeks.
  [[nodiscard]] bool seeksAt(Point point) const { return point.y >= row.y + row.height; }

  [[nodiscard]] Nanoseconds timeAt(double x, const Extent& extent) const {
    const double part = std::clamp((x - bar.x) / bar.width, 0.0, 1.0);
    return extent.start + std::llround(part * static_cast<double>(extent.end - extent.start));
  }

  [[nodiscard]] double xAt(Nanoseconds time, const Extent& extent) const {
    const auto length = static_cast<double>(std::max<Nanoseconds>(extent.end - extent.start, 1));
    return bar.x + bar.width * std::clamp(static_cast<double>(time - extent.start) / length, 0.0, 1.0);
  }

  // Returns the bookmark whose tick is nearest to `x`, or null if none is within four units.
  [[nodiscard]] const Bookmark* bookmarkNear(double x, const Extent& extent,
                                             const std::vector<Bookmark>& bookmarks) const {
    const auto distance = [&](const Bookmark& bookmark) {
      return bookmark.time > extent.end ? HUGE_VAL : std::abs(xAt(bookmark.time, extent) - x);
    };
    const auto nearest = std::ranges::min_element(bookmarks, {}, distance);
    return nearest != bookmarks.end() && distance(*nearest) <= 4 * unit ? &*nearest : nullptr;
  }
};

}  // namespace rdv::player
