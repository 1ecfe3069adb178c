#include "stream/rgb/row_writer.h"

#include <vector>

#include "core/picture/interleave.h"

namespace rdv {

void RgbRowWriter::writeRows(const RowMaker& makeRow) const {
  if (pixelBytes_ == 4) return writeRowsDirectly(makeRow);
  const auto dropFourthBytes = simdInterleaver().dropPaddingByte;
  std::vector<uint8_t> wide(4 * width());
  writeRowsDirectly([&](int y, uint8_t* pixels) {
    makeRow(y, wide.data());
    dropFourthBytes(wide.data(), false, pixels, width());
  });
}

void RgbRowWriter::writeRowsDirectly(const RowMaker& makeRow) const {
  uint8_t* const left = rows_ + static_cast<ptrdiff_t>(region_.x) * pixelBytes_;
  for (int y = region_.y; y < region_.y + region_.height; ++y) makeRow(y, left + y * stride_);
}

}  // namespace rdv
