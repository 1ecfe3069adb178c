#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "core/picture/picture.h"
#include "core/picture/region.h"

// Connects RgbConverter with the code for each kind of pixel format. Most of that code makes pixels of four bytes,
// which vectorise well, and the writer shortens each row while it is in the cache if the caller wants three.
namespace rdv {

// Writes one rectangle of the output.
class RgbRowWriter {
 public:
  using RowMaker = std::function<void(int y, uint8_t* pixels)>;

  // `rows` points to the top left pixel of the whole picture, not to that of the region.
  RgbRowWriter(uint8_t* rows, ptrdiff_t stride, int pixelBytes, const Region& region)
      : rows_(rows), stride_(stride), pixelBytes_(pixelBytes), region_(region) {}

  [[nodiscard]] size_t width() const { return region_.width; }

  // Calls `makeRow` for each row. It must store four bytes for each pixel at `pixels`, which may be unaligned.
  void writeRows(const RowMaker& makeRow) const;
  // Does the same, but `makeRow` must store pixels of the output's own size.
  void writeRowsDirectly(const RowMaker& makeRow) const;

 private:
  uint8_t* rows_;
  ptrdiff_t stride_;
  int pixelBytes_;
  Region region_;
};

// Converts the rectangle of the given writer. The view's rows start at the rectangle's left side, but are numbered as
// in the whole picture. Several threads call it at once.
using RgbRowConverter = std::function<void(const PictureView&, const RgbRowWriter&)>;

}  // namespace rdv
