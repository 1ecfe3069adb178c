#include "jobs/diff/square_grid.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/picture/change_map.h"
#include "core/picture/words.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace rdv::diff {
namespace {

constexpr int kSide = ChangeMap::kSide;

uint32_t shownBits(const PlaneLayout& plane) {
  uint32_t bits = 0;
  for (const Component& component : plane.used()) bits |= component.role == Role::kPadding ? 0 : component.mask();
  return bits;
}

void loadRegion(const PlaneLayout& layout, const PictureView& picture, int plane, const Region& region,
                std::span<uint32_t> words) {
  const ptrdiff_t left = ptrdiff_t{region.x} * layout.wordBytes;
  const auto width = static_cast<size_t>(region.width);
  for (int y = 0; y < region.height; ++y) {
    loadWords(picture.row(plane, region.y + y) + left, WordSpacing::dense(layout.wordBytes),
              words.subspan(y * width, width));
  }
  const uint32_t shown = shownBits(layout);
  for (uint32_t& word : words) word &= shown;
}

void lookUpColours(const PictureFormat& format, const PictureView& picture, const Component& index,
                   std::span<uint32_t> words) {
  for (int plane = 0; plane < format.planes(); ++plane) {
    if (!format.layout.planes[plane].palette) continue;
    std::array<uint32_t, kPaletteEntries> palette{};
    loadRegion(format.layout.planes[plane], picture, plane, {0, 0, kPaletteEntries, 1}, palette);
    for (uint32_t& word : words) word = palette[index.of(word) % kPaletteEntries];
  }
}

}  // namespace

SquareGrid::SquareGrid(PictureFormat format, std::vector<Region> ignored)
    : format_(std::move(format)),
      ignored_(std::move(ignored)),
      columns_(divideUp(format_.width, kSide)),
      size_(columns_ * divideUp(format_.height, kSide)) {}

Region SquareGrid::pixelsOf(size_t square) const {
  const int x = static_cast<int>(square % columns_) * kSide;
  const int y = static_cast<int>(square / columns_) * kSide;
  return intersection({x, y, kSide, kSide}, wholePicture(format_));
}

std::vector<size_t> SquareGrid::squaresOf(std::span<const Region> regions) const {
  std::vector<size_t> squares;
  for (const Region& region : regions) {
    for (int row = region.y / kSide; row < divideUp(region.y + region.height, kSide); ++row) {
      for (int column = region.x / kSide; column < divideUp(region.x + region.width, kSide); ++column)
        squares.push_back(row * columns_ + column);
    }
  }
  return squares;
}

void SquareGrid::read(const PictureView& picture, size_t square, SquareWords& words) const {
  const Region pixels = pixelsOf(square);
  size_t used = 0;
  for (int plane = 0; plane < format_.planes(); ++plane) {
    const PlaneLayout& layout = format_.layout.planes[plane];
    if (layout.palette) continue;
    const Region region = wordsOf(format_, plane, pixels);
    const size_t count = static_cast<size_t>(region.width) * region.height;
    words.resize(std::max(words.size(), used + count));
    const std::span<uint32_t> own = std::span(words).subspan(used, count);
    used += count;
    loadRegion(layout, picture, plane, region, own);
    if (layout.components[0].role == Role::kIndex) lookUpColours(format_, picture, layout.components[0], own);
    for (const Region& rectangle : ignored_) {
      const Region inSquare = intersection(rectangle, pixels);
      if (isEmpty(inSquare)) continue;
      const Region hidden = translated(wordsOf(format_, plane, inSquare), -region.x, -region.y);
      for (ptrdiff_t y = hidden.y; y < hidden.y + hidden.height; ++y)
        std::fill_n(own.begin() + y * region.width + hidden.x, hidden.width, 0);
    }
  }
  words.resize(used);
}

Region SquareGrid::pixelsOfWord(size_t square, size_t word) const {
  const Region pixels = pixelsOf(square);
  int index = static_cast<int>(word);
  for (int plane = 0; plane < format_.planes(); ++plane) {
    const PlaneLayout& layout = format_.layout.planes[plane];
    if (layout.palette) continue;
    const Region region = wordsOf(format_, plane, pixels);
    if (index < region.width * region.height) {
      const int x = (region.x + index % region.width) << layout.shiftX;
      const int y = (region.y + index / region.width) << layout.shiftY;
      return intersection({x, y, 1 << layout.shiftX, 1 << layout.shiftY}, pixels);
    }
    index -= region.width * region.height;
  }
  return {};
}

uint64_t formatKey(const PictureFormat& format) {
  std::vector<int> fields{format.width, format.height};
  for (const PlaneLayout& plane : format.layout.planes) {
    fields.insert(fields.end(), {plane.shiftX, plane.shiftY, plane.palette ? 1 : 0, plane.count});
    for (const Component& component : plane.used())
      fields.insert(fields.end(), {static_cast<int>(component.role), component.bits});
  }
  return XXH3_64bits(fields.data(), std::span(fields).size_bytes());
}

uint64_t squareKey(size_t square, const SquareWords& words) {
  return XXH3_64bits_withSeed(words.data(), std::span(words).size_bytes(), square);
}

}  // namespace rdv::diff
