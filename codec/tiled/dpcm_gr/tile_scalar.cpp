// The scalar TileCoder of dpcm-gr (docs/format/dpcm-gr.md). It goes unit by unit, and tests compare the SIMD code and
// the kernels with it.

#include <algorithm>

#include "codec/tiled/dpcm_gr/bits.h"
#include "codec/tiled/dpcm_gr/format.h"
#include "codec/tiled/tile_coders.h"

namespace rdv::dpcm_gr {
namespace {

using tiled::CodedBytes, tiled::Rows, tiled::TileCoder, tiled::TileCost, tiled::TileShape;

int sampleColumn(const Tile& tile, int block, int i) {
  return block % blocksAcross(tile) * kBlockSide + i % kBlockSide;
}
int sampleRow(const Tile& tile, int block, int i) { return block / blocksAcross(tile) * kBlockSide + i / kBlockSide; }

// Returns one component of a block. Beyond the picture, the nearest sample is repeated.
Samples loadSamples(const TileShape& shape, Rows rows, int block, Component component) {
  const Tile& tile = shape.tile;
  Samples samples{};
  for (int i = 0; i < kSamples; ++i) {
    samples[i] = component.of(wordAt(shape, rows, std::min(sampleColumn(tile, block, i), tile.width - 1),
                                     std::min(sampleRow(tile, block, i), tile.height - 1)));
  }
  return samples;
}

// The cost of a component is the number of bits in its bodies.
TileCost measure(const TileShape& shape, Rows rows, Rows /*before*/) {
  TileCost bits{};
  for (int block = 0; block < blockCount(shape.tile); ++block) {
    for (int c = 0; c < shape.layout.count; ++c) {
      const Component component = shape.layout.components[c];
      const uint32_t length = lengthForSamples(loadSamples(shape, rows, block, component), component.bits);
      bits[c] = static_cast<uint16_t>(bits[c] + bodyBits(length, component.bits));
    }
  }
  return bits;
}

uint32_t codedBytes(const TileShape& shape, TileCost bodies, bool /*delta*/) {
  uint32_t bits = allHeadBits(shape);
  for (int c = 0; c < shape.layout.count; ++c) bits += shape.live.has(c) ? bodies[c] : 0;
  return bitsToBytes(bits);
}

void write(const TileShape& shape, Rows rows, Rows /*before*/, uint8_t* out) {
  const LiveList live(shape);
  BitWriter writer(out, 0);
  for (const bool heads : {true, false}) {
    for (int unit = 0; unit < blockCount(shape.tile) * live.count; ++unit) {
      const Component component = live.components[unit % live.count];
      const Samples samples = loadSamples(shape, rows, unit / live.count, component);
      const uint32_t length = lengthForSamples(samples, component.bits);
      if (heads) {
        writer.put(packHead(samples[0], length, component.bits), unitHeadBits(component.bits));
      } else {
        writeBody(samples, length, component.bits, writer);
      }
    }
  }
}

Damage decode(const TileShape& shape, CodedBytes data, bool /*delta*/, TileRows<uint8_t> rows) {
  const Tile& tile = shape.tile;
  const LiveList live(shape);
  const BitReader in{data.data()};
  uint32_t headAt = 0;
  uint32_t bodyAt = allHeadBits(shape);
  for (int block = 0; block < blockCount(tile); ++block) {
    Samples words{};
    for (const Component component : std::span(live.components).first(live.count)) {
      if (bodyAt > 8 * data.size()) return Damage::kLength;
      Samples samples{static_cast<uint32_t>(in.window(headAt))};
      const uint32_t length = lengthInHead(samples[0], component.bits);
      if (!isValidLength(length) || !readBody(in, bodyAt, length, component.bits, samples)) return Damage::kValue;
      for (int i = 0; i < kSamples; ++i) words[i] |= samples[i] << component.shift & component.mask();
      headAt += unitHeadBits(component.bits);
      bodyAt += bodyBits(length, component.bits);
    }
    for (int i = 0; i < kSamples; ++i) {
      const int x = sampleColumn(tile, block, i);
      const int y = sampleRow(tile, block, i);
      if (x < tile.width && y < tile.height) setWord(shape, rows, x, y, words[i] | shape.live.constants);
    }
  }
  return bitsToBytes(bodyAt) == data.size() ? Damage::kNone : Damage::kLength;
}

}  // namespace

TileCoder scalarTileCoder() { return {measure, codedBytes, write, decode}; }

}  // namespace rdv::dpcm_gr
