#include "stream/rgb/row_writer.h"

#include <cstring>
#include <vector>

namespace rdv {
namespace {

// Each pixel is copied whole, and the next one overwrites its fourth byte. The last must not write past the row.
void dropFourthBytes(const uint8_t* from, size_t width, uint8_t* to) {
  const size_t last = width - 1;
  for (size_t x = 0; x < last; ++x) std::memcpy(to + 3 * x, from + 4 * x, 4);
  std::memcpy(to + 3 * last, from + 4 * last, 3);
}

}  // namespace

void RgbRowWriter::writeRows(const std::function<void(int y, uint8_t* pixels)>& makeRow) const {
  if (pixelBytes_ == 4) {
    for (int y = firstRow_; y < endRow_; ++y) makeRow(y, rows_ + y * stride_);
    return;
  }
  std::vector<uint8_t> pixels(4 * width_);
  for (int y = firstRow_; y < endRow_; ++y) {
    makeRow(y, pixels.data());
    dropFourthBytes(pixels.data(), width_, rows_ + y * stride_);
  }
}

}  // namespace rdv
