#include "core/picture/layout.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"

namespace rdv {
namespace {

constexpr int kMaxSubsampling = 3;  // the largest shift, which is a factor of 8

void require(bool holds, const char* rule) {
  if (!holds) throw Error(ErrorKind::kDamaged, fmt::format("invalid pixel layout: {}", rule));
}

void validatePlane(const PlaneLayout& plane) {
  require(plane.wordBytes == 1 || plane.wordBytes == 2 || plane.wordBytes == 4, "a word has 1, 2 or 4 bytes");
  require(plane.shiftX <= kMaxSubsampling && plane.shiftY <= kMaxSubsampling, "subsampling is at most 8");
  require(plane.count >= 1 && plane.count <= kMaxComponents, "a word has 1 to 4 components");
  int filled = 0;
  for (int c = 0; c < plane.count; ++c) {
    const Component& component = plane.components[c];
    require(component.role <= Role::kOther, "unknown component role");
    require(component.bits >= 1 && component.bits <= kMaxComponentBits, "a component has 1 to 16 bits");
    require(component.shift == filled, "components follow each other without a gap");
    filled += component.bits;
  }
  require(filled == 8 * plane.wordBytes, "components fill their word");
}

}  // namespace

PlaneLayout PlaneLayout::of(std::initializer_list<std::pair<Role, int>> parts, int shiftX, int shiftY) {
  PlaneLayout plane{.shiftX = static_cast<uint8_t>(shiftX), .shiftY = static_cast<uint8_t>(shiftY)};
  for (const auto& [role, bits] : parts) plane.append(role, bits);
  return plane;
}

void PlaneLayout::append(Role role, int bits) {
  require(count < kMaxComponents, "a word has 1 to 4 components");
  const int shift = count == 0 ? 0 : components[count - 1].shift + components[count - 1].bits;
  components[count++] = {role, static_cast<uint8_t>(shift), static_cast<uint8_t>(bits)};
  wordBytes = static_cast<uint8_t>((shift + bits + 7) / 8);
}

bool PixelLayout::has(Role role) const {
  return std::ranges::any_of(
      planes, [&](const PlaneLayout& plane) { return std::ranges::count(plane.used(), role, &Component::role) > 0; });
}

void validate(const PixelLayout& layout) {
  require(!layout.planes.empty() && layout.planes.size() <= kMaxPlanes, "a picture has 1 to 4 planes");
  for (const PlaneLayout& plane : layout.planes) validatePlane(plane);
}

}  // namespace rdv
