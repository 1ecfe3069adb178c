#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/limits.h"

// Describes a pixel format as data, so that one codec handles all formats. A picture has up to four planes, a plane is
// a grid of words, and a word is divided into components, which are bit fields. docs/format/pixels.md has the rules.
namespace rdv {

// Says what a component means. The values are stored in files.
enum class Role : uint8_t {
  kPadding = 0,  // bits that are not shown, but are still preserved
  kRed = 1,
  kGreen = 2,
  kBlue = 3,
  kLuma = 4,
  kCb = 5,
  kCr = 6,
  kAlpha = 7,
  kIndex = 8,  // an index into the palette plane
  kOther = 9,  // anything else, such as half of a float, a Bayer sample or eight 1-bit pixels
};

// A field of `bits` bits in a word, whose lowest bit is bit `shift`.
struct Component {
  Role role = Role::kPadding;
  uint8_t shift = 0;
  uint8_t bits = 0;

  [[nodiscard]] constexpr uint32_t maxValue() const { return (uint32_t{1} << bits) - 1; }
  [[nodiscard]] constexpr uint32_t mask() const { return maxValue() << shift; }
  // Extracts this component from a word.
  [[nodiscard]] constexpr uint32_t of(uint32_t word) const { return word >> shift & maxValue(); }
  bool operator==(const Component&) const = default;
};

// A grid of little-endian words. Its components fill the word from bit 0 up, with no gap, so every word is valid.
struct PlaneLayout {
  uint8_t wordBytes = 0;  // 1, 2 or 4
  uint8_t shiftX = 0;     // One word covers 2^shiftX pixels across. The width in words is rounded up.
  uint8_t shiftY = 0;     // One row of words covers 2^shiftY rows of pixels.
  bool palette = false;   // A palette has 256 x 1 words, whatever the picture's size.
  uint8_t count = 0;      // the number of components in use
  std::array<Component, kMaxComponents> components{};

  // Makes a layout from (role, bits) pairs, with the lowest bits first.
  static PlaneLayout of(std::initializer_list<std::pair<Role, int>> parts, int shiftX = 0, int shiftY = 0);
  [[nodiscard]] std::span<const Component> used() const { return {components.data(), count}; }

  // Adds a component above the others and grows the word to hold it.
  void append(Role role, int bits);
  bool operator==(const PlaneLayout&) const = default;
};

struct PixelLayout {
  std::string name;  // the source's pixel format, such as "gbrp", which exports restore
  std::vector<PlaneLayout> planes;

  [[nodiscard]] bool has(Role role) const;

  bool operator==(const PixelLayout&) const = default;
};

// Throws ErrorKind::kDamaged, with the cause, unless the layout keeps the rules above.
void validate(const PixelLayout& layout);

}  // namespace rdv
