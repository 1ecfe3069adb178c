#include "player/window/overlay.h"

#include <algorithm>

namespace rdv::player {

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
