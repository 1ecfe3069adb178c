#include "player/window/overlay.h"

#include <fmt/core.h>

#include <algorithm>

namespace rdv::player {
namespace {

constexpr ImU32 kBackground = IM_COL32(16, 18, 22, 225);
constexpr ImU32 kBarBackground = IM_COL32(255, 255, 255, 28);
constexpr ImU32 kText = IM_COL32(240, 240, 240, 255);
constexpr ImU32 kFaint = IM_COL32(150, 156, 166, 255);
constexpr ImU32 kPlayed = IM_COL32(86, 168, 255, 255);
constexpr ImU32 kDamageMark = IM_COL32(255, 72, 72, 255);

double textWidth(const std::string& text) { return ImGui::CalcTextSize(text.c_str()).x; }

double nameColumnWidth(const Rows& rows) {
  double width = 0;
  for (const auto& [name, value] : rows) width = std::max(width, name.empty() ? 0 : textWidth(name + "  "));
  return width;
}

ImVec2 at(double x, double y) { return {static_cast<float>(std::floor(x)), static_cast<float>(std::floor(y))}; }

std::string stateText(const Transport& transport) {
  std::string text = transport.atEnd() ? "  end" : transport.paused() ? "  paused" : "";
  if (transport.clock().speed() != 1) text += fmt::format("  {:.3g}x", transport.clock().speed());
  if (transport.loops()) text += "  loop";
  return transport.skipsIdle() ? text + "  skips idle" : text;
}

}  // namespace

void Overlay::fill(double x, double y, double width, double height, ImU32 colour) {
  list_.AddRectFilled(at(x, y), at(x + width, y + height), colour);
}

void Overlay::addText(double x, double y, const std::string& text, ImU32 colour) {
  list_.AddText(at(x, y), colour, text.c_str());
}

void Overlay::addActivityBars(const Rect& bar, const std::vector<float>& levels, double played) {
  const double step = bar.width / static_cast<double>(levels.size());
  for (size_t i = 0; i < levels.size(); ++i) {
    const double x = bar.x + static_cast<double>(i) * step;
    const double height = unit() + levels[i] * (bar.height - unit());
    fill(x, bar.y + bar.height - height, step, height, x < played ? kPlayed : kFaint);
  }
}

void Overlay::addTimeline(Playback& playback, const UiState& ui) {
  Transport& transport = playback.transport();
  const Extent extent = playback.frameTable().extent();
  const TimelineLayout layout = TimelineLayout::in(window_, renderer_.density());
  const auto& [strip, bar] = layout;
  const double played = layout.xAt(transport.target(), extent);
  fill(strip.x, strip.y, strip.width, strip.height, kBackground);
  fill(bar.x, bar.y, bar.width, bar.height, kBarBackground);
  // A column spans at least two frames, or a busy stretch would show as a comb.
  const int64_t columns = std::clamp<int64_t>(extent.frames / 2, 1, std::max(bar.width / (2 * renderer_.density()), 1));
  addActivityBars(bar, transport.activity().levels(columns), played);
  for (const Gap& gap : playback.frameTable().gapsIn(-1, INT64_MAX)) {
    fill(layout.xAt(gap.start, extent), bar.y, 2 * unit(), bar.height, kDamageMark);
  }
  fill(played - unit(), bar.y - 3 * unit(), 2 * unit(), bar.height + 6 * unit(), kText);

  const double line = strip.y + 5 * unit();
  const std::string position = positionText(playback) + stateText(transport);
  addText(bar.x, line, position, kText);
  if (const std::string hint = "? keys"; textWidth(position + "  " + hint) < bar.width) {
    addText(bar.x + bar.width - textWidth(hint), line, hint, kFaint);
  }
  // The rest marks the time under the pointer.
  if (!ui.pointer || !(ui.scrubbing || layout.contains(*ui.pointer))) return;
  const Nanoseconds time = layout.timeAt(ui.pointer->x, extent);
  const double width = textWidth(timeText(time)) + 8 * unit();
  const double x = std::max(0.0, std::min(layout.xAt(time, extent) - width / 2, window_.width - width));
  fill(layout.xAt(time, extent), bar.y, unit(), bar.height, kText);
  fill(x, strip.y - 22 * unit(), width, 19 * unit(), kBackground);
  addText(x + 4 * unit(), strip.y - 19 * unit(), timeText(time), kText);
}

float Overlay::wrapWidth(double nameWidth) const {
  return static_cast<float>(std::max(window_.width - 3 * margin() - nameWidth - unit(), margin()));
}

ImVec2 Overlay::valueSize(const std::string& value, double nameWidth) const {
  const ImVec2 size = ImGui::CalcTextSize(value.c_str(), nullptr, false, wrapWidth(nameWidth));
  return at(size.x, size.y + 2 * unit());
}

void Overlay::addBox(const Rows& rows) {
  const double nameWidth = nameColumnWidth(rows);
  double valueWidth = 0;
  double y = bottom_ + margin();
  bottom_ = y + margin();
  for (const auto& [name, value] : rows) {
    const ImVec2 size = valueSize(value, nameWidth);
    valueWidth = std::max<double>(valueWidth, size.x);
    bottom_ += size.y;
  }
  fill(margin(), y, nameWidth + valueWidth + 2 * margin(), bottom_ - y, kBackground);
  y += margin() / 2 + unit();
  for (const auto& [name, value] : rows) {
    addText(2 * margin(), y, name, kFaint);
    list_.AddText(nullptr, 0, at(2 * margin() + nameWidth, y), kText, value.c_str(), nullptr, wrapWidth(nameWidth));
    y += valueSize(value, nameWidth).y;
  }
}

bool Overlay::addPage(const Rows& rows, int number, const Rows::value_type& more) {
  const double nameWidth = nameColumnWidth(rows);
  std::vector<Rows> pages;
  double room = 0;
  for (const auto& row : rows) {
    const double height = valueSize(row.second, nameWidth).y;
    if (height + (&row == &rows.back() ? 0 : valueSize(more.second, nameWidth).y) > room) {
      if (!pages.empty()) pages.back().push_back(more);
      pages.emplace_back();
      room = window_.height - bottom_ - 2 * margin() - unit();
    }
    pages.back().push_back(row);
    room -= height;
  }
  if (number > std::ssize(pages)) return false;
  addBox(pages[number - 1]);
  return true;
}

}  // namespace rdv::player
