// The list of marks and chapters at the window's right edge. Controls scrolls it and finds the row that was clicked,
// and the window's output draws it.
#pragma once

#include <optional>
#include <vector>

#include "player/draw/view.h"
#include "player/play/annotations.h"

namespace rdv::player {

class Pen;

class BookmarkList {
 public:
  [[nodiscard]] bool isOpen() const { return open_; }
  void setOpen(bool open);
  // Fits the list into the window above the timeline, and scrolls to the current bookmark if that has changed. Call it
  // before the functions below, with the same bookmarks.
  void update(Size window, int density, const std::vector<Bookmark>& bookmarks, Nanoseconds time);

  // A closed list contains nothing.
  [[nodiscard]] bool contains(Point point) const;
  // Returns the index of the bookmark that shows there.
  [[nodiscard]] std::optional<ptrdiff_t> indexAt(Point point) const;
  void scroll(ptrdiff_t rows);
  void draw(Pen& pen, const std::vector<Bookmark>& bookmarks, std::optional<Point> pointer) const;

 private:
  bool open_ = false;
  Rect box_;  // Its first row is the heading.
  int rowHeight_ = 1;
  ptrdiff_t count_ = 0;
  ptrdiff_t first_ = 0;               // the bookmark at the top
  ptrdiff_t shown_ = 0;               // how many bookmarks fit
  std::optional<ptrdiff_t> current_;  // as bookmarkAt gave it at the last update since the list was opened
};

}  // namespace rdv::player
