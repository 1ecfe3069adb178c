#include "bench/report/text_table.h"

#include <fmt/core.h>

#include <algorithm>

namespace rdv::bench {

Cells operator+(Cells left, const Cells& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

std::string cell(Figure figure, double scale) {
  if (!figure) return "-";
  const double value = *figure * scale;
  return fmt::format("{:.{}f}", value, value >= 100 ? 0 : value >= 10 ? 1 : value >= 1 ? 2 : 3);
}

void TextTable::add(const Cells& line) {
  widths_.resize(line.size());
  for (size_t i = 0; i < line.size(); ++i) widths_[i] = std::max(widths_[i], line[i].size());
  lines_.push_back(line);
}

std::string TextTable::text() const {
  if (lines_.size() == 1) return "";
  std::string text;
  for (const Cells& line : lines_) {
    for (size_t i = 0; i < line.size(); ++i) {
      text += i < wordColumns_ ? fmt::format("  {:<{}}", line[i], widths_[i])
                               : fmt::format("  {:>{}}", line[i], widths_[i]);
    }
    text += '\n';
  }
  return text + '\n';
}

}  // namespace rdv::bench
