#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/picture/picture.h"
#include "core/picture/region.h"

// Tracks which parts of a picture have changed, so that only those are converted, copied and encoded.
namespace rdv {

// Holds a flag for each square of 64x64 pixels. Unlike a tile, a square spans all planes. The squares at the right and
// bottom edges may be smaller.
class ChangeMap {
 public:
  static constexpr int kSide = 64;

  // Starts with no square flagged.
  explicit ChangeMap(const PictureFormat& format);

  [[nodiscard]] int rows() const { return rows_; }
  // Returns the flags of one row of squares, each 0 or 1. Different threads may set different rows.
  [[nodiscard]] std::span<uint8_t> row(int row) { return std::span(flags_).subspan(row * columns_, columns_); }
  // Returns the pixels of `count` neighbouring squares in a row.
  [[nodiscard]] Region pixelsOf(int row, int column, int count) const;

  // Flags the squares that the region touches.
  void mark(const Region& region);
  // Clears the squares that the region covers completely.
  void clear(const Region& region);
  // Returns the flagged squares as rectangles that do not overlap.
  [[nodiscard]] std::vector<Region> regions() const;

 private:
  void fill(int left, int top, int right, int bottom, uint8_t flag);

  Region whole_;
  int columns_;
  int rows_;
  std::vector<uint8_t> flags_;
};

inline Region wholePicture(const PictureFormat& format) { return {0, 0, format.width, format.height}; }

// Returns the words of one plane that hold a region's pixels. A palette belongs to the top left pixel.
Region wordsOf(const PictureFormat& format, int plane, const Region& region);

// Cuts the regions into strips, and calls `copy` for the words of each strip in each plane. Several threads share the
// work if there is much of it, so no two regions may share a word.
void forEachStrip(const PictureFormat& format, std::span<const Region> regions,
                  const std::function<void(int plane, const Region& words)>& copy);

}  // namespace rdv
