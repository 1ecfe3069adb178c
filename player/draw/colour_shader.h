// Generates the GLSL that converts a stream's colours for the display, which is taken to be sRGB. Matrices, primaries
// and transfer functions are identified by the code points of ITU-T H.273. Painter and pixel_shader.cpp use it.
//
// The conversion undoes the transfer function, maps the primaries through CIE XYZ, tone-maps the highlights of PQ and
// HLG, and applies the sRGB curve.
#pragma once

#include <cstdint>
#include <string>

#include "core/stream.h"

namespace rdv::player {

// Returns a mat3 that turns luma from 0 to 1, and Cb and Cr from -0.5 to 0.5, into red, green and blue. An unknown
// matrix is taken for BT.601, which FFmpeg uses when it makes such video.
std::string yuvMatrix(uint8_t matrix);

// Returns the definition of `vec3 forDisplay(vec3 colour)`. If primaries and transfer are unknown or those of sRGB or
// BT.709, it does nothing but clip, so such RGB stays exact.
std::string colourShaderSource(const VideoDescription& video);

}  // namespace rdv::player
