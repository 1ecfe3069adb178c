// The scalar TileCoder of diff-index (docs/format/diff-index.md). It goes word by word, and tests compare the SIMD code
// and the kernels with it.

#include <algorithm>

#include "codec/tiled/diff_index/format.h"
#include "codec/tiled/tile_coders.h"

namespace rdv::diff_index {
namespace {

using tiled::CodedBytes, tiled::Rows, tiled::TileCoder, tiled::TileCost, tiled::TileShape, tiled::ValueRules;

// The cost is the number of changed words.
TileCost measure(const TileShape& shape, Rows rows, Rows before) {
  TileCost changed{};
  for (int y = 0; y < shape.tile.height && before.first != nullptr; ++y) {
    for (int x = 0; x < shape.tile.width; ++x) {
      if (wordAt(shape, rows, x, y) != wordAt(shape, before, x, y)) ++changed[0];
    }
  }
  return changed;
}

uint32_t codedBytes(const TileShape& shape, TileCost changed, bool delta) {
  return delta ? deltaBytes(shape, changed[0]) : keyBytes(shape);
}

size_t writeUnchanged(const TileShape& shape, uint8_t* out) {
  return std::fill_n(out, indexBytes(shape.tile), 0) - out;
}

void write(const TileShape& shape, Rows rows, Rows before, uint8_t* out) {
  const ValueRules rules(shape);
  const bool delta = before.first != nullptr;
  uint8_t* value = out + (delta ? writeUnchanged(shape, out) : 0);
  for (int y = 0; y < shape.tile.height; ++y) {
    for (int x = 0; x < shape.tile.width; ++x) {
      const uint32_t word = wordAt(shape, rows, x, y);
      if (delta && word == wordAt(shape, before, x, y)) continue;
      if (delta) out[y * indexRowBytes(shape.tile) + x / 8] |= static_cast<uint8_t>(1 << x % 8);
      storeLittle(value, rules.bytes, rules.valueOf(word));
      value += rules.bytes;
    }
  }
}

Damage decode(const TileShape& shape, CodedBytes data, bool delta, TileRows<uint8_t> rows) {
  const ValueRules rules(shape);
  const int rowBytes = indexRowBytes(shape.tile);
  size_t at = delta ? indexBytes(shape.tile) : 0;
  if (at > data.size()) return Damage::kLength;
  for (int y = 0; y < shape.tile.height; ++y) {
    for (int x = 0; x < (delta ? 8 * rowBytes : shape.tile.width); ++x) {
      const bool listed = !delta || (data[y * rowBytes + x / 8] >> x % 8 & 1) != 0;
      if (x >= shape.tile.width) {
        if (listed) return Damage::kValue;
      } else if (listed) {
        if (at + rules.bytes > data.size()) return Damage::kLength;
        setWord(shape, rows, x, y, rules.wordOf(loadLittle(data.data() + at, rules.bytes)));
        at += rules.bytes;
      } else {
        setWord(shape, rows, x, y, rules.withNewConstants(wordAt(shape, {rows.first, rows.stride}, x, y)));
      }
    }
  }
  return at == data.size() ? Damage::kNone : Damage::kLength;
}

}  // namespace

TileCoder scalarTileCoder() { return {measure, codedBytes, write, decode, writeUnchanged}; }

}  // namespace rdv::diff_index
