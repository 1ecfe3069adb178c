#include "stream/rgb/incremental_converter.h"

#include <cstring>

#include "core/picture/change_map.h"
#include "stream/changed_tiles.h"
#include "stream/rgb/fast_rows.h"

namespace rdv {

IncrementalRgbConverter::IncrementalRgbConverter(const VideoDescription& video, RgbLayout layout)
    : video_(video), layout_(layout), converter_(video, layout) {}

bool IncrementalRgbConverter::resemblesLastPicture(std::span<const uint64_t> tileDigests) const {
  if (tileDigests.empty() || lastDigests_.empty()) return false;
  size_t changed = 0;
  for (size_t tile = 0; tile < tileDigests.size(); ++tile) changed += tileDigests[tile] != lastDigests_[tile] ? 1 : 0;
  return changed <= tileDigests.size() / 2;
}

std::vector<Region> IncrementalRgbConverter::outdatedRegions(std::span<const uint64_t> tileDigests) const {
  std::vector<Region> outdated = changedRegions(video_.format, keptDigests_, tileDigests);
  if (!outdated.empty() && !converter_.convertsRegions()) return {wholePicture(video_.format)};
  return outdated;
}

void IncrementalRgbConverter::convert(const PictureView& picture, std::span<const uint64_t> tileDigests, uint8_t* rows,
                                      ptrdiff_t stride) {
  const PictureFormat& format = video_.format;
  if (isRgbWord(format.layout)) return converter_.convert(picture, rows, stride);
  const bool usesKept = resemblesLastPicture(tileDigests);
  lastDigests_.assign(tileDigests.begin(), tileDigests.end());
  if (!usesKept) return converter_.convert(picture, rows, stride);

  const ptrdiff_t rowBytes = static_cast<ptrdiff_t>(format.width) * layout_.pixelBytes;
  if (!kept_) kept_ = allocateHost(rowBytes * format.height);
  const std::vector<Region> outdated = outdatedRegions(tileDigests);
  keptDigests_.clear();  // A failure below leaves a mixture of two pictures.
  converter_.forEachBand([&](const Region& band) {
    for (const Region& region : outdated) {
      const Region part = intersection(region, band);
      if (!isEmpty(part)) converter_.convertRegion(picture, part, kept_.get(), rowBytes);
    }
    for (int y = band.y; y < band.y + band.height; ++y) {
      std::memcpy(rows + y * stride, kept_.get() + y * rowBytes, rowBytes);
    }
  });
  keptDigests_ = lastDigests_;
}

}  // namespace rdv
