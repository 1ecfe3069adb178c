#include <algorithm>

#include "codec/rdvideo/tile_coder.h"

namespace rdv::rdvideo {
namespace {

using Rows = TileCoder::Rows;
constexpr int kQuadrantSamples = kQuadrantSide * kQuadrantSide;

struct Point {
  int x;
  int y;
};

Point placeOf(const TileShape& shape, int block, int quadrant, int sample) {
  return {block % shape.blocksAcross() * kBlockSide + quadrant % 2 * kQuadrantSide + sample % kQuadrantSide,
          block / shape.blocksAcross() * kBlockSide + quadrant / 2 * kQuadrantSide + sample / kQuadrantSide};
}

// Beyond the picture, the nearest sample repeats.
uint32_t sampleAt(const TileShape& shape, Rows rows, Rows before, int c, Point place) {
  const int wordBytes = shape.layout.wordBytes;
  const int at = std::min(place.x, shape.tile.width - 1) * wordBytes;
  const int y = std::min(place.y, shape.tile.height - 1);
  const uint32_t word = loadLittle(rows.row(y) + at, wordBytes);
  const Component& component = shape.layout.components[c];
  if (before.first == nullptr) return component.of(word);
  return difference(component, word, loadLittle(before.row(y) + at, wordBytes));
}

TileUnits planUnits(const TileShape& shape, Rows rows, Rows before) {
  TileUnits units{};
  for (int b = 0; b < shape.blocks(); ++b) {
    for (int c = 0; c < shape.layout.count; ++c) {
      std::array<Range, kQuadrants> ranges{};
      for (int q = 0; q < kQuadrants; ++q) {
        ranges[q] = {~uint32_t{0}, 0};
        for (int i = 0; i < kQuadrantSamples; ++i) {
          const uint32_t sample = sampleAt(shape, rows, before, c, placeOf(shape, b, q, i));
          ranges[q] = {std::min(ranges[q].low, sample), std::max(ranges[q].high, sample)};
        }
      }
      units[b][c] = Unit::plan(shape.rules()[c], ranges);
    }
  }
  return units;
}

// Visits block, quadrant and component in the order of the bit planes.
template <class Visit>
void forQuadrants(const TileShape& shape, const Visit& visit) {
  for (int b = 0; b < shape.blocks(); ++b) {
    for (int q = 0; q < kQuadrants; ++q) {
      for (int c = 0; c < shape.layout.count; ++c) visit(b, q, c);
    }
  }
}

TileCost measure(const TileShape& shape, Rows rows, Rows before) {
  return costOf(shape, planUnits(shape, rows, before));
}

void write(const TileShape& shape, Rows rows, Rows before, uint8_t* out) {
  const TileUnits units = planUnits(shape, rows, before);
  out = writeUnits(shape, units, out);
  forQuadrants(shape, [&](int b, int q, int c) {
    for (int bit = 0; shape.live.has(c) && bit < units[b][c].rd[q]; ++bit, out += kBitPlaneBytes) {
      uint32_t plane = 0;
      for (int i = 0; i < kQuadrantSamples; ++i) {
        const uint32_t distance = sampleAt(shape, rows, before, c, placeOf(shape, b, q, i)) - units[b][c].minimum[q];
        plane |= (distance >> bit & 1) << i;
      }
      storeLittle(out, kBitPlaneBytes, plane);
    }
  });
}

void paint(const TileShape& shape, const TileUnits& units, const uint8_t* bitPlanes, bool delta,
           TileRows<uint8_t> rows) {
  const int wordBytes = shape.layout.wordBytes;
  forQuadrants(shape, [&](int b, int q, int c) {
    const Component& component = shape.layout.components[c];
    std::array<uint32_t, kQuadrantSamples> distances{};
    for (int bit = 0; bit < units[b][c].rd[q]; ++bit, bitPlanes += kBitPlaneBytes) {
      for (int i = 0; i < kQuadrantSamples; ++i)
        distances[i] |= (loadLittle(bitPlanes, kBitPlaneBytes) >> i & 1) << bit;
    }
    for (int i = 0; i < kQuadrantSamples; ++i) {
      const Point place = placeOf(shape, b, q, i);
      if (place.x >= shape.tile.width || place.y >= shape.tile.height) continue;
      uint8_t* at = rows.row(place.y) + static_cast<ptrdiff_t>(place.x) * wordBytes;
      const uint32_t word = loadLittle(at, wordBytes);
      uint32_t sample = (units[b][c].minimum[q] + distances[i]) & component.maxValue();
      if (delta) sample = undoDifference(component, sample, word);
      if (!shape.live.has(c)) sample = component.of(shape.live.constants);
      storeLittle(at, wordBytes, (word & ~component.mask()) | sample << component.shift);
    }
  });
}

}  // namespace

TileCoder plainTileCoder() { return {measure, write, paint}; }

}  // namespace rdv::rdvideo
