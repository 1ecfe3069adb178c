#include "player/window/overlay.h"

#include <fmt/core.h>

#include <algorithm>

namespace rdv::player {
namespace {

constexpr ImU32 kDamageMark = IM_COL32(255, 72, 72, 255);

std::string stateText(const Transport& transport) {
  std::string text = transport.atEnd() ? "  end" : transport.paused() ? "  paused" : "";
  if (transport.clock().speed() != 1) text += fmt::format("  {:.3g}x", transport.clock().speed());
  if (transport.loops()) text += "  loop";
  return transport.skipsIdle() ? text + "  skips idle" : text;
}

}  // namespace

void Overlay::addActivityBars(const Rect& bar, const std::vector<float>& levels, double played) {
  const double step = bar.width / static_cast<double>(levels.size());
  for (size_t i = 0; i < levels.size(); ++i) {
    const double x = bar.x + static_cast<double>(i) * step;
    const double height = unit() + levels[i] * (bar.height - unit());
    pen_.fill(x, bar.y + bar.height - height, step, height, x < played ? kPlayed : kFaint);
  }
}

void Overlay::addTicks(const TimelineLayout& layout, const Extent& extent, const std::vector<Bookmark>& bookmarks) {
  double free = 0;  // Ticks left of this would only cover the one before.
  for (const Bookmark& bookmark : bookmarks) {
    const double x = layout.xAt(bookmark.time, extent);
    if (x < free || bookmark.time > extent.end) continue;
    pen_.fill(x - unit(), layout.bar.y - 3 * unit(), 2 * unit(), 13 * unit(), kBookmark);
    free = x + unit();
  }
}

void Overlay::addTip(const TimelineLayout& layout, double x, const std::string& text) {
  const int window = pen_.window().width;
  const TextImage& tip = pen_.text(text, std::min(window - margin(), 640 * unit()), TextStyle::Overflow::kWrap);
  const double width = tip.size.width + margin();
  const double height = std::max(tip.size.height + unit(), 19 * unit());
  const double left = std::max(0.0, std::min(x - width / 2, window - width));
  const double top = std::max(0.0, layout.strip.y - 3 * unit() - height);
  pen_.fill(x, layout.bar.y, unit(), layout.bar.height, kText);
  pen_.fill(left, top, width, height, kBackground);
  pen_.put(tip, left + margin() / 2, top + (height - tip.size.height) / 2, kText);
}

void Overlay::addTimeline(Playback& playback, const UiState& ui) {
  Transport& transport = playback.transport();
  const Extent extent = playback.frameTable().extent();
  const std::vector<Bookmark>& bookmarks = playback.annotations().bookmarks();
  const TimelineLayout layout = TimelineLayout::in(pen_.window(), pen_.unit());
  const auto& [strip, bar, reach] = layout;
  const double played = layout.xAt(transport.target(), extent);
  pen_.fill(strip.x, strip.y, strip.width, strip.height, kBackground);
  pen_.fill(bar.x, bar.y, bar.width, bar.height, kShade);
  // A column spans at least two frames, or a busy stretch would show as a comb.
  const int64_t columns = std::clamp<int64_t>(extent.frames / 2, 1, std::max(bar.width / (2 * pen_.unit()), 1));
  addActivityBars(bar, transport.activity().levels(columns), played);
  for (const Gap& gap : playback.frameTable().gapsIn(-1, INT64_MAX)) {
    pen_.fill(layout.xAt(gap.start, extent), bar.y, 2 * unit(), bar.height, kDamageMark);
  }
  addTicks(layout, extent, bookmarks);
  pen_.fill(played - unit(), bar.y - 3 * unit(), 2 * unit(), bar.height + 6 * unit(), kText);

  const double line = strip.y + 3 * unit();
  const TextImage& position = pen_.text(positionText(playback) + stateText(transport));
  const TextImage& hint = pen_.text(bookmarks.empty() ? "? keys" : "b marks    ? keys");
  pen_.put(position, bar.x, line, kText);
  if (position.size.width + margin() + hint.size.width < bar.width)
    pen_.put(hint, bar.x + bar.width - hint.size.width, line, kFaint);

  if (!ui.pointer || !(ui.scrubbing || layout.contains(*ui.pointer))) return;
  const Bookmark* near = ui.scrubbing ? nullptr : layout.bookmarkNear(ui.pointer->x, extent, bookmarks);
  const Nanoseconds time = near ? near->time : layout.timeAt(ui.pointer->x, extent);
  addTip(layout, layout.xAt(time, extent), near ? bookmarkText(bookmarks, time) : timeText(time));
}

double Overlay::nameColumnWidth(const Rows& rows) {
  double width = 0;
  for (const auto& [name, value] : rows)
    width = std::max(width, name.empty() ? 0 : pen_.text(name).size.width + 12 * unit());
  return width;
}

const TextImage& Overlay::valueText(const std::string& value, double nameWidth) {
  return pen_.text(value, std::max(pen_.window().width - 3 * margin() - nameWidth - unit(), margin()),
                   TextStyle::Overflow::kWrap);
}

void Overlay::addBox(const Rows& rows) {
  const double nameWidth = nameColumnWidth(rows);
  int valueWidth = 0;
  double y = bottom_ + margin();
  bottom_ = y + margin();
  for (const auto& [name, value] : rows) {
    const Size size = valueText(value, nameWidth).size;
    valueWidth = std::max(valueWidth, size.width);
    bottom_ += size.height;
  }
  pen_.fill(margin(), y, nameWidth + valueWidth + 2 * margin(), bottom_ - y, kBackground);
  y += margin() / 2;
  for (const auto& [name, value] : rows) {
    const TextImage& text = valueText(value, nameWidth);
    pen_.put(pen_.text(name), 2 * margin(), y, kFaint);
    pen_.put(text, 2 * margin() + nameWidth, y, kText);
    y += text.size.height;
  }
}

bool Overlay::addPage(const Rows& rows, int number, const Rows::value_type& more) {
  const double nameWidth = nameColumnWidth(rows);
  std::vector<Rows> pages;
  double room = 0;
  for (const auto& row : rows) {
    const double height = valueText(row.second, nameWidth).size.height;
    if (height + (&row == &rows.back() ? 0 : valueText(more.second, nameWidth).size.height) > room) {
      if (!pages.empty()) pages.back().push_back(more);
      pages.emplace_back();
      room = pen_.window().height - bottom_ - 2 * margin() - unit();
    }
    pages.back().push_back(row);
    room -= height;
  }
  if (number > std::ssize(pages)) return false;
  addBox(pages[number - 1]);
  return true;
}

}  // namespace rdv::player
