#include "codec/analysis/tile_scan.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "codec/common/bytes.h"
#include "codec/common/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codec/analysis/tile_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Highway includes this file once for each target, and the scalar code must be defined only once.
#ifndef RDV_TILE_SCAN_SCALAR
#define RDV_TILE_SCAN_SCALAR
namespace rdv::scalar {
namespace {

uint32_t findDifferingTiles(TileRows<const uint8_t> a, TileRows<const uint8_t> b, int height, size_t rowBytes,
                            size_t tileBytes, uint32_t candidates) {
  uint32_t differing = 0;
  for (size_t x = 0, tile = 0; x < rowBytes; x += tileBytes, ++tile) {
    for (int y = 0; y < height; ++y) {
      if (std::memcmp(a.row(y) + x, b.row(y) + x, std::min(tileBytes, rowBytes - x)) != 0) differing |= 1U << tile;
    }
  }
  return differing & candidates;
}

BitUsage bitUsage(TileRows<const uint8_t> rows, const Tile& tile, int wordBytes) {
  BitUsage result;
  for (int y = 0; y < tile.height; ++y) {
    for (ptrdiff_t x = 0; x < tile.width; ++x) {
      const uint32_t word = loadLittle(rows.row(y) + x * wordBytes, wordBytes);
      result.add({word, word});
    }
  }
  return result;
}

}  // namespace
}  // namespace rdv::scalar
#endif

HWY_BEFORE_NAMESPACE();
namespace rdv::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

// Vectors have at most 64 bytes, so that they divide a whole tile's row.
using Bytes = hn::CappedTag<uint8_t, 64>;

// Walks along whole rows rather than tile by tile, since memory prefetches that best. It skips a tile from the first
// row in which it differs.
uint32_t findDifferingTiles(TileRows<const uint8_t> a, TileRows<const uint8_t> b, int height, size_t rowBytes,
                            size_t tileBytes, uint32_t candidates) {
  const Bytes d;
  uint32_t equalSoFar = candidates;
  for (int y = 0; y < height && equalSoFar != 0; ++y) {
    for (uint32_t remaining = equalSoFar; remaining != 0; remaining &= remaining - 1) {
      const int tile = std::countr_zero(remaining);
      const size_t x = tile * tileBytes;
      const uint8_t* p = a.row(y) + x;
      const uint8_t* q = b.row(y) + x;
      bool same = false;
      if (x + tileBytes <= rowBytes) {
        auto bits = hn::Zero(d);
        prefetchRows(p + a.stride, 0, tileBytes, 1);
        for (size_t i = 0; i < tileBytes; i += hn::Lanes(d)) {
          bits = hn::Or(bits, hn::Xor(hn::LoadU(d, p + i), hn::LoadU(d, q + i)));
        }
        same = hn::AllTrue(d, hn::Eq(bits, hn::Zero(d)));
      } else {
        same = std::memcmp(p, q, rowBytes - x) == 0;
      }
      if (!same) equalSoFar &= ~(1U << tile);
    }
  }
  return candidates & ~equalSoFar;
}

// A row's last vector overlaps the one before it rather than pass the row's end, which OR and AND do not mind.
BitUsage bitUsage(TileRows<const uint8_t> rows, const Tile& tile, int wordBytes) {
  const Bytes d;
  const size_t lanes = hn::Lanes(d);
  const size_t rowBytes = static_cast<size_t>(tile.width) * wordBytes;
  if (rowBytes < lanes || lanes < 4) return scalar::bitUsage(rows, tile, wordBytes);
  auto any = hn::Zero(d);
  auto all = hn::Not(any);
  for (int y = 0; y < tile.height; ++y) {
    for (size_t x = 0; x < rowBytes; x += lanes) {
      const auto bytes = hn::LoadU(d, rows.row(y) + std::min(x, rowBytes - lanes));
      any = hn::Or(any, bytes);
      all = hn::And(all, bytes);
    }
  }
  std::array<uint8_t, 64> anyBytes{};
  std::array<uint8_t, 64> allBytes{};
  hn::StoreU(any, d, anyBytes.data());
  hn::StoreU(all, d, allBytes.data());
  BitUsage result;
  for (size_t x = 0; x < lanes; x += wordBytes) {
    result.add({loadLittle(&anyBytes[x], wordBytes), loadLittle(&allBytes[x], wordBytes)});
  }
  return result;
}

}  // namespace

TileScanner simdScanner() { return {findDifferingTiles, bitUsage}; }

}  // namespace rdv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rdv {

HWY_EXPORT(simdScanner);

TileScanner tileScanner(bool scalar) {
  return scalar ? TileScanner{scalar::findDifferingTiles, scalar::bitUsage} : HWY_DYNAMIC_DISPATCH(simdScanner)();
}

}  // namespace rdv
#endif
