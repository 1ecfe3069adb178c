// The SIMD TileCoder of rle (docs/format/rle.md). The encoder compares each row with itself shifted by one word, which
// gives a bit for each start of a run. The decoder writes each run as whole vectors, and the next run overwrites the
// excess.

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

using tiled::CodedBytes, tiled::Rows, tiled::TileCost, tiled::TileShape;
namespace hn = hwy::HWY_NAMESPACE;
namespace simd = tiled::HWY_NAMESPACE;
using simd::ValuePacker, simd::WideRow, simd::Words, simd::differingWords, simd::kMaxLanes, simd::narrowRow,
    simd::readValues, simd::widenRow, simd::writeValues;

using Starts = std::array<uint64_t, kTileSide>;  // for each row, a bit for each word that starts a run
// A tile's words, with room for a vector that starts at the last.
using TileWords = std::array<uint32_t, kTileWords + kMaxLanes>;

// Returns the number of runs.
uint32_t findStarts(const TileShape& shape, Rows rows, Starts& starts) {
  WideRow scratch;
  uint32_t runs = 0;
  uint32_t last = 0;
  for (int y = 0; y < shape.tile.height; ++y) {
    const uint32_t* words = widenRow(shape, rows.row(y), scratch);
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
  if (!TileRules(shape).runsAreShorter(runs)) return writeValues(shape, rows, out);
  WideRow scratch;
  TileWords values;
  std::array<uint16_t, kTileWords + 1> places;
  size_t run = 0;
  for (int y = 0; y < shape.tile.height; ++y) {
    if (starts[y] == 0) continue;
    const uint32_t* words = widenRow(shape, rows.row(y), scratch);
    for (uint64_t bits = starts[y]; bits != 0; bits &= bits - 1, ++run) {
      values[run] = words[lowestBit(bits)];
      places[run] = static_cast<uint16_t>(y * shape.tile.width + lowestBit(bits));
    }
  }
  places[runs] = static_cast<uint16_t>(shape.words());
  for (size_t i = 0; i < runs; ++i) out[i] = static_cast<uint8_t>(places[i + 1] - places[i] - 1);
  ValuePacker(shape).pack(values.data(), runs, out + runs);
}

Damage decode(const TileShape& shape, CodedBytes data, bool /*delta*/, TileRows<uint8_t> rows) {
  const TileRules rules(shape);
  if (data.size() == rules.rawBytes()) {
    readValues(shape, data.data(), rows);
    return Damage::kNone;
  }
  const CodedBytes counts = data.first(rules.runCount(static_cast<uint32_t>(data.size())));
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

tiled::TileCoder targetTileCoder() { return {measure, scalarTileCoder().codedBytes, write, decode}; }

#endif
}  // namespace rdv::rle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rdv::rle {

HWY_EXPORT(targetTileCoder);

tiled::TileCoder simdTileCoder() { return HWY_DYNAMIC_DISPATCH(targetTileCoder)(); }

}  // namespace rdv::rle
#endif
