#include "player/window/buttons.h"

#include <fmt/core.h>

#include <algorithm>

namespace rdv::player {
namespace {

using enum Button::Icon;
// The buttons of a group touch, and show together or not at all. Until it is placed, each has only a width in units.
using Group = std::vector<Button>;

constexpr int kGap = 6;
constexpr int kRoomForTime = 220;

Button textButton(int width, char character, std::string tip, std::string label, bool enabled = true) {
  return {{.width = width}, character, std::move(tip), std::move(label), kNone, enabled};
}

// The most needed come first.
std::vector<Group> transportGroups(Playback& playback, const UiState& ui) {
  const Transport& transport = playback.transport();
  const bool resting = transport.paused() || transport.atEnd();
  std::vector<Group> groups{
      {{{.width = 30}, ' ', resting ? "Play (Space)" : "Pause (Space)", "", resting ? kPlay : kPause}},
      {textButton(20, '[', "Slower ([)", "−"),
       textButton(52, '\b', "Normal speed (Backspace)", fmt::format("{:.3g}×", transport.clock().speed())),
       textButton(20, ']', "Faster (])", "+")}};
  if (playback.audioTrack() != nullptr) {
    groups.push_back({textButton(20, '/', "Quieter (/)", "−"),
                      {{.width = 30}, 'm', ui.muted ? "Unmute (m)" : "Mute (m)", "", ui.muted ? kMuted : kSound},
                      textButton(20, '*', "Louder (*)", "+")});
  }
  groups.push_back(
      {textButton(30, 'I', "Select from this frame (I). Drag with the right button for a rectangle.", "In"),
       textButton(36, 'O', "Select up to and including this frame (O)", "Out")});
  if (!playback.subtitles().empty()) groups.push_back({textButton(44, 'j', "Next subtitles, or none (j)", "Subs")});
  return groups;
}

Group editGroup(const EditSelection& selection) {
  using enum EditKind;
  return {textButton(50, 'x', "Copy the command that removes this stretch (x)", "Cut", selection.allows(kCut)),
          textButton(50, 'y', "Copy the command that keeps only this stretch (y)", "Keep", selection.allows(kKeep)),
          textButton(50, 'c', "Copy the command that keeps only the rectangle (c)", "Crop", selection.allows(kCrop)),
          textButton(50, 'h', "Copy the command that hides the rectangle (h)", "Mask", selection.allows(kMask)),
          textButton(50, 'u', "Clear the points and the rectangle (u)", "Clear")};
}

void drawIcon(Pen& pen, Button::Icon icon, Point middle) {
  const double unit = pen.unit();
  const auto at = [&](double x, double y) { return Point{middle.x + x * unit, middle.y + y * unit}; };
  const auto bar = [&](double x, double width, double height) {
    pen.fill(at(x, 0).x, at(0, -height / 2).y, width * unit, height * unit, kText);
  };
  if (icon == kPlay) return pen.triangle(at(-4, -6), at(6, 0), at(-4, 6), kText);
  if (icon == kPause) {
    bar(-5, 4, 12);
    return bar(1, 4, 12);
  }
  bar(-8, 5, 6);
  pen.triangle(at(-7, 0), at(1, -7), at(1, 7), kText);
  if (icon == kMuted) return pen.line(at(-9, 7), at(7, -7), 2 * unit, kAlert);
  bar(3, 2, 6);
  bar(7, 2, 10);
}

}  // namespace

std::vector<Button> layOutButtons(const TimelineLayout& layout, Playback& playback, const UiState& ui) {
  std::vector<Button> buttons;
  const int unit = layout.unit;
  const auto place = [&](Group group, int x, const Rect& row) {
    for (Button& button : group) {
      button.rect = {x, row.y, (button.rect.width - 1) * unit, row.height};
      x += button.rect.width + unit;
      buttons.push_back(std::move(button));
    }
    return x + kGap * unit;
  };
  int x = layout.row.x;
  for (Group& group : transportGroups(playback, ui)) {
    int width = kRoomForTime;
    for (const Button& button : group) width += button.rect.width;
    if (buttons.empty() || x + width * unit <= layout.row.x + layout.row.width)
      x = place(std::move(group), x, layout.row);
  }
  if (!ui.selection.empty()) place(editGroup(ui.selection), layout.editRow.x, layout.editRow);
  return buttons;
}

const Button* buttonAt(const std::vector<Button>& buttons, std::optional<Point> point) {
  const auto found =
      std::ranges::find_if(buttons, [&](const Button& button) { return point && button.rect.contains(*point); });
  return found == buttons.end() ? nullptr : &*found;
}

void drawButton(Pen& pen, const Button& button, bool hovered) {
  constexpr ImU32 kHovered = IM_COL32(255, 255, 255, 70);
  constexpr ImU32 kDisabled = IM_COL32(255, 255, 255, 80);
  const Rect& rect = button.rect;
  const Point middle{rect.x + rect.width / 2.0, rect.y + rect.height / 2.0};
  pen.fill(rect, hovered && button.enabled ? kHovered : kShade);
  if (button.icon != kNone) return drawIcon(pen, button.icon, middle);
  const TextImage& label = pen.text(button.label);
  pen.put(label, middle.x - label.size.width / 2.0, middle.y - label.size.height / 2.0,
          button.enabled ? kText : kDisabled);
}

}  // namespace rdv::player
