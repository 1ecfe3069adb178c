// The SIMD TileCoder of rdvideo (docs/format/rdvideo.md). The tile is first converted to lanes (lanes-inl.h), so that
// vector minima and maxima give the ranges of all components at once. A quadrant's 16 distances are then transposed
// into a vector for each byte of the word. Each bit plane is one bit test of such a vector, stored as a 16-bit mask.

#include <cstring>

#include "codec/tiled/rdvideo/units.h"
#include "codec/tiled/tile_coders.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codec/tiled/rdvideo/tile_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "codec/tiled/rdvideo/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rdv::rdvideo::HWY_NAMESPACE {
#if HWY_TARGET == HWY_SCALAR

TileCoder targetTileCoder() { return scalarTileCoder(); }

#else
namespace {

using QuadrantRow = hn::FixedTag<uint32_t, kQuadrantSide>;
using QuadrantBytes = hn::FixedTag<uint8_t, 16>;
using QuadrantWords = std::array<uint32_t, 16>;

// The minimum and maximum of each lane in each quadrant of a strip of four rows, repeated in all four of its columns.
struct StripRanges {
  std::array<uint32_t, kTileSide> low;
  std::array<uint32_t, kTileSide> high;
};

template <class Lane>
void findRanges(const uint32_t* strip, StripRanges& ranges) {
  const Words d;
  const hn::Repartition<Lane, Words> dl;
  for (size_t x = 0; x < kTileSide; x += hn::Lanes(d)) {
    auto low = hn::BitCast(dl, hn::LoadU(d, strip + x));
    auto high = low;
    for (size_t y = 1; y < kQuadrantSide; ++y) {
      const auto row = hn::BitCast(dl, hn::LoadU(d, strip + y * kTileSide + x));
      low = hn::Min(low, row);
      high = hn::Max(high, row);
    }
    // Two shuffles reduce across the four columns of each quadrant.
    low = hn::Min(low, hn::BitCast(dl, hn::Shuffle2301(hn::BitCast(d, low))));
    low = hn::Min(low, hn::BitCast(dl, hn::Shuffle1032(hn::BitCast(d, low))));
    high = hn::Max(high, hn::BitCast(dl, hn::Shuffle2301(hn::BitCast(d, high))));
    high = hn::Max(high, hn::BitCast(dl, hn::Shuffle1032(hn::BitCast(d, high))));
    hn::StoreU(hn::BitCast(d, low), d, &ranges.low[x]);
    hn::StoreU(hn::BitCast(d, high), d, &ranges.high[x]);
  }
}

// Plans the units of one layer of the block at column `x`. `strips` are the block's upper and lower half.
template <class Lane>
HWY_INLINE void planBlock(const std::array<UnitRules, kMaxComponents>& rules, int layer,
                          const std::array<StripRanges, 2>& strips, int x, std::array<Unit, kMaxComponents>& units) {
  const std::array low{strips[0].low[x], strips[0].low[x + 4], strips[1].low[x], strips[1].low[x + 4]};
  const std::array high{strips[0].high[x], strips[0].high[x + 4], strips[1].high[x], strips[1].high[x + 4]};
  uint32_t varying = 0;
  for (int q = 0; q < kQuadrants; ++q) varying |= (low[q] ^ low[0]) | (high[q] ^ low[0]);
  for (int lane = 0; lane < LaneTile<Lane>::kPerLayer; ++lane) {
    const int c = layer * LaneTile<Lane>::kPerLayer + lane;
    const int shift = LaneTile<Lane>::laneShift(lane);
    if (static_cast<Lane>(varying >> shift) == 0) {
      units[c] = Unit::unsplit(0, static_cast<Lane>(low[0] >> shift));
      continue;
    }
    std::array<Range, kQuadrants> ranges{};
    for (int q = 0; q < kQuadrants; ++q) {
      ranges[q] = {static_cast<Lane>(low[q] >> shift), static_cast<Lane>(high[q] >> shift)};
    }
    units[c] = Unit::plan(rules[c], ranges);
  }
}

template <class Lane>
void planUnits(const TileShape& shape, const LaneTile<Lane>& lanes, TileUnits& units) {
  const auto rules = unitRules(shape.layout);
  const int across = blocksAcross(shape.tile);
  std::array<StripRanges, 2> strips;
  for (int layer = 0; layer < lanes.layerCount(shape.layout); ++layer) {
    for (int y = 0, block = 0; y < shape.tile.height; y += kBlockSide) {
      const int at = y * kTileSide;
      findRanges<Lane>(&lanes.layers[layer][at], strips[0]);
      findRanges<Lane>(&lanes.layers[layer][at + kQuadrantSide * kTileSide], strips[1]);
      for (int i = 0; i < across; ++i) planBlock<Lane>(rules, layer, strips, i * kBlockSide, units[block++]);
    }
  }
}

// Describes one layer of one quadrant: its minima as lanes, and how many bit planes each of a word's four bytes has.
struct QuadrantPlan {
  uint32_t minima = 0;
  std::array<int, 4> planes{};

