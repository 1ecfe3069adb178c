#pragma once

#include <string>

#include "core/stream.h"

namespace rdv::player {

// GLSL for `vec4 pixelAt(ivec2 p, usampler2D s0, usampler2D s1, usampler2D s2, usampler2D s3)`, which reads a pixel
// from the planes' words and gives red, green, blue and straight alpha in the stream's own primaries and transfer.
// Throws ErrorKind::kFailed for a layout that it cannot make sense of.
std::string pixelSource(const VideoDescription& video);

bool hasAlpha(const PixelLayout& layout);
// Whether a sample has more than 8 bits.
bool isDeep(const PixelLayout& layout);

}  // namespace rdv::player
