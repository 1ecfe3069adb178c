// The scalar TileCoder of rle (docs/format/rle.md). It goes word by word, and tests compare the SIMD code and the
// kernels with it.

#include <numeric>

#include "codec/tiled/rle/format.h"
#include "codec/tiled/tile_coders.h"

namespace rdv::rle {
namespace {

using tiled::CodedBytes, tiled::Rows, tiled::TileCoder, tiled::TileCost, tiled::TileShape, tiled::ValueRules;

// Calls visit(word, whether it starts a run) in raster order.
template <class Visit>
void forEachWord(const TileShape& shape, Rows rows, const Visit& visit) {
  uint32_t last = 0;
  for (int y = 0; y < shape.tile.height; ++y) {
    for (int x = 0; x < shape.tile.width; ++x) {
      const uint32_t word = wordAt(shape, rows, x, y);
      visit(word, startsRun(x, y, word, last));
      last = word;
    }
  }
}

// The cost is the number of runs.
TileCost measure(const TileShape& shape, Rows rows, Rows /*before*/) {
  TileCost runs{};
  forEachWord(shape, rows, [&](uint32_t, bool starts) {
    if (starts) ++runs[0];
  });
  return runs;
}

uint32_t codedBytes(const TileShape& shape, TileCost runs, bool /*delta*/) { return TileRules(shape).bytes(runs[0]); }

void write(const TileShape& shape, Rows rows, Rows before, uint8_t* out) {
  const ValueRules rules(shape);
  const uint32_t runs = measure(shape, rows, before)[0];
  const bool raw = !TileRules(shape).runsAreShorter(runs);
  uint8_t* value = out + (raw ? 0 : runs);
  forEachWord(shape, rows, [&](uint32_t word, bool starts) {
    if (!raw && !starts) {
      ++out[-1];
      return;
    }
    if (!raw) *out++ = 0;
    storeLittle(value, rules.bytes, rules.valueOf(word));
    value += rules.bytes;
  });
}

Damage decode(const TileShape& shape, CodedBytes data, bool /*delta*/, TileRows<uint8_t> rows) {
  const ValueRules rules(shape);
  const TileRules tile(shape);
  const bool raw = data.size() == tile.rawBytes();
  const CodedBytes counts = data.first(tile.runCount(static_cast<uint32_t>(data.size())));
  // Each count is its run's length less 1, so the sum starts from the number of runs.
  if (!raw && std::accumulate(counts.begin(), counts.end(), counts.size()) != tile.words) return Damage::kLength;
  const uint8_t* value = data.data() + counts.size();
  for (int at = 0, run = 0; at < shape.words(); ++run, value += rules.bytes) {
    for (const int last = at + (raw ? 0 : counts[run]); at <= last; ++at) {
      setWord(shape, rows, at % shape.tile.width, at / shape.tile.width, rules.wordOf(loadLittle(value, rules.bytes)));
    }
  }
  return Damage::kNone;
}

}  // namespace

TileCoder scalarTileCoder() { return {measure, codedBytes, write, decode}; }

}  // namespace rdv::rle
