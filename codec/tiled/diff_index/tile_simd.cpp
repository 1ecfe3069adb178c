// The SIMD TileCoder of diff-index (docs/format/diff-index.md). A vector comparison gives a row's 64 bits of the index,
// and Highway's Compress gathers the changed words. The decoder checks the whole index first, so that it can then
// unpack values without testing bounds.

#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "codec/common/portable.h"
#include "codec/tiled/diff_index/format.h"
#include "codec/tiled/tile_coders.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codec/tiled/diff_index/tile_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "codec/tiled/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rdv::diff_index::HWY_NAMESPACE {
#if HWY_TARGET == HWY_SCALAR

tiled::TileCoder targetTileCoder() { return scalarTileCoder(); }

#else
namespace {

using tiled::CodedBytes, tiled::Rows, tiled::TileCost, tiled::TileShape, tiled::ValueRules;
namespace hn = hwy::HWY_NAMESPACE;
namespace simd = tiled::HWY_NAMESPACE;
using simd::ValuePacker, simd::WideRow, simd::Words, simd::differingWords, simd::narrowRow, simd::readValues,
    simd::widenRow, simd::writeValues;

TileCost measure(const TileShape& shape, Rows rows, Rows before) {
  if (before.first == nullptr) return {};
  std::array<WideRow, 2> scratch;
  int changed = 0;
  for (int y = 0; y < shape.tile.height; ++y) {
    const uint64_t bits =
        differingWords<kTileSide>(widenRow(shape, rows.row(y), scratch[0]), widenRow(shape, before.row(y), scratch[1]));
    changed += std::popcount(bits & bitRange(0, shape.tile.width));
  }
  return {static_cast<uint16_t>(changed)};
}

void write(const TileShape& shape, Rows rows, Rows before, uint8_t* out) {
  if (before.first == nullptr) return writeValues(shape, rows, out);
  const Words d;
  const ValuePacker packer(shape);
  const ptrdiff_t rowBytes = indexRowBytes(shape.tile);
  // The index is built apart and copied last, since storing 8 bytes for each row could overwrite the first values.
  std::array<uint8_t, kTileWords / 8 + sizeof(uint64_t)> index;
  std::array<WideRow, 2> scratch;
  WideRow changed{};
  uint8_t* values = out + indexBytes(shape.tile);
  for (int y = 0; y < shape.tile.height; ++y) {
    const uint32_t* current = widenRow(shape, rows.row(y), scratch[0]);
    const uint32_t* previous = widenRow(shape, before.row(y), scratch[1]);
    const uint64_t bits = differingWords<kTileSide>(current, previous) & bitRange(0, shape.tile.width);
    std::memcpy(&index[y * rowBytes], &bits, sizeof bits);
    if (bits == 0) continue;
    for (size_t x = 0, count = 0; x < kTileSide; x += hn::Lanes(d)) {
      const auto words = hn::LoadU(d, current + x);
      const auto differing = hn::Ne(words, hn::LoadU(d, previous + x));
      hn::StoreU(hn::Compress(words, differing), d, &changed[count]);
      count += hn::CountTrue(d, differing);
    }
    values = packer.pack(changed.data(), std::popcount(bits), values);
  }
  std::memcpy(out, index.data(), indexBytes(shape.tile));
}

Damage decodeDelta(const TileShape& shape, CodedBytes data, TileRows<uint8_t> rows) {
  if (std::cmp_less(data.size(), indexBytes(shape.tile))) return Damage::kLength;
  const int rowBytes = indexRowBytes(shape.tile);
  std::array<uint64_t, kTileSide> index;
  uint32_t listed = 0;
  for (int y = 0; y < shape.tile.height; ++y) {
    std::memcpy(&index[y], data.data() + ptrdiff_t{y} * rowBytes, sizeof(uint64_t));
    index[y] &= bitRange(0, 8 * rowBytes);
    if ((index[y] & ~bitRange(0, shape.tile.width)) != 0) return Damage::kValue;
    listed += std::popcount(index[y]);
  }
  if (deltaBytes(shape, listed) != data.size()) return Damage::kLength;
  const ValuePacker packer(shape);
  const ValueRules rules = packer.rules();
  const uint8_t* values = data.data() + indexBytes(shape.tile);
  WideRow scratch;
  WideRow changed;
  WideRow words;
  for (int y = 0; y < shape.tile.height; ++y) {
    values = packer.unpack(values, std::popcount(index[y]), changed.data());
    if (index[y] == bitRange(0, shape.tile.width)) {
      narrowRow(shape, changed.data(), rows.row(y));
      continue;
    }
    const uint32_t* previous = widenRow(shape, rows.row(y), scratch);
    for (int x = 0; x < kTileSide; ++x) words[x] = rules.withNewConstants(previous[x]);
    const uint32_t* next = changed.data();
    for (uint64_t bits = index[y]; bits != 0; bits &= bits - 1) words[lowestBit(bits)] = *next++;
    narrowRow(shape, words.data(), rows.row(y));
  }
  return Damage::kNone;
}

Damage decode(const TileShape& shape, CodedBytes data, bool delta, TileRows<uint8_t> rows) {
  if (delta) return decodeDelta(shape, data, rows);
  if (data.size() != keyBytes(shape)) return Damage::kLength;
  readValues(shape, data.data(), rows);
  return Damage::kNone;
}

}  // namespace

tiled::TileCoder targetTileCoder() {
  return {measure, scalarTileCoder().codedBytes, write, decode, scalarTileCoder().writeUnchanged};
}

#endif
}  // namespace rdv::diff_index::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rdv::diff_index {

HWY_EXPORT(targetTileCoder);

tiled::TileCoder simdTileCoder() { return HWY_DYNAMIC_DISPATCH(targetTileCoder)(); }

}  // namespace rdv::diff_index
#endif
