#pragma once

#include <cstddef>
#include <cstdint>

#include "codec/archive/model/format.h"

namespace rdv::archive {

// The words around one word, in both planes of a Canvas.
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
  // Returns those of the word to the right.
  [[nodiscard]] Neighbours next() const { return {words + 1, bases + 1, stride}; }
};

// What the later stages of the drawing model know about the word that is being coded.
struct Surroundings {
  Neighbours near;
  const Channels& channels;
  uint32_t plane;
  uint32_t background;  // the colour of the last flat area
  // These hash where the edges lie in a wide and in a narrow window. They do not depend on the colours.
  uint32_t shape;
  uint32_t narrowShape;
};

}  // namespace rdv::archive
