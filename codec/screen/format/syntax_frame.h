#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "codec/screen/format/format.h"
#include "codec/screen/format/pixel_rules.h"

// What the syntax of block copies and that of tiles have in common: the parameters that a plane's header sets, and the
// move-to-front list of recent motion vectors or bases.
namespace rdv::screen {

// Holds everything that the segments of one plane of a frame depend on, apart from the frequency tables.
struct FrameRules {
  PlaneSize size;
  Channels channels;
  uint32_t references = 0;  // a bit for each reference that holds a picture
  uint32_t oldColours = 0;  // the size of the palette before this frame
  uint32_t newColours = 0;  // how many this frame appends
  int vectorCount = 0;
  std::array<MotionVector, kMaxVectors> vectors{};

  [[nodiscard]] constexpr bool has(uint32_t reference) const {
    return reference < kReferences && (references >> reference & 1) != 0;
  }
  // Returns whether the base is legal for the area: a vector's reference must exist, and its source lie in the plane.
  [[nodiscard]] constexpr bool allows(Base base, const Region& area) const {
    return base.isFill() || (has(base.reference) && size.holds(area, base.dx(), base.dy()));
  }
};

// A move-to-front list of the last few vectors or bases used. The items are stored as integers and are accessed only at
// constant indices, so that a GPU can keep the list, and the object that holds it, in registers.
template <class T, int kLength>
class RecentList {
 public:
  constexpr explicit RecentList(T item) {
    RDV_UNROLL
    for (int i = 0; i < kLength; ++i) items_[i] = std::bit_cast<uint64_t>(item);
  }

  // Returns the item's index, or kLength if it is not in the list.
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
  // Puts the item in front and removes entry `dropped`, or by default the last.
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
