#pragma once

#include "tests/reference/decoder.h"
#include "tests/support/coding.h"

// Translates between the product's types and those of tests/reference.
namespace rdv::test {

inline reference::Role referenceRole(Role role) {
  if (role == Role::kRed || role == Role::kBlue) return reference::Role::kRedOrBlue;
  if (role == Role::kGreen) return reference::Role::kGreen;
  return role == Role::kLuma ? reference::Role::kLuma : reference::Role::kOther;
}

inline std::vector<reference::Shape> shapesOf(const PictureFormat& format) {
  std::vector<reference::Shape> shapes;
  for (int p = 0; p < format.planes(); ++p) {
    const PlaneLayout& plane = format.layout.planes[p];
    shapes.push_back({format.planeWidth(p), format.planeHeight(p), plane.wordBytes});
    for (const Component& part : std::span(plane.components).first(plane.count)) {
      shapes.back().components.push_back({referenceRole(part.role), part.shift, part.bits});
    }
  }
  return shapes;
}

inline void appendPicture(Clip& clip, const std::vector<reference::Image>& images) {
  const MutablePictureView& view = clip.addFrame();
  for (int p = 0; p < clip.format.planes(); ++p) {
    reference::Area{0, 0, clip.format.planeWidth(p), clip.format.planeHeight(p)}.forEach(
        [&](int x, int y) { setWord(clip.format, view, p, x, y, images[p](x, y)); });
  }
}

// Both kinds list key, delta and repeat in this order.
inline reference::PacketKind packetKindOf(FrameKind kind) { return static_cast<reference::PacketKind>(kind); }
inline FrameKind frameKindOf(reference::PacketKind kind) { return static_cast<FrameKind>(kind); }

}  // namespace rdv::test
