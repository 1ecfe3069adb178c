#include <array>
#include <bit>
#include <numeric>

#include "codec/common/portable.h"
#include "codec/tiled/rle/format.h"
#include "codec/tiled/tile_coders.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codec/tiled/rle/tile_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "codec/tiled/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rdv::rle::HWY_NAMESPACE {
#if HWY_TARGET == HWY_SCALAR

tiled::TileCoder targetTileCoder() { return scalarTileCoder(); }

#else
namespace {

using tiled::Data, tiled::Rows, tiled::TileCost, tiled::TileShape;
namespace hn = hwy::HWY_NAMESPACE;
namespace wide = tiled::HWY_NAMESPACE;
using wide::ValuePacker, wide::WideRow, wide::Words, wide::differingWords, wide::kMaxLanes, wide::narrowRow,
    wide::paintValues, wide::wideRow, wide::writeValues;

using Starts = std::array<uint64_t, kTileSide>;  // of runs: a bit for each word, row by row
// With room for a vector that starts at its last word.
using TileWords = std::array<uint32_t, kTileWords + kMaxLanes>;

uint32_t findStarts(const TileShape& shape, Rows rows, Starts& starts) {
  WideRow spare;
  uint32_t runs = 0;
  uint32_t last = 0;
  for (int y = 0; y < shape.tile.height; ++y) {
    const uint32_t* words = wideRow(shape, rows.row(y), spare);
    starts[y] = differingWords<kTileSide - 1>(words + 1, words) << 1 | (startsRun(0, y, words[0], last) ? 1 : 0);
    last = words[kTileSide - 1];
    runs += std::popcount(starts[y]);
  }
  return runs;
}

TileCost measure(const TileShape& shape, Rows rows, Rows /*before*/) {
  Starts starts;
  return {static_cast<uint16_t>(findStarts(shape, rows, starts))};
}

void write(const TileShape& shape, Rows rows, Rows /*before*/, uint8_t* out) {
  Starts starts;
  const uint32_t runs = findStarts(shape, rows, starts);
  if (!TileRules(shape).takesRuns(runs)) return writeValues(shape, rows, out);
  WideRow spare;
  TileWords values;
  std::array<uint16_t, kTileWords + 1> places;
  size_t run = 0;
  for (int y = 0; y < shape.tile.height; ++y) {
    if (starts[y] == 0) continue;
    const uint32_t* words = wideRow(shape, rows.row(y), spare);
    for (uint64_t bits = starts[y]; bits != 0; bits &= bits - 1, ++run) {
      values[run] = words[lowestBit(bits)];
      places[run] = static_cast<uint16_t>(y * shape.tile.width + lowestBit(bits));
    }
  }
  places[runs] = static_cast<uint16_t>(shape.words());
  for (size_t i = 0; i < runs; ++i) out[i] = static_cast<uint8_t>(places[i + 1] - places[i] - 1);
  ValuePacker(shape).pack(values.data(), runs, out + runs);
}

Damage paint(const TileShape& shape, Data data, bool /*delta*/, TileRows<uint8_t> rows) {
  const TileRules rules(shape);
  if (data.size() == rules.rawBytes()) {
    paintValues(shape, data.data(), rows);
    return Damage::kNone;
  }
  const Data counts = data.first(rules.runsIn(static_cast<uint32_t>(data.size())));
  if (std::accumulate(counts.begin(), counts.end(), counts.size()) != rules.words) return Damage::kLength;
  const Words d;
  TileWords values;
  TileWords words;
  ValuePacker(shape).unpack(data.data() + counts.size(), counts.size(), values.data());
  for (size_t run = 0, at = 0; run < counts.size(); at += counts[run++] + 1U) {
    const auto word = hn::Set(d, values[run]);
    for (size_t i = 0; i <= counts[run]; i += hn::Lanes(d)) hn::StoreU(word, d, &words[at + i]);
  }
  for (int y = 0; y < shape.tile.height; ++y)
    narrowRow(shape, &words[static_cast<size_t>(y) * shape.tile.width], rows.row(y));
  return Damage::kNone;
}

}  // namespace

tiled::TileCoder targetTileCoder() { return {measure, scalarTileCoder().bytes, write, paint}; }

#endif
}  // namespace rdv::rle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rdv::rle {

HWY_EXPORT(targetTileCoder);

tiled::TileCoder simdTileCoder() { return HWY_DYNAMIC_DISPATCH(targetTileCoder)(); }

}  // namespace rdv::rle
#endif
