#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/picture/picture.h"
#include "core/picture/region.h"

// Defines which bits of a picture the comparison looks at. Every step that needs pixels reads them through this grid.
namespace rdv::diff {

// The words of one square, plane after plane and row after row.
using SquareWords = std::vector<uint32_t>;

// Cuts the pictures of one format into the squares of a ChangeMap, which are numbered row after row.
class SquareGrid {
 public:
  SquareGrid(PictureFormat format, std::vector<Region> ignored);

  [[nodiscard]] const PictureFormat& format() const { return format_; }
  [[nodiscard]] size_t size() const { return size_; }
  // Returns the squares that hold these regions, which must not share a square.
  [[nodiscard]] std::vector<size_t> squaresOf(std::span<const Region> regions) const;

  // Reads a square. Padding bits and the words that touch an ignored rectangle become 0, and an index into a palette
  // becomes its colour.
  void read(const PictureView& picture, size_t square, SquareWords& words) const;
  // Returns the pixels to which a word of a square belongs. There are several where its plane is subsampled.
  [[nodiscard]] Region pixelsOfWord(size_t square, size_t word) const;

 private:
  [[nodiscard]] Region pixelsOf(size_t square) const;

  PictureFormat format_;
  std::vector<Region> ignored_;
  size_t columns_;
  size_t size_;
};

// Returns a hash that is the same for formats which store the same samples in the same places, such as bgr0 and rgb24.
uint64_t formatKey(const PictureFormat& format);
// Returns a square's share of a picture's key, which is the sum of all shares and the format's key.
uint64_t squareKey(size_t square, const SquareWords& words);

}  // namespace rdv::diff
