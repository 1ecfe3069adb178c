#include "player/window/timeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "player/window/captions.h"

namespace rdv::player {
namespace {

constexpr Size kThumbnailUnits{224, 126};
constexpr ImU32 kSound = IM_COL32(110, 220, 150, 255);
constexpr ImU32 kSelected = IM_COL32(255, 130, 230, 60);
constexpr ImU32 kStandIn = IM_COL32(110, 110, 110, 255);

std::string stateText(const Transport& transport) {
  std::string text = transport.atEnd() ? "  end" : "";
  if (transport.loops()) text += "  loop";
  return transport.skipsIdle() ? text + "  skips idle" : text;
}

// Returns where a box of that width starts, if its middle is as near to `x` as the window allows.
double leftAround(const Pen& pen, double x, double width) {
  return std::max(0.0, std::min(x - width / 2, pen.window().width - width));
}

// Shows the text above the timeline, and returns the row at which it starts.
double drawTip(Pen& pen, double x, double bottom, const std::string& text) {
  const double unit = pen.unit();
  const TextImage& tip =
      pen.text(text, std::min(pen.window().width - 8 * unit, 640 * unit), TextStyle::Overflow::kWrap);
  const double width = tip.size.width + 8 * unit;
  const double height = std::max(tip.size.height + unit, 19 * unit);
  const double left = leftAround(pen, x, width);
  const double top = std::max(0.0, bottom - 3 * unit - height);
  pen.fill(left, top, width, height, kBackground);
  pen.put(tip, left + 4 * unit, top + (height - tip.size.height) / 2, kText);
  return top;
}

void drawTicks(Pen& pen, const TimelineLayout& layout, const Extent& extent, const std::vector<Bookmark>& bookmarks) {
  const double unit = pen.unit();
  double free = 0;  // Ticks left of this would only cover the one before.
  for (const Bookmark& bookmark : bookmarks) {
    const double x = layout.xAt(bookmark.time, extent);
    if (x < free || bookmark.time > extent.end) continue;
    pen.fill(x - unit, layout.bar.y - 3 * unit, 2 * unit, 13 * unit, kBookmark);
    free = x + unit;
  }
}

void putInRow(Pen& pen, const TextImage& text, double x, const Rect& row, ImU32 colour) {
  pen.put(text, x, row.y + (row.height - text.size.height) / 2.0, colour);
}

}  // namespace

Timeline::Timeline(Playback& playback, const UiState& ui, uint64_t maxMemory, const WakeCallback& wake)
    : playback_(playback), ui_(ui), thumbnailer_(playback.source(), playback.frameTable(), maxMemory, wake) {
  if (playback.audioTrackIndex()) waveform_.emplace(playback.source(), playback.frameTable(), wake);
}

Timeline::Previews Timeline::update(const std::optional<TimelineLayout>& layout) {
  hover_.reset();
  std::optional<Nanoseconds> previewed;
  Size box;
  if (layout && ui_.pointer && (ui_.scrubbing || layout->seeksAt(*ui_.pointer))) {
    const Extent extent = playback_.frameTable().extent();
    const std::vector<Bookmark>& bookmarks = playback_.annotations().bookmarks();
    const Bookmark* near = ui_.scrubbing ? nullptr : layout->bookmarkNear(ui_.pointer->x, extent, bookmarks);
    const Nanoseconds time = near ? near->time : layout->timeAt(ui_.pointer->x, extent);
    hover_ = {time, near ? bookmarkText(bookmarks, time) : timeText(time)};
    if (!ui_.scrubbing) previewed = time;  // During a drag the window itself shows the picture.
    box = {kThumbnailUnits.width * layout->unit, kThumbnailUnits.height * layout->unit};
  }
  const Thumbnailer::Result result = thumbnailer_.ask(previewed, box);
  if (std::exchange(thumbnail_, result).thumbnail != result.thumbnail) texture_ = {};
  if (waveform_) waveform_->ask(layout ? playback_.audioTrackIndex() : std::nullopt);
  return {thumbnail_, waveform_ && layout ? waveform_->revision() : 0};
}

void Timeline::draw(Pen& pen, const TimelineLayout& layout) {
  const int unit = layout.unit;
  const Rect& bar = layout.bar;
  const Extent extent = playback_.frameTable().extent();
  const double played = layout.xAt(playback_.transport().target(), extent);
  pen.fill(layout.strip, kBackground);
  pen.fill(bar, kShade);
  const int lane = waveform_ ? bar.height / 2 : 0;
  drawActivity(pen, {bar.x, bar.y, bar.width, bar.height - lane}, extent, played);
  if (waveform_) drawWaveform(pen, {bar.x, bar.y + bar.height - lane, bar.width, lane}, extent);
  for (const Gap& gap : playback_.frameTable().gapsIn(-1, INT64_MAX))
    pen.fill(layout.xAt(gap.start, extent), bar.y, 2 * unit, bar.height, kAlert);
  drawSelection(pen, layout, extent);
  drawTicks(pen, layout, extent, playback_.annotations().bookmarks());
  pen.fill(played - unit, bar.y - 3 * unit, 2 * unit, bar.height + 6 * unit, kText);

  const std::vector<Button> buttons = layOutButtons(layout, playback_, ui_);
  const Button* hovered = ui_.scrubbing ? nullptr : buttonAt(buttons, ui_.pointer);
  for (const Button& button : buttons) drawButton(pen, button, &button == hovered);
  drawPosition(pen, layout, buttons);
  if (hovered != nullptr) drawTip(pen, hovered->rect.x + hovered->rect.width / 2.0, layout.strip.y, hovered->tip);
  if (!hover_) return;
  const double x = layout.xAt(hover_->time, extent);
  pen.fill(x, bar.y, unit, bar.height, kText);
  drawThumbnail(pen, x, drawTip(pen, x, layout.strip.y, hover_->text) - 4 * unit);
}

void Timeline::drawActivity(Pen& pen, const Rect& lane, const Extent& extent, double played) {
  const int unit = pen.unit();
  // A column spans at least two frames, or a busy stretch would show as a comb.
  const int64_t columns = std::clamp<int64_t>(extent.frames / 2, 1, std::max(lane.width / (2 * unit), 1));
  const std::vector<float> levels = playback_.transport().activity().levels(columns);
  const double step = lane.width / static_cast<double>(levels.size());
  for (size_t i = 0; i < levels.size(); ++i) {
    const double x = lane.x + static_cast<double>(i) * step;
    const double height = unit + static_cast<double>(levels[i]) * (lane.height - unit);
    pen.fill(x, lane.y + lane.height - height, step, height, x < played ? kPlayed : kFaint);
  }
}

void Timeline::drawWaveform(Pen& pen, const Rect& lane, const Extent& extent) {
  if (!waveform_) return;
  const int unit = pen.unit();
  int x = lane.x;
  for (const double peak : waveform_->peaks(extent, lane.width / unit)) {
    // The root keeps quiet speech visible.
    const double reach = std::round(std::sqrt(peak) * (lane.height - 3 * unit) / 2);
    pen.fill(x, lane.y + lane.height / 2.0 - reach, unit, 2 * reach + unit, kSound);
    x += unit;
  }
}

void Timeline::drawSelection(Pen& pen, const TimelineLayout& layout, const Extent& extent) const {
  const EditSelection& selection = ui_.selection;
  if (selection.empty()) return;
  const Rect& values = layout.editValues;
  putInRow(pen, pen.text(selection.text(), values.width, TextStyle::Overflow::kWrap), values.x, values, kSelection);
  if (!selection.hasRange()) return;
  const Rect& bar = layout.bar;
  const double left = layout.xAt(selection.in ? selection.in->time : extent.start, extent);
  const double right = layout.xAt(selection.out ? selection.out->time : extent.end, extent);
  pen.fill(left, bar.y, right - left, bar.height, kSelected);
  if (selection.in) pen.fill(left - layout.unit, bar.y, 2 * layout.unit, bar.height, kSelection);
  if (selection.out) pen.fill(right - layout.unit, bar.y, 2 * layout.unit, bar.height, kSelection);
}

void Timeline::drawPosition(Pen& pen, const TimelineLayout& layout, const std::vector<Button>& buttons) {
  const Rect& row = layout.row;
  const int gap = 10 * layout.unit;
  int x = row.x;
  for (const Button& button : buttons) {
    if (button.rect.y == row.y) x = button.rect.x + button.rect.width + gap;
  }
  const int right = row.x + row.width;
  const TextImage& position =
      pen.text(positionText(playback_) + stateText(playback_.transport()), right - x, TextStyle::Overflow::kCutEnd);
  const TextImage& hint = pen.text(playback_.annotations().bookmarks().empty() ? "? keys" : "b marks    ? keys");
  putInRow(pen, position, x, row, kText);
  if (x + position.size.width + gap + hint.size.width < right)
    putInRow(pen, hint, right - hint.size.width, row, kFaint);
}

void Timeline::drawThumbnail(Pen& pen, double x, double bottom) {
  if (!thumbnail_.thumbnail) return;
  const auto& [size, rgba] = *thumbnail_.thumbnail;
  const int unit = pen.unit();
  const Rect rect{static_cast<int>(leftAround(pen, x, size.width + 2 * unit)) + unit,
                  static_cast<int>(bottom) - size.height, size.width, size.height};
  if (rect.y < 0) return;
  if (!texture_) texture_ = gl::makeTexture({}, size.width, size.height, rgba.data());
  pen.outline(rect, unit, kText);
  pen.image(texture_, rect, thumbnail_.exact ? IM_COL32_WHITE : kStandIn);
}

}  // namespace rdv::player
