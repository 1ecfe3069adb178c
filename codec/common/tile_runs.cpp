#include "codec/common/tile_runs.h"

#include <algorithm>

namespace rdv {

std::vector<TileRun> tileRuns(const Geometry& geometry, int maxTiles) {
  std::vector<TileRun> runs;
  for (int p = 0; p < geometry.planes; ++p) {
    const PlaneGeometry& plane = geometry.plane[p];
    const int length = divideUp(plane.tilesX, divideUp(plane.tilesX, maxTiles));
    for (int y = 0; y < plane.tilesY; ++y) {
      for (int x = 0; x < plane.tilesX; x += length) {
        runs.push_back({plane.firstTile + y * plane.tilesX + x, std::min(length, plane.tilesX - x)});
      }
    }
  }
  return runs;
}

size_t runRowBytes(const Geometry& geometry, TileRun run) {
  const Tile first = geometry.tile(run.first);
  const PlaneGeometry& plane = geometry.plane[first.plane];
  return static_cast<size_t>(std::min(run.count * kTileSide, plane.width - first.x)) * plane.layout.wordBytes;
}

}  // namespace rdv
