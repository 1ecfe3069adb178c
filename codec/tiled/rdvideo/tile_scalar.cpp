// The scalar TileCoder of rdvideo (docs/format/rdvideo.md). It goes sample by sample and bit by bit, and tests compare
// the SIMD code and the kernels with it.

#include <algorithm>

#include "codec/tiled/rdvideo/units.h"
#include "codec/tiled/tile_coders.h"

namespace rdv::rdvideo {
namespace {

constexpr int kQuadrantSamples = kQuadrantSide * kQuadrantSide;

struct Point {
  int x;
  int y;
};

Point samplePosition(const TileShape& shape, int block, int quadrant, int sample) {
  return {block % blocksAcross(shape.tile) * kBlockSide + quadrant % 2 * kQuadrantSide + sample % kQuadrantSide,
          block / blocksAcross(shape.tile) * kBlockSide + quadrant / 2 * kQuadrantSide + sample / kQuadrantSide};
}

// Returns the sample of component `c` in an I-frame or a D-frame. Beyond the picture, the nearest one is repeated.
uint32_t sampleAt(const TileShape& shape, Rows rows, Rows before, int c, Point place) {
  const int x = std::min(place.x, shape.tile.width - 1);
  const int y = std::min(place.y, shape.tile.height - 1);
  const uint32_t word = wordAt(shape, rows, x, y);
  const Component& component = shape.layout.components[c];
  if (before.first == nullptr) return component.of(word);
  return difference(component, word, wordAt(shape, before, x, y));
}

TileUnits planUnits(const TileShape& shape, Rows rows, Rows before) {
  TileUnits units{};
  for (int b = 0; b < blockCount(shape.tile); ++b) {
    for (int c = 0; c < shape.layout.count; ++c) {
      std::array<Range, kQuadrants> ranges{};
      for (int q = 0; q < kQuadrants; ++q) {
        ranges[q] = {~uint32_t{0}, 0};
        for (int i = 0; i < kQuadrantSamples; ++i) {
          const uint32_t sample = sampleAt(shape, rows, before, c, samplePosition(shape, b, q, i));
          ranges[q] = {std::min(ranges[q].low, sample), std::max(ranges[q].high, sample)};
        }
      }
      units[b][c] = Unit::plan(unitRules(shape.layout)[c], ranges);
    }
  }
  return units;
}

// Calls visit(block, quadrant, component) in the order in which the bit planes are stored.
template <class Visit>
void forEachQuadrant(const TileShape& shape, const Visit& visit) {
  for (int b = 0; b < blockCount(shape.tile); ++b) {
    for (int q = 0; q < kQuadrants; ++q) {
      for (int c = 0; c < shape.layout.count; ++c) visit(b, q, c);
    }
  }
}

TileCost measure(const TileShape& shape, Rows rows, Rows before) {
  return componentCosts(shape, planUnits(shape, rows, before));
}

void write(const TileShape& shape, Rows rows, Rows before, uint8_t* out) {
  const TileUnits units = planUnits(shape, rows, before);
  out = writeUnits(shape, units, out);
  forEachQuadrant(shape, [&](int b, int q, int c) {
    for (int bit = 0; shape.live.has(c) && bit < units[b][c].rd[q]; ++bit, out += kBitPlaneBytes) {
      uint32_t plane = 0;
      for (int i = 0; i < kQuadrantSamples; ++i) {
        const uint32_t distance =
            sampleAt(shape, rows, before, c, samplePosition(shape, b, q, i)) - units[b][c].minimum[q];
        plane |= (distance >> bit & 1) << i;
      }
      storeLittle(out, kBitPlaneBytes, plane);
    }
  });
}

Damage decode(const TileShape& shape, CodedBytes data, bool delta, TileRows<uint8_t> rows) {
  TileUnits units;
  const uint8_t* bitPlanes = nullptr;
  if (const Damage damage = readUnits(shape, data, units, bitPlanes); damage != Damage::kNone) return damage;
  forEachQuadrant(shape, [&](int b, int q, int c) {
    const Component& component = shape.layout.components[c];
    std::array<uint32_t, kQuadrantSamples> distances{};
    for (int bit = 0; bit < units[b][c].rd[q]; ++bit, bitPlanes += kBitPlaneBytes) {
      for (int i = 0; i < kQuadrantSamples; ++i)
        distances[i] |= (loadLittle(bitPlanes, kBitPlaneBytes) >> i & 1) << bit;
    }
    for (int i = 0; i < kQuadrantSamples; ++i) {
      const Point place = samplePosition(shape, b, q, i);
      if (place.x >= shape.tile.width || place.y >= shape.tile.height) continue;
      const uint32_t word = wordAt(shape, {rows.first, rows.stride}, place.x, place.y);
      uint32_t sample = (units[b][c].minimum[q] + distances[i]) & component.maxValue();
      if (delta) sample = undoDifference(component, sample, word);
      if (!shape.live.has(c)) sample = component.of(shape.live.constants);
      setWord(shape, rows, place.x, place.y, (word & ~component.mask()) | sample << component.shift);
    }
  });
  return Damage::kNone;
}

}  // namespace

TileCoder scalarTileCoder() { return {measure, tileBytes, write, decode, writeUnchangedTile}; }

}  // namespace rdv::rdvideo
