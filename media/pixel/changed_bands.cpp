#include <algorithm>
#include <cstring>

#include "core/bands.h"
#include "core/parallel.h"
#include "media/pixel/pixel_map.h"

namespace rdv {
namespace {

// One of FFmpeg's planes, as far as our words come from it.
struct Origin {
  int plane;
  int ours;
  size_t rowBytes;
};

std::vector<Origin> originsOf(const PixelMap& map, const PictureFormat& format) {
  std::vector<Origin> origins;
  for (int ours = 0; ours < format.planes(); ++ours) {
    for (const BitField& field : map.fields[ours]) {
      const Origin origin{field.plane, ours, static_cast<size_t>(format.planeWidth(ours)) * field.step};
      const auto covers = [&](const Origin& o) { return o.plane == origin.plane && o.rowBytes >= origin.rowBytes; };
      if (std::ranges::none_of(origins, covers)) origins.push_back(origin);
    }
  }
  return origins;
}

}  // namespace

void findChangedBands(const PixelMap& map, const PictureFormat& format, const PictureView& planes,
                      const PictureView& planesBefore, std::span<uint8_t> changed) {
  const std::vector<Origin> origins = originsOf(map, format);
  parallelCopy(changed.size(), format.bytes(), [&](size_t firstBand, size_t endBand) {
    for (size_t band = firstBand; band < endBand; ++band) {
      const auto differs = [&](const Origin& origin) {
        const auto [first, end] = rowsOfBand(format, origin.ours, band);
        for (int y = first; y < end; ++y) {
          if (std::memcmp(planes.row(origin.plane, y), planesBefore.row(origin.plane, y), origin.rowBytes) != 0) {
            return true;
          }
        }
        return false;
      };
      changed[band] = std::ranges::any_of(origins, differs) ? 1 : 0;
    }
  });
}

}  // namespace rdv
