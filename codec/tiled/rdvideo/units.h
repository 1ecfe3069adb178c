#pragma once

#include <array>
#include <cstdint>

#include "codec/tiled/rdvideo/format.h"
#include "codec/tiled/tile_coder.h"

// Plans, writes and reads the codes and headers of an rdvideo tile, which is everything but its bit planes. The scalar
// and the SIMD code share this.
namespace rdv::rdvideo {

using tiled::CodedBytes;
using tiled::Rows;
using tiled::TileCoder;
using tiled::TileCost;
using tiled::TileShape;

// How one unit is stored. Whatever its form, each quadrant has a minimum and an RD.
struct Unit {
  uint8_t code;
  std::array<uint8_t, kQuadrants> rd;
  std::array<uint16_t, kQuadrants> minimum;

  // Chooses the shortest form for a unit whose quadrants have these ranges.
  static Unit plan(const UnitRules& rules, const std::array<Range, kQuadrants>& quadrants) {
    Unit unit{};
    Range block = quadrants[0];
    for (int q = 0; q < kQuadrants; ++q) {
      block = {std::min(block.low, quadrants[q].low), std::max(block.high, quadrants[q].high)};
      unit.rd[q] = static_cast<uint8_t>(quadrants[q].relativeDistance());
      unit.minimum[q] = static_cast<uint16_t>(quadrants[q].low);
    }
    const int code = rules.choose(block.relativeDistance(), unit.bitPlanes());
    if (code != rules.splitCode()) return unsplit(code, code == rules.rawCode() ? 0 : block.low);
    unit.code = static_cast<uint8_t>(code);
    return unit;
  }

  // Returns a unit that is one 8x8 block, or raw.
  static Unit unsplit(int code, uint32_t low) {
    const auto rd = static_cast<uint8_t>(code);
    const auto minimum = static_cast<uint16_t>(low);
    return {rd, {rd, rd, rd, rd}, {minimum, minimum, minimum, minimum}};
  }

  [[nodiscard]] int bitPlanes() const { return rd[0] + rd[1] + rd[2] + rd[3]; }
};

// Indexed by block, in raster order over the blocks that touch the picture, then by component.
using TileUnits = std::array<std::array<Unit, kMaxComponents>, kTileBlocks>;

std::array<UnitRules, kMaxComponents> unitRules(const PlaneLayout& layout);

// Returns the bytes that each component's units take without their codes.
TileCost componentCosts(const TileShape& shape, const TileUnits& units);
// Returns the length of the tile's data: the codes, and the costs of the live components.
uint32_t tileBytes(const TileShape& shape, TileCost cost, bool delta);

// Writes the codes and headers, and returns where the bit planes go.
uint8_t* writeUnits(const TileShape& shape, const TileUnits& units, uint8_t* out);

// Reads and checks the codes and headers, and sets `bitPlanes` to what follows them. The bit planes must fill the rest
// of `data` exactly.
Damage readUnits(const TileShape& shape, CodedBytes data, TileUnits& units, const uint8_t*& bitPlanes);

// Writes a D-frame's tile that did not change, and returns its length.
size_t writeUnchangedTile(const TileShape& shape, uint8_t* out);

}  // namespace rdv::rdvideo