  [[nodiscard]] bool flat() const { return (planes[0] | planes[1] | planes[2] | planes[3]) == 0; }
};

template <class Lane>
HWY_INLINE QuadrantPlan planQuadrant(const std::array<Unit, kMaxComponents>& units, LiveComponents live, int layer,
                                     int q) {
  QuadrantPlan plan;
  for (int lane = 0; lane < LaneTile<Lane>::kPerLayer; ++lane) {
    const int c = layer * LaneTile<Lane>::kPerLayer + lane;
    if (!live.has(c)) continue;
    plan.minima |= uint32_t{units[c].minimum[q]} << LaneTile<Lane>::laneShift(lane);
    plan.planes[lane * sizeof(Lane)] = std::min<int>(units[c].rd[q], 8);
    if constexpr (sizeof(Lane) == 2) plan.planes[lane * 2 + 1] = std::max(units[c].rd[q] - 8, 0);
  }
  return plan;
}

// Calls visit(plan, first word) for each layer of each quadrant, in the order of the bit planes.
template <class Lane, class AnyLanes, class Visit>
HWY_INLINE void forEachQuadrant(const TileShape& shape, const TileUnits& units, AnyLanes& lanes, const Visit& visit) {
  const int layers = sizeof(Lane) == 1 ? 1 : lanes.layerCount(shape.layout);
  const LiveComponents live = shape.live;
  for (int y = 0, block = 0; y < shape.tile.height; y += kBlockSide) {
    for (int x = 0; x < shape.tile.width; x += kBlockSide, ++block) {
      for (int q = 0; q < kQuadrants; ++q) {
        const int at = (y + q / 2 * kQuadrantSide) * kTileSide + x + q % 2 * kQuadrantSide;
        for (int layer = 0; layer < layers; ++layer) {
          visit(planQuadrant<Lane>(units[block], live, layer, q), &lanes.layers[layer][at]);
        }
      }
    }
  }
}

HWY_INLINE uint8_t* writeBitPlanes(hn::Vec<QuadrantBytes> distances, int planes, uint8_t* out) {
  const QuadrantBytes d;
  auto bit = hn::Set(d, 1);
  for (int i = 0; i < planes; ++i, out += kBitPlaneBytes, bit = hn::Add(bit, bit)) {
    std::array<uint8_t, 8> mask{};
    hn::StoreMaskBits(d, hn::TestBit(distances, bit), mask.data());
    std::memcpy(out, mask.data(), kBitPlaneBytes);
  }
  return out;
}

HWY_INLINE hn::Vec<QuadrantBytes> readBitPlanes(int planes, const uint8_t*& in) {
  const QuadrantBytes d;
  auto distances = hn::Zero(d);
  auto bit = hn::Set(d, 1);
  for (int i = 0; i < planes; ++i, in += kBitPlaneBytes, bit = hn::Add(bit, bit)) {
    std::array<uint8_t, 8> mask{};
    std::memcpy(mask.data(), in, kBitPlaneBytes);
    distances = hn::Or(distances, hn::IfThenElseZero(hn::LoadMaskBits(d, mask.data()), bit));
  }
  return distances;
}

uint8_t* packQuadrant(const QuadrantPlan& plan, const uint32_t* first, uint8_t* out) {
  const QuadrantRow d;
  QuadrantWords distances;
  for (size_t y = 0; y < kQuadrantSide; ++y) {
    // No lane is below its minimum, so none borrows from the next.
    hn::StoreU(hn::Sub(hn::LoadU(d, first + y * kTileSide), hn::Set(d, plan.minima)), d, &distances[y * kQuadrantSide]);
  }
  hn::Vec<QuadrantBytes> b0, b1, b2, b3;
  hn::LoadInterleaved4(QuadrantBytes(), reinterpret_cast<const uint8_t*>(distances.data()), b0, b1, b2, b3);
  out = writeBitPlanes(b0, plan.planes[0], out);
  out = writeBitPlanes(b1, plan.planes[1], out);
  out = writeBitPlanes(b2, plan.planes[2], out);
  return writeBitPlanes(b3, plan.planes[3], out);
}

template <class Lane>
HWY_INLINE void unpackQuadrant(const QuadrantPlan& plan, const uint8_t*& in, uint32_t* first) {
  const QuadrantRow d;
  const hn::Repartition<Lane, QuadrantRow> dl;
  const auto minima = hn::Set(d, plan.minima);
  if (plan.flat()) {
    for (size_t y = 0; y < kQuadrantSide; ++y) hn::StoreU(minima, d, first + y * kTileSide);
    return;
  }
  const auto b0 = readBitPlanes(plan.planes[0], in);
  const auto b1 = readBitPlanes(plan.planes[1], in);
  const auto b2 = readBitPlanes(plan.planes[2], in);
  const auto b3 = readBitPlanes(plan.planes[3], in);
  QuadrantWords distances;
  hn::StoreInterleaved4(b0, b1, b2, b3, QuadrantBytes(), reinterpret_cast<uint8_t*>(distances.data()));
  for (size_t y = 0; y < kQuadrantSide; ++y) {
    const auto row = hn::BitCast(dl, hn::LoadU(d, &distances[y * kQuadrantSide]));
    hn::StoreU(hn::BitCast(d, hn::Add(row, hn::BitCast(dl, minima))), d, first + y * kTileSide);
  }
}

template <class Lane>
TileCost measureAs(const TileShape& shape, Rows rows, Rows before) {
  LaneTile<Lane> lanes;
  TileUnits units;
  splitIntoLanes(shape, rows, before, lanes);
  planUnits(shape, lanes, units);
  return componentCosts(shape, units);
}

template <class Lane>
void writeAs(const TileShape& shape, Rows rows, Rows before, uint8_t* out) {
  LaneTile<Lane> lanes;
  TileUnits units;
  splitIntoLanes(shape, rows, before, lanes);
  planUnits(shape, lanes, units);
  out = writeUnits(shape, units, out);
  forEachQuadrant<Lane>(shape, units, lanes, [&](const QuadrantPlan& plan, const uint32_t* first) HWY_ATTR {
    if (!plan.flat()) out = packQuadrant(plan, first, out);
  });
}

template <class Lane>
void decodeAs(const TileShape& shape, const TileUnits& units, const uint8_t* in, bool delta, TileRows<uint8_t> rows) {
  LaneTile<Lane> lanes;
  forEachQuadrant<Lane>(shape, units, lanes, [&](const QuadrantPlan& plan, uint32_t* first) HWY_ATTR {
    unpackQuadrant<Lane>(plan, in, first);
  });
  mergeLanes(shape, lanes, delta, rows);
}

// Returns whether a component has more than 8 bits, so that the tile needs 16-bit lanes.
bool isDeep(const TileShape& shape) { return planeFieldBits(shape.layout) == 8; }

TileCost measure(const TileShape& shape, Rows rows, Rows before) {
  return (isDeep(shape) ? measureAs<uint16_t> : measureAs<uint8_t>)(shape, rows, before);
}

void write(const TileShape& shape, Rows rows, Rows before, uint8_t* out) {
  (isDeep(shape) ? writeAs<uint16_t> : writeAs<uint8_t>)(shape, rows, before, out);
}

Damage decode(const TileShape& shape, CodedBytes data, bool delta, TileRows<uint8_t> rows) {
  TileUnits units;
  const uint8_t* in = nullptr;
  if (const Damage damage = readUnits(shape, data, units, in); damage != Damage::kNone) return damage;
  (isDeep(shape) ? decodeAs<uint16_t> : decodeAs<uint8_t>)(shape, units, in, delta, rows);
  return Damage::kNone;
}

}  // namespace

TileCoder targetTileCoder() { return {measure, tileBytes, write, decode, writeUnchangedTile}; }

#endif
}  // namespace rdv::rdvideo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rdv::rdvideo {

HWY_EXPORT(targetTileCoder);

TileCoder simdTileCoder() { return HWY_DYNAMIC_DISPATCH(targetTileCoder)(); }

}  // namespace rdv::rdvideo
#endif
