#pragma once

#include <cstddef>
#include <cstdint>

namespace rdv::archive {

// The surroundings of the word that is being coded, in both planes of a Canvas.
struct Neighbours {
  const uint32_t* words;
  const uint32_t* bases;
  ptrdiff_t stride;

  [[nodiscard]] uint32_t at(int dx, int dy) const { return words[dy * stride + dx]; }
  [[nodiscard]] uint32_t baseAt(int dx, int dy) const { return bases[dy * stride + dx]; }
  [[nodiscard]] uint32_t left() const { return at(-1, 0); }
  [[nodiscard]] uint32_t above() const { return at(0, -1); }
  [[nodiscard]] uint32_t aboveLeft() const { return at(-1, -1); }
  [[nodiscard]] uint32_t aboveRight() const { return at(1, -1); }
  [[nodiscard]] uint32_t base() const { return *bases; }
};

}  // namespace rdv::archive
