#include "codec/common/digest.h"

#include <array>
#include <cstring>

// When XXH3 is inlined with a constant length, a hash is eight multiplications and no branch.
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace rdv {
namespace {

template <int kBytes>
[[gnu::flatten]] uint64_t hashRows(TileRows<const uint8_t> rows, const Tile& tile, int wordBytes) {
  const int rowBytes = tile.width * wordBytes;
  uint64_t sum = 0;
  for (int y = 0; y < tile.height; ++y) {
    for (int x = 0; x < rowBytes; x += kBytes) {
      const uint8_t* piece = rows.row(y) + x;
      std::array<uint8_t, kBytes> padded;
      if (rowBytes - x < kBytes) {
        padded.fill(0);
        std::memcpy(padded.data(), piece, rowBytes - x);
        piece = padded.data();
      }
      sum += XXH3_64bits_withSeed(piece, kBytes, pieceSeed(tile.plane, tile.y + y, tile.x * wordBytes + x));
    }
  }
  return sum;
}

}  // namespace

uint64_t tileDigest(const Geometry& geometry, const Tile& tile, const PictureView& picture) {
  const int wordBytes = geometry.plane[tile.plane].layout.wordBytes;
  const auto rows = tileRows(geometry, tile, picture);
  return wordBytes == 1 ? hashRows<pieceBytes(1)>(rows, tile, wordBytes)
                        : hashRows<pieceBytes(4)>(rows, tile, wordBytes);
}

}  // namespace rdv
