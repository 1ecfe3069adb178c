// Converts a tile between its words and a form in which each component has an 8-bit or 16-bit SIMD lane of its own, so
// that tile_simd.cpp works on all components at once. The differences of a D-frame are taken and undone on the way.
// This file is included once for each Highway target.
#if defined(RDV_RDVIDEO_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RDV_RDVIDEO_LANES_INL
#undef RDV_RDVIDEO_LANES_INL
#else
#define RDV_RDVIDEO_LANES_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "codec/tiled/rdvideo/units.h"
#include "codec/tiled/rows-inl.h"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace rdv::rdvideo::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
namespace simd = tiled::HWY_NAMESPACE;
using simd::WideRow, simd::Words, simd::narrowRow, simd::widenRow;

using TileWords = std::array<uint32_t, kTileWords>;

// A tile as layers with 32 bits for each word. With 8-bit lanes, one layer holds all four components. With 16-bit
// lanes, each of two layers holds two.
template <class Lane>
struct LaneTile {
  static constexpr int kPerLayer = 4 / sizeof(Lane);
  static constexpr int kLayers = sizeof(Lane);

  static constexpr int layerIndex(int component) { return component / kPerLayer; }
  static constexpr int laneShift(int component) { return component % kPerLayer * 8 * static_cast<int>(sizeof(Lane)); }
  static constexpr int layerCount(const PlaneLayout& layout) { return divideUp(layout.count, kPerLayer); }

  alignas(64) std::array<TileWords, kLayers> layers;
};

// Returns whether all components have 8 bits, so that the words already are lanes.
inline bool isBytewise(const PlaneLayout& layout) {
  return std::all_of(layout.components.begin(), layout.components.begin() + layout.count,
                     [](const Component& component) { return component.bits == 8; });
}

// Adding or subtracting 128 modulo 256 flips the top bit.
inline constexpr uint32_t kByteOffsets = 0x80808080;

// Computes one row of samples for such a layout. `before` is null in an I-frame.
inline void bytewiseSamples(const uint32_t* words, const uint32_t* before, uint32_t* samples) {
  const Words d;
  const hn::Repartition<uint8_t, Words> bytes;
  for (size_t x = 0; x < kTileSide; x += hn::Lanes(d)) {
    auto v = hn::LoadU(d, words + x);
    if (before != nullptr) {
      const auto change = hn::Sub(hn::BitCast(bytes, v), hn::BitCast(bytes, hn::LoadU(d, before + x)));
      v = hn::Xor(hn::BitCast(d, change), hn::Set(d, kByteOffsets));
    }
    hn::StoreU(v, d, samples + x);
  }
}

// ORs one component's samples for one row into their lanes, which start at bit `shift`.
inline void addSamples(const Component& component, int shift, const uint32_t* words, const uint32_t* before,
                       uint32_t* samples) {
  const Words d;
  for (size_t x = 0; x < kTileSide; x += hn::Lanes(d)) {
    auto v = hn::ShiftRightSame(hn::LoadU(d, words + x), component.shift);
    if (before != nullptr) {
      v = hn::Sub(hn::Add(v, hn::Set(d, differenceOffset(component))),
                  hn::ShiftRightSame(hn::LoadU(d, before + x), component.shift));
    }
    v = hn::ShiftLeftSame(hn::And(v, hn::Set(d, component.maxValue())), shift);
    hn::StoreU(hn::Or(v, hn::LoadU(d, samples + x)), d, samples + x);
  }
}

