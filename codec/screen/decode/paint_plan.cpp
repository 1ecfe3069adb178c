#include "codec/screen/decode/paint_plan.h"

#include <algorithm>

#include "codec/screen/decode/base_painter.h"
#include "codec/screen/decode/lane_painter.h"

namespace rdv::screen {

void PaintPlan::make(const PlaneSize& size, const PlaneSymbolBuffer& buffer, bool usesLanes) {
  tiles.clear();
  for (int tile = 0; tile < size.tiles; ++tile) {
    if ((buffer.changed[tile] | buffer.touched[tile]) != 0) tiles.push_back(tile);
  }
  const auto suitsLanes = [&](int tile) { return suitsLanePainter(buffer, tile); };
  laneTiles = usesLanes ? std::ranges::count_if(tiles, suitsLanes) : 0;
  if (laneTiles < kMinPaintedLanes) laneTiles = 0;
  if (laneTiles != 0) {
    // Clang warns of a deprecated call inside std::stable_partition of libstdc++ 12.
    const auto others = std::partition(tiles.begin(), tiles.end(), suitsLanes);
    std::sort(tiles.begin(), others);
    std::sort(others, tiles.end());
  }

  newRows.clear();
  newRowCount = 0;
  coded.clear();
  waiting.clear();
  for (const int tile : tiles) {
    const TileMap& map = buffer.maps[tile];
    if (newRows.size() >= laneTiles && map.kind == TileKind::kMixed && map.hasDetail()) coded.push_back(tile);
    if (buffer.waits[tile] != 0) waiting.push_back(tile);
    newRows.push_back({findNewRows(size.tile(tile), map, buffer.covered(tile)), newRowCount});
    newRowCount += countBits(newRows.back().mask);
  }
}

}  // namespace rdv::screen
