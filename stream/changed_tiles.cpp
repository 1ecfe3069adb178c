#include "stream/changed_tiles.h"

#include "codec/common/tiles.h"
#include "core/picture/change_map.h"

namespace rdv {

std::vector<Region> changedRegions(const PictureFormat& format, std::span<const uint64_t> before,
                                   std::span<const uint64_t> after) {
  if (before.empty() || after.empty()) return {wholePicture(format)};
  const Geometry geometry = Geometry::of(format);
  ChangeMap changed(format);
  for (int index = 0; index < geometry.tiles; ++index) {
    if (before[index] == after[index]) continue;
    const Tile tile = geometry.tile(index);
    const PlaneLayout& plane = geometry.plane[tile.plane].layout;
    if (plane.palette) return {wholePicture(format)};
    changed.mark(
        {tile.x << plane.shiftX, tile.y << plane.shiftY, tile.width << plane.shiftX, tile.height << plane.shiftY});
  }
  return changed.regions();
}

}  // namespace rdv
