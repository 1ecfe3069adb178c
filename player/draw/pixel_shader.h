// Generates the GLSL that unpacks a pixel from a picture's planes, for Painter. The code is built from the stream's
// PixelLayout (docs/format/pixels.md), so every stored format can be shown without conversion on the CPU.
#pragma once

#include <string>

#include "core/stream.h"

namespace rdv::player {

// Returns the definition of `vec4 pixelAt(ivec2 p, usampler2D s0, usampler2D s1, usampler2D s2, usampler2D s3)`. That
// reads a pixel from the planes' words, and gives red, green, blue and straight alpha in the stream's own primaries and
// transfer. Throws ErrorKind::kFailed for a layout that it cannot interpret.
std::string pixelShaderSource(const VideoDescription& video);

bool hasAlpha(const PixelLayout& layout);
// Returns whether any sample has more than 8 bits.
bool isDeep(const PixelLayout& layout);

}  // namespace rdv::player
