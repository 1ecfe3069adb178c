#include "player/window/picture_labels.h"

#include <algorithm>

#include "core/picture/region_text.h"
#include "core/strings.h"

namespace rdv::player {

void drawRegion(Pen& pen, const Region& region, const View& view) {
  const int unit = pen.unit();
  const Rect rect = view.windowRect(region);
  pen.outline(rect, 2 * unit, IM_COL32_BLACK);
  pen.outline(rect, unit, kSelection);
  const TextImage& label = pen.text(regionText(region));
  const Size size{label.size.width + 8 * unit, label.size.height + 2 * unit};
  const int above = rect.y - 4 * unit - size.height;
  const int x = std::max(std::min(rect.x, pen.window().width - size.width), 0);
  const int y =
      std::max(std::min(above >= 0 ? above : rect.y + rect.height + 4 * unit, pen.window().height - size.height), 0);
  pen.fill(x, y, size.width, size.height, kBackground);
  pen.put(label, x + 4 * unit, y + unit, kSelection);
}

int drawSubtitles(Pen& pen, const std::string& text, int bottom) {
  constexpr int kLinesPerWindow = 26;
  if (text.empty()) return bottom;
  const int padding = 6 * pen.unit();
  const int fontUnits = std::max(pen.window().height / pen.unit() / kLinesPerWindow, Pen::kFontUnits);
  std::vector<std::string_view> lines = splitAt(text, '\n');
  int y = bottom - 2 * padding;
  for (; !lines.empty() && y > 0; lines.pop_back()) {
    if (lines.back().empty()) continue;
    std::string words(lines.back());
    std::ranges::replace(words, '\t', ' ');
    const TextImage& line = pen.text(words, pen.window().width - 4 * padding, TextStyle::Overflow::kWrap, fontUnits);
    const int x = (pen.window().width - line.size.width) / 2;
    y -= line.size.height;
    pen.fill(x - padding, y, line.size.width + 2 * padding, line.size.height, kBackground);
    pen.put(line, x, y, kText);
  }
  return y;
}

void drawLiveSign(Pen& pen, const std::string& text, bool live) {
  const double unit = pen.unit();
  const TextImage& label = pen.text(text, pen.window().width - 46 * unit, TextStyle::Overflow::kWrap);
  const double width = label.size.width + 30 * unit;
  const double height = label.size.height + 8 * unit;
  const double x = pen.window().width - width - 8 * unit;
  pen.fill(x, 8 * unit, width, height, kBackground);
  pen.ring({x + 12 * unit, 8 * unit + height / 2}, 3 * unit, 5 * unit, live ? kAlert : kFaint);
  pen.put(label, x + 22 * unit, 12 * unit, kText);
}

}  // namespace rdv::player
