#include "core/picture/change_map.h"

#include <algorithm>

#include "core/runtime/parallel.h"

namespace rdv {
namespace {

constexpr int kSide = ChangeMap::kSide;

}  // namespace

ChangeMap::ChangeMap(const PictureFormat& format)
    : whole_(wholePicture(format)),
      columns_(divideUp(format.width, kSide)),
      rows_(divideUp(format.height, kSide)),
      flags_(static_cast<size_t>(columns_) * rows_) {}

Region ChangeMap::pixelsOf(int row, int column, int count) const {
  return intersection({column * kSide, row * kSide, count * kSide, kSide}, whole_);
}

void ChangeMap::fill(int left, int top, int right, int bottom, uint8_t flag) {
  for (int y = top; y < bottom && left < right; ++y) std::ranges::fill(row(y).subspan(left, right - left), flag);
}

void ChangeMap::mark(const Region& region) {
  const Region r = intersection(region, whole_);
  if (!isEmpty(r)) fill(r.x / kSide, r.y / kSide, divideUp(r.x + r.width, kSide), divideUp(r.y + r.height, kSide), 1);
}

void ChangeMap::clear(const Region& region) {
  const Region r = intersection(region, whole_);
  const int right = r.x + r.width;
  const int bottom = r.y + r.height;
  if (isEmpty(r)) return;
  fill(divideUp(r.x, kSide), divideUp(r.y, kSide), right == whole_.width ? columns_ : right / kSide,
       bottom == whole_.height ? rows_ : bottom / kSide, 0);
}

// Each run of flagged squares in a row extends the rectangle above it if that has the same sides.
std::vector<Region> ChangeMap::regions() const {
  std::vector<Region> regions;
  std::vector<size_t> latestAt(columns_, SIZE_MAX);  // for each column, the last rectangle whose left side is there
  for (int y = 0; y < rows_; ++y) {
    const uint8_t* const flags = &flags_[static_cast<size_t>(y) * columns_];
    const auto find = [&](int from, uint8_t flag) {
      return static_cast<int>(std::find(flags + from, flags + columns_, flag) - flags);
    };
    for (int x = find(0, 1); x < columns_;) {
      const int end = find(x, 0);
      const Region run = pixelsOf(y, x, end - x);
      Region* const above = latestAt[x] < regions.size() ? &regions[latestAt[x]] : nullptr;
      if (above != nullptr && above->width == run.width && above->y + above->height == run.y) {
        above->height += run.height;
      } else {
        latestAt[x] = regions.size();
        regions.push_back(run);
      }
      x = find(end, 1);
    }
  }
  return regions;
}

Region wordsOf(const PictureFormat& format, int plane, const Region& region) {
  const PlaneLayout& layout = format.layout.planes[plane];
  if (layout.palette) return region.x == 0 && region.y == 0 ? Region{0, 0, kPaletteEntries, 1} : Region{};
  const int x = region.x >> layout.shiftX;
  const int y = region.y >> layout.shiftY;
  return {x, y, divideUp(region.x + region.width, 1 << layout.shiftX) - x,
          divideUp(region.y + region.height, 1 << layout.shiftY) - y};
}

void forEachStrip(const PictureFormat& format, std::span<const Region> regions,
                  const std::function<void(int plane, const Region& words)>& copy) {
  std::vector<Region> strips;
  uint64_t pixels = 0;
  for (const Region& region : regions) {
    pixels += static_cast<uint64_t>(region.width) * region.height;
    for (int y = region.y / kSide * kSide; y < region.y + region.height; y += kSide)
      strips.push_back(intersection(region, {0, y, format.width, kSide}));
  }
  const uint64_t bytes = format.bytes() * pixels / (static_cast<uint64_t>(format.width) * format.height);
  parallelCopy(strips.size(), toSize(bytes), [&](size_t first, size_t end) {
    for (const Region& strip : std::span(strips).subspan(first, end - first)) {
      for (int plane = 0; plane < format.planes(); ++plane) {
        if (const Region words = wordsOf(format, plane, strip); !isEmpty(words)) copy(plane, words);
      }
    }
  });
}

}  // namespace rdv
