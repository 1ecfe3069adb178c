#pragma once

#include <array>
#include <cstdint>

#include "codec/tiled/rdvideo/format.h"
#include "codec/tiled/tile_coder.h"

// The codes and headers of a tile, on the CPU: everything but the bit planes.
namespace rdv::rdvideo {

using tiled::Data;
using tiled::Rows;
using tiled::TileCoder;
using tiled::TileCost;
using tiled::TileShape;

// How one unit is stored. Whatever its form, each quadrant has a minimum and an RD.
struct Unit {
  uint8_t code;
  std::array<uint8_t, kQuadrants> rd;
  std::array<uint16_t, kQuadrants> minimum;

  static Unit plan(const UnitRules& rules, const std::array<Range, kQuadrants>& quadrants) {
    Unit unit{};
    Range block = quadrants[0];
    for (int q = 0; q < kQuadrants; ++q) {
      block = {std::min(block.low, quadrants[q].low), std::max(block.high, quadrants[q].high)};
      unit.rd[q] = static_cast<uint8_t>(quadrants[q].relativeDistance());
      unit.minimum[q] = static_cast<uint16_t>(quadrants[q].low);
    }
    const int code = rules.choose(block.relativeDistance(), unit.bitPlanes());
    if (code != rules.splitCode()) return whole(code, code == rules.rawCode() ? 0 : block.low);
    unit.code = static_cast<uint8_t>(code);
    return unit;
  }

  static Unit whole(int code, uint32_t low) {
    const auto rd = static_cast<uint8_t>(code);
    const auto minimum = static_cast<uint16_t>(low);
    return {rd, {rd, rd, rd, rd}, {minimum, minimum, minimum, minimum}};
  }

  [[nodiscard]] int bitPlanes() const { return rd[0] + rd[1] + rd[2] + rd[3]; }
};

// Indexed by block, in raster order over the blocks that touch the picture, then by component.
using TileUnits = std::array<std::array<Unit, kMaxComponents>, kTileBlocks>;

std::array<UnitRules, kMaxComponents> rulesOf(const PlaneLayout& layout);

// The bytes of a tile's units without their codes, for each component; and of the tile.
TileCost costOf(const TileShape& shape, const TileUnits& units);
uint32_t tileBytes(const TileShape& shape, TileCost cost, bool delta);

// Returns where the bit planes go.
uint8_t* writeUnits(const TileShape& shape, const TileUnits& units, uint8_t* out);

// Checks the codes, and that the bit planes, which it returns in `bitPlanes`, fill the rest of `data` exactly.
Damage readUnits(const TileShape& shape, Data data, TileUnits& units, const uint8_t*& bitPlanes);

// The bytes of a D-frame's tile that did not change. Returns their number.
size_t writeStillTile(const TileShape& shape, uint8_t* out);

}  // namespace rdv::rdvideo
