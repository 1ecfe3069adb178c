// Implements decodeRdvideo() of tile.h, with the names and numbers of docs/format/rdvideo.md.
#include <array>

#include "tests/reference/tiled/tile.h"

namespace rdv::reference::tiled {
namespace {

struct Unit {
  Component component;
  int code = 0;
  std::array<int, 4> rd{};  // for each quadrant
  std::array<int, 4> minimum{};
};

struct UnitBlock {
  Area area;
  std::vector<Unit> units;
};

std::vector<UnitBlock> readCodes(BitReader& in, const TileContext& tile) {
  std::vector<UnitBlock> blocks;
  for (const Area& area : tile.blocks(8)) {
    UnitBlock block{area};
    for (const Component& component : tile.live) block.units.push_back({component, in.small(tile.fieldBits())});
    blocks.push_back(block);
  }
  in.skipToByte();
  return blocks;
}

void readHeader(BitReader& in, const TileContext& tile, Unit& unit) {
  const int b = unit.component.bits;
  damagedIf(unit.code > b + 1, "a code exceeds b + 1");
  if (unit.code < b) {
    unit.minimum.fill(in.small(minimumBits(unit.component)));
    unit.rd.fill(unit.code);
  } else if (unit.code == b) {
    unit.minimum.fill(0);
    unit.rd.fill(b);
  } else {
    for (int& rd : unit.rd) rd = in.small(tile.fieldBits());
    for (int& minimum : unit.minimum) minimum = in.small(minimumBits(unit.component));
  }
  for (const int rd : unit.rd) damagedIf(rd > b, "an RD exceeds b");
  for (const int minimum : unit.minimum) damagedIf(len(minimum) > b, "a minimum needs more than b bits");
}

void readQuadrant(BitReader& in, const TileContext& tile, const Area& block, int quadrant, const Unit& unit,
                  Image& plane) {
  std::array<int, 16> distances{};
  for (int bit = 0; bit < unit.rd[quadrant]; ++bit) {
    for (int& distance : distances) distance += in.small(1) << bit;
  }
  const Component& component = unit.component;
  for (int i = 0; i < 16; ++i) {
    const int x = block.x + quadrant % 2 * 4 + i % 4;
    const int y = block.y + quadrant / 2 * 4 + i / 4;
    if (!plane.has(x, y)) continue;
    const int sample = unit.minimum[quadrant] + distances[i];
    const int offset = 1 << (component.bits - 1);
    put(plane(x, y), component, tile.key ? sample : component.of(tile.previous(x, y)) + sample - offset);
  }
}

}  // namespace

void decodeRdvideo(const TileContext& tile, std::span<const uint8_t> data, Image& plane) {
  BitReader in(data, "the sections do not fill a tile's data exactly");
  std::vector<UnitBlock> blocks = readCodes(in, tile);
  for (UnitBlock& block : blocks) {
    for (Unit& unit : block.units) readHeader(in, tile, unit);
  }
  for (const UnitBlock& block : blocks) {
    for (int quadrant = 0; quadrant < 4; ++quadrant) {
      for (const Unit& unit : block.units) readQuadrant(in, tile, block.area, quadrant, unit, plane);
    }
  }
  in.mustBeAtEnd();
}

}  // namespace rdv::reference::tiled
