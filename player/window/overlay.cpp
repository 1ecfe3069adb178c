#include "player/window/overlay.h"

#include <fmt/core.h>

#include <algorithm>

namespace rdv::player {
namespace {

constexpr ImU32 kShade = IM_COL32(16, 18, 22, 225);
constexpr ImU32 kGroove = IM_COL32(255, 255, 255, 28);
constexpr ImU32 kText = IM_COL32(240, 240, 240, 255);
constexpr ImU32 kFaint = IM_COL32(150, 156, 166, 255);
constexpr ImU32 kPlayed = IM_COL32(86, 168, 255, 255);
constexpr ImU32 kHarm = IM_COL32(255, 72, 72, 255);

double widthOf(const std::string& text) { return ImGui::CalcTextSize(text.c_str()).x; }

double namesWidth(const Rows& rows) {
  double width = 0;
  for (const auto& [name, value] : rows) width = std::max(width, name.empty() ? 0 : widthOf(name + "  "));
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

void Overlay::write(double x, double y, const std::string& text, ImU32 colour) {
  list_.AddText(at(x, y), colour, text.c_str());
}

void Overlay::activity(const Rect& bar, const std::vector<float>& levels, double played) {
  const double step = bar.width / static_cast<double>(levels.size());
  for (size_t i = 0; i < levels.size(); ++i) {
    const double x = bar.x + static_cast<double>(i) * step;
    const double height = unit() + levels[i] * (bar.height - unit());
    fill(x, bar.y + bar.height - height, step, height, x < played ? kPlayed : kFaint);
  }
}

void Overlay::timeline(Playback& playback, const Panel& panel) {
  Transport& transport = playback.transport();
  const Extent extent = playback.frameTable().extent();
  const TimelineShape shape = TimelineShape::in(window_, ink_.density());
  const auto& [strip, bar] = shape;
  const double played = shape.placeOf(transport.target(), extent);
  fill(strip.x, strip.y, strip.width, strip.height, kShade);
  fill(bar.x, bar.y, bar.width, bar.height, kGroove);
  // A column is no narrower than a frame, or a busy stretch would show as a comb.
  const int64_t columns = std::clamp<int64_t>(extent.frames / 2, 1, std::max(bar.width / (2 * ink_.density()), 1));
  activity(bar, transport.activity().levels(columns), played);
  for (const Gap& gap : playback.frameTable().gapsIn(-1, INT64_MAX)) {
    fill(shape.placeOf(gap.start, extent), bar.y, 2 * unit(), bar.height, kHarm);
  }
  fill(played - unit(), bar.y - 3 * unit(), 2 * unit(), bar.height + 6 * unit(), kText);

  const double line = strip.y + 5 * unit();
  const std::string position = positionText(playback) + stateText(transport);
  write(bar.x, line, position, kText);
  if (const std::string hint = "? keys"; widthOf(position + "  " + hint) < bar.width) {
    write(bar.x + bar.width - widthOf(hint), line, hint, kFaint);
  }
  if (!panel.pointer || !(panel.scrubbing || shape.holds(*panel.pointer))) return;
  const Nanoseconds time = shape.timeAt(panel.pointer->x, extent);
  const double width = widthOf(timeText(time)) + 8 * unit();
  const double x = std::max(0.0, std::min(shape.placeOf(time, extent) - width / 2, window_.width - width));
  fill(shape.placeOf(time, extent), bar.y, unit(), bar.height, kText);
  fill(x, strip.y - 22 * unit(), width, 19 * unit(), kShade);
  write(x + 4 * unit(), strip.y - 19 * unit(), timeText(time), kText);
}

float Overlay::wrapWidth(double names) const {
  return static_cast<float>(std::max(window_.width - 3 * margin() - names - unit(), margin()));
}

ImVec2 Overlay::sizeOf(const std::string& value, double names) const {
  const ImVec2 size = ImGui::CalcTextSize(value.c_str(), nullptr, false, wrapWidth(names));
  return at(size.x, size.y + 2 * unit());
}

void Overlay::box(const Rows& rows) {
  const double names = namesWidth(rows);
  double values = 0;
  double y = bottom_ + margin();
  bottom_ = y + margin();
  for (const auto& [name, value] : rows) {
    const ImVec2 size = sizeOf(value, names);
    values = std::max<double>(values, size.x);
    bottom_ += size.y;
  }
  fill(margin(), y, names + values + 2 * margin(), bottom_ - y, kShade);
  y += margin() / 2 + unit();
  for (const auto& [name, value] : rows) {
    write(2 * margin(), y, name, kFaint);
    list_.AddText(nullptr, 0, at(2 * margin() + names, y), kText, value.c_str(), nullptr, wrapWidth(names));
    y += sizeOf(value, names).y;
  }
}

bool Overlay::page(const Rows& rows, int number, const Rows::value_type& more) {
  const double names = namesWidth(rows);
  std::vector<Rows> pages;
  double room = 0;
  for (const auto& row : rows) {
    const double height = sizeOf(row.second, names).y;
    if (height + (&row == &rows.back() ? 0 : sizeOf(more.second, names).y) > room) {
      if (!pages.empty()) pages.back().push_back(more);
      pages.emplace_back();
      room = window_.height - bottom_ - 2 * margin() - unit();
    }
    pages.back().push_back(row);
    room -= height;
  }
  if (number > std::ssize(pages)) return false;
  box(pages[number - 1]);
  return true;
}

}  // namespace rdv::player
