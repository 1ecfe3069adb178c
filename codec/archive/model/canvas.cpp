#include "codec/archive/model/canvas.h"

#include <algorithm>
#include <cstring>

namespace rdv::archive {

WordView wordsOfBase(const References& references, const BlockMap& map, Base base, const Region& area,
                     BlockWords& spare) {
  if (base.isFill()) {
    std::fill_n(spare.begin(), kBlockSide, base.value);
    return {spare.data(), 0};
  }
  const WordView& reference = references[base.reference];
  const Region source = translated(area, base.dx(), base.dy());
  if (intersection(source, {0, 0, map.width, map.height}) == source) return reference.from(source);
  for (int y = 0; y < area.height; ++y) {
    const uint32_t* row = reference.at(0, std::clamp(source.y + y, 0, map.height - 1));
    for (int x = 0; x < area.width; ++x) spare[y * kBlockSide + x] = row[std::clamp(source.x + x, 0, map.width - 1)];
  }
  return {spare.data(), kBlockSide};
}

void PaddedPlane::copy(const Region& area, const uint32_t* from, ptrdiff_t fromStride) const {
  uint32_t* to = at(area.x, area.y);
  for (int y = 0; y < area.height; ++y, to += stride_, from += fromStride) {
    // A copy of constant length is inlined.
    if (area.width == kBlockSide) {
      std::memcpy(to, from, kBlockSide * sizeof(uint32_t));
    } else {
      std::memcpy(to, from, area.width * sizeof(uint32_t));
    }
  }
}

void Canvas::paintBases(const BlockMap& map, const References& references) const {
  BlockWords spare;
  map.forChangedBlocks([&](int column, int row) {
    const Base base = map.at(column, row).base;
    if (base == Base::still()) return;
    const WordView source = wordsOfBase(references, map, base, map.area(column, row), spare);
    words.copy(map.area(column, row), source.words, source.stride);
  });
  map.forChangedBlocks([&](int column, int row) {
    if (map.at(column, row).base != Base::still()) bases.copy(map.area(column, row), words);
  });
}

void Canvas::finishFrame(const BlockMap& map) const {
  map.forChangedBlocks([&](int column, int row) {
    if (map.at(column, row).mode != Mode::kExact) bases.copy(map.area(column, row), words);
  });
}

}  // namespace rdv::archive
