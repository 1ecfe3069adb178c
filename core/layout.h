#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/limits.h"

namespace rdv {

// What a component means. The values are stored in files.
enum class Role : uint8_t {
  kPadding = 0,  // bits that show nothing but come back as they were
  kRed = 1,
  kGreen = 2,
  kBlue = 3,
  kLuma = 4,
  kCb = 5,
  kCr = 6,
  kAlpha = 7,
  kIndex = 8,  // into the palette plane
  kOther = 9,  // half of a float, a Bayer sample, eight 1-bit pixels
};

struct Component {
  Role role = Role::kPadding;
  uint8_t shift = 0;
  uint8_t bits = 0;

  [[nodiscard]] constexpr uint32_t maxValue() const { return (uint32_t{1} << bits) - 1; }
  [[nodiscard]] constexpr uint32_t mask() const { return maxValue() << shift; }
  [[nodiscard]] constexpr uint32_t of(uint32_t word) const { return word >> shift & maxValue(); }
  bool operator==(const Component&) const = default;
};

// A grid of little-endian words. Its components fill the word from bit 0 up, with no gap, so every word is valid.
struct PlaneLayout {
  uint8_t wordBytes = 0;  // 1, 2 or 4
  uint8_t shiftX = 0;     // one word for 2^shiftX pixels across, rounded up
  uint8_t shiftY = 0;
  bool palette = false;  // 256 x 1 words whatever the picture's size
  uint8_t count = 0;
  std::array<Component, kMaxComponents> components{};

  // From (role, bits) pairs, lowest bits first.
  static PlaneLayout of(std::initializer_list<std::pair<Role, int>> parts, int shiftX = 0, int shiftY = 0);
  [[nodiscard]] std::span<const Component> used() const { return {components.data(), count}; }

  // Adds a component above the others and grows the word to hold it.
  void append(Role role, int bits);
  bool operator==(const PlaneLayout&) const = default;
};

struct PixelLayout {
  std::string name;  // of the pixel format that the source had and that exports restore, such as "gbrp"
  std::vector<PlaneLayout> planes;

  [[nodiscard]] bool has(Role role) const;

  bool operator==(const PixelLayout&) const = default;
};

// Throws ErrorKind::kDamaged, with the cause, unless the layout keeps the rules above.
void validate(const PixelLayout& layout);

}  // namespace rdv
