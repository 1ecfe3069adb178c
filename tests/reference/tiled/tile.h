#pragma once

#include "tests/reference/tiled/bit_reader.h"

// Declares the reference tile decoder of each tiled codec, and the helpers that they share with the stream generator.
namespace rdv::reference::tiled {

inline std::vector<Component> liveComponents(const Shape& shape, uint32_t liveSet) {
  std::vector<Component> live;
  for (size_t c = 0; c < shape.components.size(); ++c) {
    if ((liveSet >> c & 1) != 0) live.push_back(shape.components[c]);
  }
  return live;
}

// Returns the mask of the components that are not live. Only these bits may be set in the plane's constants.
inline uint32_t constantBits(const Shape& shape, uint32_t liveSet) {
  uint32_t mask = 0;
  for (const Component& component : liveComponents(shape, ~liveSet)) mask |= component.mask();
  return mask;
}

// Sets one component of a word to `sample` modulo 2^b.
inline void put(uint32_t& word, const Component& component, int sample) {
  word = (word & ~component.mask()) | (static_cast<uint32_t>(sample) << component.shift & component.mask());
}

// Holds all that is needed to decode a tile, apart from its data.
struct TileContext {
  const Shape& shape;
  Area area;
  std::vector<Component> live;
  bool key = false;
  const Image& previous;

  [[nodiscard]] int words() const { return area.width * area.height; }

  // Blocks are whole squares, and may reach beyond the plane.
  [[nodiscard]] std::vector<Area> blocks(int side) const {
    std::vector<Area> squares;
    for (int y = 0; y < area.height; y += side) {
      for (int x = 0; x < area.width; x += side) squares.push_back({area.x + x, area.y + y, side, side});
    }
    return squares;
  }

  // A value packs a word's live components (docs/format/tiled.md, "Values").
  [[nodiscard]] int valueBits() const {
    int sum = 0;
    for (const Component& component : live) sum += component.bits;
    return sum;
  }
  [[nodiscard]] int valueBytes() const { return (valueBits() + 7) / 8; }
  void putValue(uint32_t& word, uint32_t value) const {
    for (const Component& component : live) {
      put(word, component, static_cast<int>(value % (1U << component.bits)));
      value >>= component.bits;
    }
  }

  // Returns the width of a field (docs/format/rdvideo.md, "A tile"). Components that are not live count too.
  [[nodiscard]] int fieldBits() const {
    return std::ranges::any_of(shape.components, [](const Component& component) { return component.bits > 8; }) ? 8 : 4;
  }
};

inline int minimumBits(const Component& component) { return component.bits > 8 ? 16 : 8; }

// Each sets the live components of the tile's words in `plane`, or throws Damage.
void decodeTile(Codec codec, const TileContext& tile, std::span<const uint8_t> data, Image& plane);
void decodeRdvideo(const TileContext& tile, std::span<const uint8_t> data, Image& plane);
void decodeDpcmGr(const TileContext& tile, std::span<const uint8_t> data, Image& plane);
void decodeDiffIndex(const TileContext& tile, std::span<const uint8_t> data, Image& plane);
void decodeRle(const TileContext& tile, std::span<const uint8_t> data, Image& plane);

}  // namespace rdv::reference::tiled
