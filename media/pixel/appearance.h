#pragma once

#include "core/stream.h"

// Decides whether two descriptions show the same pixels in the same way. Exports use it to find what a file format
// would lose, and verification to compare a copy with its original.
namespace rdv {

// Holds the parts of a description that change how the pixels look. Unknown values are replaced by what players assume,
// and values that have no effect by fixed ones, so that descriptions which look alike compare equal.
struct Appearance {
  Colour colour;
  Rational pixelAspect;
  FieldOrder fieldOrder = FieldOrder::kProgressive;
  std::optional<std::array<int32_t, 9>> displayMatrix;

  static Appearance of(const VideoDescription& video);
  bool operator==(const Appearance&) const = default;
};

}  // namespace rdv
