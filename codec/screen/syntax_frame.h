#pragma once

#include <array>
#include <cstdint>

#include "codec/screen/format.h"
#include "codec/screen/pixel_rules.h"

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

// The last few things used, the latest first.
template <class T, int kLength>
struct Recent {
  std::array<T, kLength> items;

  // Returns kLength if it is missing.
  [[nodiscard]] constexpr int find(const T& item) const {
    int found = kLength;
    for (int i = kLength - 1; i >= 0; --i) found = items[i] == item ? i : found;
    return found;
  }
  // Constant indices keep the list in a GPU's registers.
  [[nodiscard]] constexpr T at(int index) const {
    T item = items[0];
    for (int i = 1; i < kLength; ++i) item = i == index ? items[i] : item;
    return item;
  }
  constexpr void use(const T& item) {
    const int found = find(item);
    for (int i = kLength - 1; i > 0; --i) items[i] = i <= found ? items[i - 1] : items[i];
    items[0] = item;
  }
};

}  // namespace rdv::screen
