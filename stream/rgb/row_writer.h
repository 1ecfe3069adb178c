#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "core/picture/picture.h"

// Connects RgbConverter with the code for each kind of pixel format. That code always makes pixels of four bytes, which
// vectorise well, and the writer shortens them if the caller wants three.
namespace rdv {

// Writes the output rows that one task is responsible for.
class RgbRowWriter {
 public:
  // `rows` points to the top row of the whole picture, not to `firstRow`.
  RgbRowWriter(uint8_t* rows, ptrdiff_t stride, int width, int pixelBytes, int firstRow, int endRow)
      : rows_(rows), stride_(stride), width_(width), pixelBytes_(pixelBytes), firstRow_(firstRow), endRow_(endRow) {}

  // Calls `makeRow` for each row. It must store four bytes for each pixel at `pixels`, which may be unaligned.
  void writeRows(const std::function<void(int y, uint8_t* pixels)>& makeRow) const;

 private:
  uint8_t* rows_;
  ptrdiff_t stride_;
  size_t width_;
  int pixelBytes_;
  int firstRow_;
  int endRow_;
};

// Converts the rows that the given writer is responsible for. Several threads call it at once.
using RgbRowConverter = std::function<void(const PictureView&, const RgbRowWriter&)>;

}  // namespace rdv
