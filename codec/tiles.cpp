#include "codec/tiles.h"

#include <cstring>

namespace rdv {

Geometry Geometry::of(const PictureFormat& format) {
  validate(format);
  Geometry geometry{.planes = format.planes(), .bytes = format.bytes()};
  for (int p = 0; p < format.planes(); ++p) {
    geometry.plane[p] = {.layout = format.layout.planes[p],
                         .width = format.planeWidth(p),
                         .height = format.planeHeight(p),
                         .tilesX = divideUp(format.planeWidth(p), kTileSide),
                         .tilesY = divideUp(format.planeHeight(p), kTileSide),
                         .firstTile = geometry.tiles,
                         .stride = static_cast<uint32_t>(format.stride(p)),
                         .offset = format.offset(p)};
    geometry.tiles += geometry.plane[p].tiles();
  }
  return geometry;
}

void copyTile(const Geometry& geometry, const Tile& tile, const PictureView& from, const MutablePictureView& to) {
  const auto source = rowsOf(geometry, tile, from);
  const auto target = rowsOf(geometry, tile, to);
  const size_t bytes = static_cast<size_t>(tile.width) * geometry.plane[tile.plane].layout.wordBytes;
  for (int y = 0; y < tile.height; ++y) std::memcpy(target.row(y), source.row(y), bytes);
}

}  // namespace rdv
