#include "stream/change_finder.h"

#include <algorithm>
#include <utility>

#include "core/picture/bands.h"

namespace rdv {

Changes ChangeFinder::next(const Frame& frame) {
  std::vector<Region> regions;
  if (std::exchange(started_, true) && frame.repeat) return regions;
  const PictureFormat& format = frame.video->format;
  bands_.resize(bandCount(format));
  if (!frame.source || !last_ || !frame.source->findChanges(*last_, bands_)) {
    last_ = frame.source;
    return std::nullopt;
  }
  for (int band = 0; band < std::ssize(bands_); ++band) {
    if (bands_[band] == 0) continue;
    if (band == 0 || bands_[band - 1] == 0) regions.push_back({0, band * kBandRows, format.width, 0});
    regions.back().height = std::min((band + 1) * kBandRows, format.height) - regions.back().y;
  }
  // If nothing has changed, the old picture is kept, so that the new frame's memory can be reused at once.
  if (!regions.empty()) last_ = frame.source;
  return regions;
}

}  // namespace rdv
