#pragma once

#include <cstdint>
#include <string>

#include "core/stream.h"

// GLSL for the code points of ITU-T H.273. The display is taken to be sRGB.
namespace rdv::player {

// A mat3 that turns luma from 0 to 1, and Cb and Cr from -0.5 to 0.5, into red, green and blue. An unknown matrix is
// that of BT.601, which FFmpeg uses when it makes such video.
std::string yuvMatrix(uint8_t matrix);

// Defines `vec3 forDisplay(vec3 colour)`. It only clips where primaries and transfer are unknown or those of sRGB or
// BT.709, so such RGB stays exact.
std::string displaySource(const VideoDescription& video);

}  // namespace rdv::player
