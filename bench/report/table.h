#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace rdv::bench {

using Cells = std::vector<std::string>;
using Figure = std::optional<double>;

Cells operator+(Cells left, const Cells& right);

// With three digits or more, or a dash.
std::string cell(Figure figure, double scale = 1);

// Text in columns. The first `wordColumns` are aligned left, and the others right.
class Table {
 public:
  Table(size_t wordColumns, const Cells& heads) : wordColumns_(wordColumns) { add(heads); }

  void add(const Cells& line);
  // Followed by a blank line; empty without rows.
  [[nodiscard]] std::string text() const;

 private:
  size_t wordColumns_;
  std::vector<Cells> lines_;
  std::vector<size_t> widths_;
};

}  // namespace rdv::bench
