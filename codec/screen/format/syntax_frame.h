#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "codec/screen/format/format.h"
#include "codec/screen/format/pixel_rules.h"

namespace rdv::screen {

// What the segments of one plane of a frame depend on, apart from the tables.
struct FrameRules {
  PlaneSize size;
  Channels channels;
  uint32_t references = 0;  // a bit for each that holds a picture
  uint32_t oldColours = 0;  // in the palette before this frame
  uint32_t newColours = 0;
  int vectorCount = 0;
  std::array<Vector, kMaxVectors> vectors{};

  [[nodiscard]] constexpr bool has(uint32_t reference) const {
    return reference < kReferences && (references >> reference & 1) != 0;
  }
  [[nodiscard]] constexpr bool allows(Base base, const Area& area) const {
    return base.isFill() || (has(base.reference) && size.holds(area, base.dx(), base.dy()));
  }
};

// The last few vectors or bases used, the latest first. As plain numbers at constant indices they stay in a GPU's
// registers, and so does the object that holds the list.
template <class T, int kLength>
class Recent {
 public:
  constexpr explicit Recent(T item) {
    RDV_UNROLL
    for (int i = 0; i < kLength; ++i) items_[i] = std::bit_cast<uint64_t>(item);
  }

  // Returns kLength if it is missing.
  [[nodiscard]] constexpr int find(T item) const {
    int found = kLength;
    RDV_UNROLL
    for (int i = kLength - 1; i >= 0; --i) found = items_[i] == std::bit_cast<uint64_t>(item) ? i : found;
    return found;
  }
  [[nodiscard]] constexpr T at(int index) const {
    uint64_t item = 0;
    RDV_UNROLL
    for (int i = 0; i < kLength; ++i) item |= items_[i] & (i == index ? ~uint64_t{0} : 0);
    return std::bit_cast<T>(item);
  }
  constexpr void use(T item) { push(item, find(item)); }
  // Puts the item in front, in place of entry `dropped` or the last.
  constexpr void push(T item, int dropped = kLength) {
    RDV_UNROLL
    for (int i = kLength - 1; i > 0; --i) {
      const uint64_t before = items_[i - 1];
      const uint64_t own = items_[i];
      items_[i] = i <= dropped ? before : own;
    }
    items_[0] = std::bit_cast<uint64_t>(item);
  }

 private:
  std::array<uint64_t, kLength> items_{};
};

}  // namespace rdv::screen
