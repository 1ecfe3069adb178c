// Implements decodeDiffIndex() of tile.h, with the names and numbers of docs/format/diff-index.md.
#include "tests/reference/tiled/tile.h"

namespace rdv::reference::tiled {
namespace {

// Returns a bit for each word of the tile, in raster order.
std::vector<bool> readIndex(BitReader& in, const Area& area) {
  std::vector<bool> index;
  for (int y = 0; y < area.height; ++y) {
    for (int x = 0; x < area.width; ++x) index.push_back(in.flag());
    for (int x = area.width; x % 8 != 0; ++x) damagedIf(in.flag(), "an index sets a bit beyond its tile's width");
  }
  return index;
}

}  // namespace

void decodeDiffIndex(const TileContext& tile, std::span<const uint8_t> data, Image& plane) {
  BitReader in(data, "a tile's data is longer or shorter than its index and values");
  const std::vector<bool> hasValue = tile.key ? std::vector<bool>(tile.words(), true) : readIndex(in, tile.area);
  int word = 0;
  tile.area.forEach([&](int x, int y) {
    if (hasValue[word++]) {
      tile.putValue(plane(x, y), in.number(8 * tile.valueBytes()));
    } else {
      for (const Component& component : tile.live) put(plane(x, y), component, component.of(tile.previous(x, y)));
    }
  });
  in.mustBeAtEnd();
}

}  // namespace rdv::reference::tiled
