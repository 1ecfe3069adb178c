#include "media/pixel/changed_bands.h"

#include <algorithm>
#include <cstring>

#include "core/picture/bands.h"
#include "core/runtime/parallel.h"
#include "media/pixel/pixel_map.h"

namespace rdv {
namespace {

// One of FFmpeg's planes that has to be compared.
struct SourcePlane {
  int plane;
  int storedPlane;  // a stored plane that is made from it, and so has as many rows
  size_t rowBytes;  // the part of each row that is stored
};

// A plane is listed once, even if several components come from it.
std::vector<SourcePlane> findSourcePlanes(const PixelMap& map, const PictureFormat& format) {
  std::vector<SourcePlane> sources;
  for (int storedPlane = 0; storedPlane < format.planes(); ++storedPlane) {
    for (const BitField& field : map.fields[storedPlane]) {
      const SourcePlane source{field.plane, storedPlane,
                               static_cast<size_t>(format.planeWidth(storedPlane)) * field.cellBytes};
      const auto covers = [&](const SourcePlane& known) {
        return known.plane == source.plane && known.rowBytes >= source.rowBytes;
      };
      if (std::ranges::none_of(sources, covers)) sources.push_back(source);
    }
  }
  return sources;
}

}  // namespace

void findChangedBands(const PixelMap& map, const PictureFormat& format, const PictureView& planes,
                      const PictureView& planesBefore, std::span<uint8_t> changed) {
  const std::vector<SourcePlane> sources = findSourcePlanes(map, format);
  parallelCopy(changed.size(), format.bytes(), [&](size_t firstBand, size_t endBand) {
    for (size_t band = firstBand; band < endBand; ++band) {
      const auto differs = [&](const SourcePlane& source) {
        const auto [first, end] = rowsOfBand(format, source.storedPlane, band);
        for (int y = first; y < end; ++y) {
          if (std::memcmp(planes.row(source.plane, y), planesBefore.row(source.plane, y), source.rowBytes) != 0) {
            return true;
          }
        }
        return false;
      };
      changed[band] = std::ranges::any_of(sources, differs) ? 1 : 0;
    }
  });
}

}  // namespace rdv
