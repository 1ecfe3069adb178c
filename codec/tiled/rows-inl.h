// SIMD helpers that the tiled codecs share. They widen a tile's rows to 32-bit words and narrow them again, so that one
// loop serves all word sizes, and they pack words into values. This file is included once for each Highway target.
#if defined(RDV_TILED_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RDV_TILED_ROWS_INL
#undef RDV_TILED_ROWS_INL
#else
#define RDV_TILED_ROWS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "codec/tiled/tile_coder.h"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace rdv::tiled::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

inline constexpr size_t kMaxLanes = 16;
using Words = hn::CappedTag<uint32_t, kMaxLanes>;
// A row of 32-bit words, with room for a vector that starts at its last word.
using WideRow = std::array<uint32_t, kTileSide + kMaxLanes>;

// Returns one row of a tile as 64 words of 32 bits, where those beyond the tile's width repeat the last. It returns the
// picture's own row if that already has this form, and otherwise fills `scratch`.
inline const uint32_t* widenRow(const TileShape& shape, const uint8_t* row, WideRow& scratch) {
  const int width = shape.tile.width;
  if (shape.layout.wordBytes == 4) {
    if (width == kTileSide) return reinterpret_cast<const uint32_t*>(row);
    std::memcpy(scratch.data(), row, sizeof(uint32_t) * width);
  } else if (shape.layout.wordBytes == 2) {
    std::copy_n(reinterpret_cast<const uint16_t*>(row), width, scratch.begin());
  } else {
    std::copy_n(row, width, scratch.begin());
  }
  std::fill(scratch.begin() + width, scratch.begin() + kTileSide, scratch[width - 1]);
  return scratch.data();
}

// Stores as many of the words as the tile is wide, in the plane's word size.
inline void narrowRow(const TileShape& shape, const uint32_t* words, uint8_t* row) {
  const int width = shape.tile.width;
  if (shape.layout.wordBytes == 4 && width == kTileSide) {
    for (size_t x = 0; x < kTileSide; x += hn::Lanes(Words())) {
      hn::StoreU(hn::LoadU(Words(), words + x), Words(), reinterpret_cast<uint32_t*>(row) + x);
    }
  } else if (shape.layout.wordBytes == 4) {
    std::memcpy(row, words, sizeof(uint32_t) * width);
  } else if (shape.layout.wordBytes == 2) {
    std::transform(words, words + width, reinterpret_cast<uint16_t*>(row),
                   [](uint32_t word) { return static_cast<uint16_t>(word); });
  } else {
    std::transform(words, words + width, row, [](uint32_t word) { return static_cast<uint8_t>(word); });
  }
}

// Returns a mask with bit i set if a[i] and b[i] differ, for the first kCount words.
template <size_t kCount>
HWY_INLINE uint64_t differingWords(const uint32_t* a, const uint32_t* b) {
  const Words d;
  uint64_t bits = 0;
  for (size_t next = 0; next < kCount; next += hn::Lanes(d)) {
    const size_t x = std::min(next, kCount - hn::Lanes(d));
    uint64_t part = 0;
    hn::StoreMaskBits(d, hn::Ne(hn::LoadU(d, a + x), hn::LoadU(d, b + x)), reinterpret_cast<uint8_t*>(&part));
    bits |= part << x;
  }
  return bits;
}

// Converts words to values and back, four at a time: it applies ValueRules to a vector, and a byte shuffle closes or
// opens the gaps between values. It may read and write up to three words, or 16 bytes of values, past the end.
class ValuePacker {
 public:
  explicit ValuePacker(const TileShape& shape) : rules_(shape) {
    for (int value = 0; value < 4; ++value) {
      for (int byte = 0; byte < rules_.bytes; ++byte) {
        narrowing_[value * rules_.bytes + byte] = static_cast<uint8_t>(value * 4 + byte);
        widening_[value * 4 + byte] = static_cast<uint8_t>(value * rules_.bytes + byte);
      }
    }
  }

  [[nodiscard]] const ValueRules& rules() const { return rules_; }

  // Both return the end of the values.
  uint8_t* pack(const uint32_t* words, size_t count, uint8_t* out) const {
    const ValueRules rules = rules_;
    const auto order = hn::LoadU(Bytes(), narrowing_.data());
    for (size_t i = 0; i < count; i += 4) {
      const auto four = hn::LoadU(Four(), words + i);
      const auto values = hn::Or(hn::ShiftRightSame(hn::And(four, hn::Set(Four(), rules.masks[0])), rules.shifts[0]),
                                 hn::ShiftRightSame(hn::And(four, hn::Set(Four(), rules.masks[1])), rules.shifts[1]));
      hn::StoreU(hn::TableLookupBytes(hn::BitCast(Bytes(), values), order), Bytes(), out + i * rules.bytes);
    }
    return out + count * rules.bytes;
  }

  const uint8_t* unpack(const uint8_t* in, size_t count, uint32_t* words) const {
    const ValueRules rules = rules_;
    const auto order = hn::LoadU(Bytes(), widening_.data());
    for (size_t i = 0; i < count; i += 4) {
      const auto values = hn::BitCast(Four(), hn::TableLookupBytes(hn::LoadU(Bytes(), in + i * rules.bytes), order));
      auto four = hn::Set(Four(), rules.constants);
      four = hn::OrAnd(four, hn::ShiftLeftSame(values, rules.shifts[0]), hn::Set(Four(), rules.masks[0]));
      four = hn::OrAnd(four, hn::ShiftLeftSame(values, rules.shifts[1]), hn::Set(Four(), rules.masks[1]));
      hn::StoreU(four, Four(), words + i);
    }
    return in + count * rules.bytes;
  }

 private:
  using Four = hn::FixedTag<uint32_t, 4>;
  using Bytes = hn::FixedTag<uint8_t, 16>;

  ValueRules rules_;
  std::array<uint8_t, 16> narrowing_{};
  std::array<uint8_t, 16> widening_{};
};

// Writes the value of every word of the tile in raster order. readValues is the inverse.
inline void writeValues(const TileShape& shape, Rows rows, uint8_t* out) {
  const ValuePacker packer(shape);
  WideRow scratch;
  for (int y = 0; y < shape.tile.height; ++y) {
    out = packer.pack(widenRow(shape, rows.row(y), scratch), shape.tile.width, out);
  }
}

inline void readValues(const TileShape& shape, const uint8_t* in, TileRows<uint8_t> rows) {
  const ValuePacker packer(shape);
  WideRow words;
  for (int y = 0; y < shape.tile.height; ++y) {
    in = packer.unpack(in, shape.tile.width, words.data());
    narrowRow(shape, words.data(), rows.row(y));
  }
}

}  // namespace rdv::tiled::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
