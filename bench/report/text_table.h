#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

// Lays text out in aligned columns, for bench/report/tables.cpp.
namespace rdv::bench {

using Cells = std::vector<std::string>;
using Figure = std::optional<double>;  // empty if it was not measured

// Returns the cells of `left` followed by those of `right`.
Cells operator+(Cells left, const Cells& right);

// Formats `figure * scale` with three digits or more, or as a dash if there is no figure.
std::string cell(Figure figure, double scale = 1);

// The first `wordColumns` columns are aligned left, and the others right.
class TextTable {
 public:
  TextTable(size_t wordColumns, const Cells& headings) : wordColumns_(wordColumns) { add(headings); }

  void add(const Cells& line);
  // Returns the table and a blank line, or an empty string if it has no rows.
  [[nodiscard]] std::string text() const;

 private:
  size_t wordColumns_;
  std::vector<Cells> lines_;
  std::vector<size_t> widths_;
};

}  // namespace rdv::bench
