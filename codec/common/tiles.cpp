#include "codec/common/tiles.h"
#include "core/error.h"

namespace rdv {

Geometry Geometry::of(const PictureFormat& format) {
  validate(format);
  Geometry geometry{.planes = format.planes(), .bytes = toSize(format.bytes())};
  for (int p = 0; p < format.planes(); ++p) {
    geometry.plane[p] = {.layout = format.layout.planes[p],
                         .width = format.planeWidth(p),
                         .height = format.planeHeight(p),
                         .tilesX = divideUp(format.planeWidth(p), kTileSide),
                         .tilesY = divideUp(format.planeHeight(p), kTileSide),
                         .firstTile = geometry.tiles,
                         .stride = static_cast<uint32_t>(format.stride(p)),
                         .offset = toSize(format.offset(p))};
    geometry.tiles += geometry.plane[p].tiles();
  }
  return geometry;
}

}  // namespace rdv
