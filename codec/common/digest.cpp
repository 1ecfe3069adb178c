#include "codec/common/digest.h"

#include <array>
#include <bit>
#include <cstring>

#include "codec/common/prefetch.h"

// When XXH3 is inlined with a constant length, a hash is eight multiplications and no branch.
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace rdv {
namespace {

template <int kBytes>
uint64_t hashRow(const uint8_t* row, const Tile& tile, int y, int wordBytes) {
  const int rowBytes = tile.width * wordBytes;
  uint64_t sum = 0;
  for (int x = 0; x < rowBytes; x += kBytes) {
    const uint8_t* piece = row + x;
    std::array<uint8_t, kBytes> padded;
    if (rowBytes - x < kBytes) {
      padded.fill(0);
      std::memcpy(padded.data(), piece, rowBytes - x);
      piece = padded.data();
    }
    sum += XXH3_64bits_withSeed(piece, kBytes, pieceSeed(tile.plane, tile.y + y, tile.x * wordBytes + x));
  }
  return sum;
}

template <int kBytes>
[[gnu::flatten]] uint64_t hashRows(TileRows<const uint8_t> rows, const Tile& tile, int wordBytes) {
  uint64_t sum = 0;
  for (int y = 0; y < tile.height; ++y) sum += hashRow<kBytes>(rows.row(y), tile, y, wordBytes);
  return sum;
}

template <int kBytes>
[[gnu::flatten]] void hashScatteredRows(const RowAddresses& rows, uint64_t which, const Tile tile, int wordBytes,
                                        std::array<uint64_t, kTileSide>& digests) {
  constexpr int kRowsAhead = 6;
  uint64_t ahead = which;
  const auto prefetchNext = [&] {
    if (ahead == 0) return;
    prefetchRows(rows[std::countr_zero(ahead)], 0, kBytes == kCacheLine ? kBytes : 2 * kBytes, 1);
    ahead &= ahead - 1;
  };
  for (int i = 0; i < kRowsAhead; ++i) prefetchNext();
  for (; which != 0; which &= which - 1) {
    prefetchNext();
    const int y = std::countr_zero(which);
    digests[y] = hashRow<kBytes>(rows[y], tile, y, wordBytes);
  }
}

}  // namespace

uint64_t tileDigest(const Geometry& geometry, const Tile& tile, const PictureView& picture) {
  const int wordBytes = geometry.plane[tile.plane].layout.wordBytes;
  const auto rows = tileRows(geometry, tile, picture);
  return wordBytes == 1 ? hashRows<pieceBytes(1)>(rows, tile, wordBytes)
                        : hashRows<pieceBytes(4)>(rows, tile, wordBytes);
}

void digestRows(const Geometry& geometry, const Tile& tile, const RowAddresses& rows, uint64_t which,
                std::array<uint64_t, kTileSide>& digests) {
  const int wordBytes = geometry.plane[tile.plane].layout.wordBytes;
  const auto hash = wordBytes == 1 ? hashScatteredRows<pieceBytes(1)> : hashScatteredRows<pieceBytes(4)>;
  hash(rows, which, tile, wordBytes, digests);
}

}  // namespace rdv
