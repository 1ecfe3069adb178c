// Moves a tile between its words and lanes, the form in which vector code works on all components at once.
// Included once for each Highway target.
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
namespace wide = tiled::HWY_NAMESPACE;
using wide::WideRow, wide::Words, wide::narrowRow, wide::wideRow;

using TileWords = std::array<uint32_t, kTileWords>;

// A whole tile with 32 bits a pixel and sheet: four 8-bit lanes in one sheet, or two 16-bit lanes in each of two.
template <class Lane>
struct Lanes {
  static constexpr int kPerSheet = 4 / sizeof(Lane);
  static constexpr int kSheets = sizeof(Lane);

  static constexpr int sheetOf(int component) { return component / kPerSheet; }
  static constexpr int shiftOf(int component) { return component % kPerSheet * 8 * static_cast<int>(sizeof(Lane)); }
  static constexpr int sheetsFor(const PlaneLayout& layout) { return divideUp(layout.count, kPerSheet); }

  alignas(64) std::array<TileWords, kSheets> sheets;
};

// Whether the words are their own lanes.
inline bool isBytewise(const PlaneLayout& layout) {
  return std::all_of(layout.components.begin(), layout.components.begin() + layout.count,
                     [](const Component& component) { return component.bits == 8; });
}

// Adding or subtracting 128 modulo 256 flips the top bit.
inline constexpr uint32_t kByteOffsets = 0x80808080;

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

inline void addSamples(const Component& component, int shift, const uint32_t* words, const uint32_t* before,
                       uint32_t* samples) {
  const Words d;
  for (size_t x = 0; x < kTileSide; x += hn::Lanes(d)) {
    auto v = hn::ShiftRightSame(hn::LoadU(d, words + x), component.shift);
    if (before != nullptr) {
      v = hn::Sub(hn::Add(v, hn::Set(d, offsetOf(component))),
                  hn::ShiftRightSame(hn::LoadU(d, before + x), component.shift));
    }
    v = hn::ShiftLeftSame(hn::And(v, hn::Set(d, component.maxValue())), shift);
    hn::StoreU(hn::Or(v, hn::LoadU(d, samples + x)), d, samples + x);
  }
}

// Fills the rows of all blocks that touch the picture with the samples of an I-frame or a D-frame.
template <class Lane>
void spread(const TileShape& shape, Rows rows, Rows before, Lanes<Lane>& lanes) {
  const bool bytewise = isBytewise(shape.layout);
  std::array<WideRow, 2> spare;
  for (int y = 0, end = divideUp(shape.tile.height, kBlockSide) * kBlockSide; y < end; ++y) {
    const int source = std::min(y, shape.tile.height - 1);
    const uint32_t* now = wideRow(shape, rows.row(source), spare[0]);
    const uint32_t* then = before.first == nullptr ? nullptr : wideRow(shape, before.row(source), spare[1]);
    const int at = y * kTileSide;
    if (bytewise) {
      bytewiseSamples(now, then, &lanes.sheets[0][at]);
      continue;
    }
    for (TileWords& sheet : lanes.sheets) std::fill_n(&sheet[at], kTileSide, 0);
    for (int c = 0; c < shape.layout.count; ++c) {
      addSamples(shape.layout.components[c], lanes.shiftOf(c), now, then, &lanes.sheets[lanes.sheetOf(c)][at]);
    }
  }
}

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

inline void addComponent(const Component& component, int shift, const uint32_t* samples, const uint32_t* before,
                         uint32_t* words) {
  const Words d;
  for (size_t x = 0; x < kTileSide; x += hn::Lanes(d)) {
    auto v = hn::ShiftRightSame(hn::LoadU(d, samples + x), shift);
    if (before != nullptr) {
      v = hn::Add(hn::Sub(v, hn::Set(d, offsetOf(component))),
                  hn::ShiftRightSame(hn::LoadU(d, before + x), component.shift));
    }
    v = hn::ShiftLeftSame(hn::And(v, hn::Set(d, component.maxValue())), component.shift);
    hn::StoreU(hn::Or(v, hn::LoadU(d, words + x)), d, words + x);
  }
}

// The inverse of spread, in place.
template <class Lane>
void collect(const TileShape& shape, const Lanes<Lane>& lanes, bool delta, TileRows<uint8_t> rows) {
  const bool bytewise = isBytewise(shape.layout);
  const bool direct = bytewise && shape.layout.wordBytes == 4 && shape.tile.width == kTileSide;
  const uint32_t liveMask = shape.live.mask(shape.layout);
  WideRow spare;
  std::array<uint32_t, kTileSide> words;
  for (int y = 0; y < shape.tile.height; ++y) {
    const uint32_t* before = delta ? wideRow(shape, rows.row(y), spare) : nullptr;
    const int at = y * kTileSide;
    if (bytewise) {
      uint32_t* out = direct ? reinterpret_cast<uint32_t*>(rows.row(y)) : words.data();
      bytewiseWords(&lanes.sheets[0][at], before, liveMask, shape.live.constants, out);
    } else {
      words.fill(shape.live.constants);
      for (int c = 0; c < shape.layout.count; ++c) {
        if (!shape.live.has(c)) continue;
        addComponent(shape.layout.components[c], lanes.shiftOf(c), &lanes.sheets[lanes.sheetOf(c)][at], before,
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
