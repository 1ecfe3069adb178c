#include "pipeline/edit/picture_edit.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/picture/region_text.h"

namespace rdv {
namespace {

// Returns how many pixels across and down share a sample in some plane.
std::pair<int, int> gridOf(const PictureFormat& format) {
  std::pair grid(1, 1);
  if (format.layout.name.starts_with("bayer")) grid = {2, 2};
  for (const PlaneLayout& plane : format.layout.planes)
    grid = {std::max(grid.first, 1 << plane.shiftX), std::max(grid.second, 1 << plane.shiftY)};
  return grid;
}

// Returns why the rectangle does not suit the format, or an empty text if it does.
std::string findFault(const char* name, const Region& region, const PictureFormat& format) {
  if (intersection(region, {0, 0, format.width, format.height}) != region) {
    return fmt::format("the {} {} does not fit into the picture of {}x{}", name, regionText(region), format.width,
                       format.height);
  }
  const Region nearest = coveringSamples(region, format);
  if (nearest == region) return "";
  const auto [across, down] = gridOf(format);
  return fmt::format("the {} {} would split the samples of {}, which cover {}x{} pixels; the nearest that works is {}",
                     name, regionText(region), format.layout.name, across, down, regionText(nearest));
}

}  // namespace

Region coveringSamples(const Region& region, const PictureFormat& format) {
  const auto [across, down] = gridOf(format);
  const int x = region.x / across * across;
  const int y = region.y / down * down;
  return intersection({x, y, divideUp(region.x + region.width, across) * across - x,
                       divideUp(region.y + region.height, down) * down - y},
                      {0, 0, format.width, format.height});
}

VideoDescription PictureEdit::applyTo(VideoDescription video) const {
  if (!crop) return video;
  video.format.width = crop->width;
  video.format.height = crop->height;
  // Without its first row, a picture starts with the other field.
  if (crop->y % 2 != 0 && video.fieldOrder >= FieldOrder::kTopFirst)
    video.fieldOrder = video.fieldOrder == FieldOrder::kTopFirst ? FieldOrder::kBottomFirst : FieldOrder::kTopFirst;
  return video;
}

void PictureEdit::checkCrop(const PictureFormat& format) const {
  const std::string fault = crop ? findFault("crop", *crop, format) : "";
  if (!fault.empty()) throw Error(ErrorKind::kUsage, fault);
}

void PictureEdit::check(std::span<const PictureFormat> formats) const {
  for (const PictureFormat& format : formats) checkCrop(format);
  for (const Mask& mask : masks) {
    const auto suits = [&](const PictureFormat& format) { return findFault("mask", mask.region, format).empty(); };
    if (!formats.empty() && std::ranges::none_of(formats, suits))
      throw Error(ErrorKind::kUsage, findFault("mask", mask.region, formats.front()));
  }
}

}  // namespace rdv
