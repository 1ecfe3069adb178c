#include "player/window/bookmark_list.h"

#include <fmt/core.h>

#include <algorithm>

#include "player/window/captions.h"
#include "player/window/pen.h"

namespace rdv::player {
namespace {

// These are in units of the layout.
constexpr int kWidth = 380;
constexpr int kRowHeight = 22;
constexpr int kMargin = 8;

constexpr ImU32 kCurrentRow = IM_COL32(86, 168, 255, 70);

}  // namespace

void BookmarkList::setOpen(bool open) {
  open_ = open;
  current_.reset();
}

void BookmarkList::update(Size window, int density, const std::vector<Bookmark>& bookmarks, Nanoseconds time) {
  const int margin = kMargin * density;
  const int width = std::min(kWidth * density, window.width - 2 * margin);
  const int room = TimelineLayout::in(window, density).strip.y - 2 * margin;
  rowHeight_ = kRowHeight * density;
  count_ = std::ssize(bookmarks);
  shown_ = std::min<ptrdiff_t>(count_, std::max(room / rowHeight_ - 1, 1));
  box_ = {window.width - margin - width, margin, width, static_cast<int>(shown_ + 1) * rowHeight_};
  const ptrdiff_t current = bookmarkAt(bookmarks, time);
  const bool hidden = current < first_ || current >= first_ + shown_;
  if (std::exchange(current_, current) != current && hidden) first_ = current - shown_ / 2;
  scroll(0);
}

bool BookmarkList::contains(Point point) const { return open_ && box_.contains(point); }

std::optional<ptrdiff_t> BookmarkList::indexAt(Point point) const {
  if (!contains(point) || point.y < box_.y + rowHeight_) return std::nullopt;
  return first_ + static_cast<int>(point.y - box_.y) / rowHeight_ - 1;
}

void BookmarkList::scroll(ptrdiff_t rows) { first_ = std::clamp<ptrdiff_t>(first_ + rows, 0, count_ - shown_); }

void BookmarkList::draw(Pen& pen, const std::vector<Bookmark>& bookmarks, std::optional<Point> pointer) const {
  const int margin = kMargin * pen.unit();
  const int right = box_.x + box_.width;
  int y = box_.y;
  const auto putInRow = [&](const TextImage& text, int x, ImU32 colour) {
    pen.put(text, x, y + (rowHeight_ - text.size.height) / 2.0, colour);
  };
  pen.fill(box_.x, box_.y, box_.width, box_.height, kBackground);
  putInRow(pen.text(count_ == 0 ? "No marks" : fmt::format("Marks ({})", count_)), box_.x + margin, kFaint);
  if (count_ == 0) return;

  const int timesEnd = box_.x + margin + pen.text(timeText(bookmarks.back().time)).size.width;
  for (ptrdiff_t i = first_; i < first_ + shown_; ++i) {
    y += rowHeight_;
    if (i == current_) pen.fill(box_.x, y, box_.width, rowHeight_, kCurrentRow);
    if (pointer && indexAt(*pointer) == i) pen.fill(box_.x, y, box_.width, rowHeight_, kShade);
    const TextImage& time = pen.text(timeText(bookmarks[i].time));
    putInRow(time, timesEnd - time.size.width, bookmarks[i].frame ? kBookmark : kFaint);
    putInRow(pen.text(bookmarks[i].text, right - timesEnd - 2 * margin, TextStyle::Overflow::kCutEnd),
             timesEnd + margin, kText);
  }
  if (shown_ == count_) return;

  // A scroll bar tells which part of the list shows.
  const double track = box_.height - rowHeight_;
  const double thumb = std::max<double>(track * static_cast<double>(shown_) / static_cast<double>(count_), margin);
  const double part = static_cast<double>(first_) / static_cast<double>(count_ - shown_);
  pen.fill(right - 3 * pen.unit(), box_.y + rowHeight_ + part * (track - thumb), 3 * pen.unit(), thumb, kFaint);
}

}  // namespace rdv::player
