#include "player/window/input_drawing.h"

namespace rdv::player {
namespace {

constexpr int kKeysFontUnits = 20;

// The left button is yellow, the right one blue, and any other green.
ImU32 colourOf(uint32_t button, int alpha) {
  if (button == 1) return IM_COL32(255, 214, 0, alpha);
  return button == 3 ? IM_COL32(0, 190, 255, alpha) : IM_COL32(60, 220, 100, alpha);
}

}  // namespace

void drawInput(Pen& pen, const InputOverlay& input, const View& view, int bottom) {
  const double unit = pen.unit();
  for (const InputOverlay::Click& click : input.clicks) {
    const std::optional<Point> centre = view.windowAt(click.x, click.y);
    if (!centre) continue;
    const double radius = (14 + 12 * click.fade) * unit;
    const auto alpha = static_cast<int>(255 * (1 - click.fade));
    pen.ring(*centre, radius, 6 * unit, IM_COL32(0, 0, 0, alpha / 2));  // The dark edge shows on a bright picture.
    pen.ring(*centre, radius, 3 * unit, colourOf(click.button, alpha));
  }
  if (input.keys.empty()) return;
  const double padding = 8 * unit;
  const TextImage& keys =
      pen.text(input.keys, pen.window().width - 4 * padding, TextStyle::Overflow::kCutStart, kKeysFontUnits);
  const double x = (pen.window().width - keys.size.width) / 2.0;
  const double y = bottom - 2 * padding - keys.size.height;
  pen.fill(x - padding, y - padding / 2, keys.size.width + 2 * padding, keys.size.height + padding, kBackground);
  pen.put(keys, x, y, kText);
}

}  // namespace rdv::player
