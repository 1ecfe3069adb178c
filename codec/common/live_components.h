#pragma once

#include <cstdint>

#include "core/picture/layout.h"

// A component that has one value throughout a frame's plane, such as opaque alpha, is stored once. The others are that
// plane's live components, and only they are coded (docs/format/digest.md). Every encoder and decoder uses this, on the
// CPU and in kernels.
namespace rdv {

struct LiveComponents {
  uint8_t set = 0;         // bit c is set if component c is live
  uint32_t constants = 0;  // a word with the values of the other components, and zeros in the bits of live ones

  [[nodiscard]] constexpr bool has(int component) const { return (set >> component & 1) != 0; }
  [[nodiscard]] constexpr int count() const { return (set & 1) + (set >> 1 & 1) + (set >> 2 & 1) + (set >> 3 & 1); }
  // Returns the bits of a word that belong to live components.
  [[nodiscard]] constexpr uint32_t mask(const PlaneLayout& layout) const {
    uint32_t bits = 0;
    for (int c = 0; c < layout.count; ++c) bits |= has(c) ? layout.components[c].mask() : 0;
    return bits;
  }
  // Returns whether these fields are valid for the layout. A decoder checks this of what it reads from a packet.
  [[nodiscard]] constexpr bool fits(const PlaneLayout& layout) const {
    return set >> layout.count == 0 && (constants & mask(layout)) == 0 &&
           uint64_t{constants} >> (8 * layout.wordBytes) == 0;
  }
  bool operator==(const LiveComponents&) const = default;
};

}  // namespace rdv
