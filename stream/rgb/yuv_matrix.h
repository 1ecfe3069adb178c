#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/stream.h"

// The conversion of YUV to 8-bit RGB by the equations of ITU-T H.273, in fixed point. The fast and the general row
// converters share it, so a picture gives the same bytes whichever way its samples are packed.
//
// The weights have 13 fraction bits for 8-bit samples, and one more for each further bit of depth. Every weight then
// fits 16 bits, which is what SSE2 multiplies quickly, every sum fits 32 bits, and the result before rounding is within
// 0.04 of the true one.
namespace rdv {

// Returns whether the samples use all their values, as opposed to 16 to 235 or 240 in 8 bits. If the description does
// not say, YUV is taken for limited and grey for full, as FFmpeg and the player do.
bool usesFullRange(const VideoDescription& video);

// Returns whether the channels called luma, Cb and Cr really hold green, blue and red. Subsampled pictures cannot have
// that matrix, but some encoders leave its mark from their RGB input, so it is ignored for them.
bool usesIdentityMatrix(const VideoDescription& video);

struct YuvMatrix {
  static constexpr int kExtraFractionBits = 5;  // beyond the depth of the samples

  int16_t black = 0;  // the value of luma
  int16_t lumaWeight = 0;
  // The weights of Cb and of Cr in each byte of an output pixel.
  std::array<int16_t, 3> cbWeights{};
  std::array<int16_t, 3> crWeights{};

  // Returns the matrix for samples of 8 to 16 bits. An unspecified one is taken for BT.601, and BT.2020 with constant
  // luminance is treated like the usual BT.2020. Throws ErrorKind::kFailed for ICtCp and other rare ones.
  static YuvMatrix of(const VideoDescription& video, int bits, bool blueFirst);

  // Rounds a weighted sum of samples of that depth, and clamps it. Narrowing it first lets SSE2 clamp 8 at a time.
  static int16_t toLevel(int32_t sum, int bits) {
    const int fractionBits = bits + kExtraFractionBits;
    const auto level = static_cast<int16_t>((sum + (1 << (fractionBits - 1))) >> fractionBits);
    return std::min<int16_t>(std::max<int16_t>(level, 0), 255);
  }
};

}  // namespace rdv
