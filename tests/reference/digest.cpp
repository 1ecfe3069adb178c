#include "tests/reference/digest.h"

#include <xxhash.h>

namespace rdv::reference {

uint64_t planeDigest(uint64_t plane, const Shape& shape, const Image& image) {
  const size_t piece = shape.wordBytes == 1 ? 64 : 128;
  uint64_t sum = 0;
  for (int y = 0; y < shape.height; ++y) {
    std::vector<uint8_t> row;
    for (int x = 0; x < shape.width; ++x) {
      for (int byte = 0; byte < shape.wordBytes; ++byte) row.push_back(static_cast<uint8_t>(image(x, y) >> 8 * byte));
    }
    row.resize((row.size() + piece - 1) / piece * piece);
    for (size_t x = 0; x < row.size(); x += piece) {
      const uint64_t place = (plane << 32) + (static_cast<uint64_t>(y) << 16) + x;
      sum += XXH3_64bits_withSeed(&row[x], piece, (place + 1) * 0x9E3779B97F4A7C15);
    }
  }
  return sum;
}

}  // namespace rdv::reference