// Fills the rows of all blocks that touch the picture with the samples of an I-frame or a D-frame.
template <class Lane>
void splitIntoLanes(const TileShape& shape, Rows rows, Rows before, LaneTile<Lane>& lanes) {
  const bool bytewise = isBytewise(shape.layout);
  std::array<WideRow, 2> scratch;
  for (int y = 0, end = divideUp(shape.tile.height, kBlockSide) * kBlockSide; y < end; ++y) {
    const int source = std::min(y, shape.tile.height - 1);
    const uint32_t* current = widenRow(shape, rows.row(source), scratch[0]);
    const uint32_t* previous = before.first == nullptr ? nullptr : widenRow(shape, before.row(source), scratch[1]);
    const int at = y * kTileSide;
    if (bytewise) {
      bytewiseSamples(current, previous, &lanes.layers[0][at]);
      continue;
    }
    for (TileWords& layer : lanes.layers) std::fill_n(&layer[at], kTileSide, 0);
    for (int c = 0; c < shape.layout.count; ++c) {
      addSamples(shape.layout.components[c], lanes.laneShift(c), current, previous,
                 &lanes.layers[lanes.layerIndex(c)][at]);
    }
  }
}

// The inverse of bytewiseSamples. It also puts the constants into the components that are not live.
inline void bytewiseWords(const uint32_t* samples, const uint32_t* before, uint32_t liveMask, uint32_t constants,
                          uint32_t* words) {
  const Words d;
  const hn::Repartition<uint8_t, Words> bytes;
  for (size_t x = 0; x < kTileSide; x += hn::Lanes(d)) {
    auto v = hn::LoadU(d, samples + x);
    if (before != nullptr) {
      const auto sum = hn::Add(hn::BitCast(bytes, v), hn::BitCast(bytes, hn::LoadU(d, before + x)));
      v = hn::Xor(hn::BitCast(d, sum), hn::Set(d, kByteOffsets));
    }
    hn::StoreU(hn::OrAnd(hn::Set(d, constants), v, hn::Set(d, liveMask)), d, words + x);
  }
}

// The inverse of addSamples.
inline void addComponent(const Component& component, int shift, const uint32_t* samples, const uint32_t* before,
                         uint32_t* words) {
  const Words d;
  for (size_t x = 0; x < kTileSide; x += hn::Lanes(d)) {
    auto v = hn::ShiftRightSame(hn::LoadU(d, samples + x), shift);
    if (before != nullptr) {
      v = hn::Add(hn::Sub(v, hn::Set(d, differenceOffset(component))),
                  hn::ShiftRightSame(hn::LoadU(d, before + x), component.shift));
    }
    v = hn::ShiftLeftSame(hn::And(v, hn::Set(d, component.maxValue())), component.shift);
    hn::StoreU(hn::Or(v, hn::LoadU(d, words + x)), d, words + x);
  }
}

// The inverse of splitIntoLanes. For a delta, `rows` holds the frame before and is updated in place.
template <class Lane>
void mergeLanes(const TileShape& shape, const LaneTile<Lane>& lanes, bool delta, TileRows<uint8_t> rows) {
  const bool bytewise = isBytewise(shape.layout);
  const bool direct = bytewise && shape.layout.wordBytes == 4 && shape.tile.width == kTileSide;
  const uint32_t liveMask = shape.live.mask(shape.layout);
  WideRow scratch;
  std::array<uint32_t, kTileSide> words;
  for (int y = 0; y < shape.tile.height; ++y) {
    const uint32_t* before = delta ? widenRow(shape, rows.row(y), scratch) : nullptr;
    const int at = y * kTileSide;
    if (bytewise) {
      uint32_t* out = direct ? reinterpret_cast<uint32_t*>(rows.row(y)) : words.data();
      bytewiseWords(&lanes.layers[0][at], before, liveMask, shape.live.constants, out);
    } else {
      words.fill(shape.live.constants);
      for (int c = 0; c < shape.layout.count; ++c) {
        if (!shape.live.has(c)) continue;
        addComponent(shape.layout.components[c], lanes.laneShift(c), &lanes.layers[lanes.layerIndex(c)][at], before,
                     words.data());
      }
    }
    if (!direct) narrowRow(shape, words.data(), rows.row(y));
  }
}

}  // namespace rdv::rdvideo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
