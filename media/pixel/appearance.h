#pragma once

#include "core/stream.h"

namespace rdv {

// All of a video's description that changes how its pixels look. What a description leaves unknown is filled in as
// readers assume it, so two that look alike are equal.
struct Appearance {
  Colour colour;
  Rational pixelAspect;
  FieldOrder fieldOrder = FieldOrder::kProgressive;
  std::optional<std::array<int32_t, 9>> displayMatrix;

  static Appearance of(const VideoDescription& video);
  bool operator==(const Appearance&) const = default;
};

}  // namespace rdv
