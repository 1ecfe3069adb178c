#pragma once

#include <array>
#include <cstdint>

#include "core/stream.h"

// The conversion of YUV to 8-bit RGB by the equations of ITU-T H.273, in fixed point. All converters share it, so a
// picture gives the same bytes whichever way its samples are packed. The rules for a pixel are constexpr, so that CUDA
// kernels can call them too.
//
// The weights have 13 fraction bits for 8-bit samples, and one more for each further bit of depth. Every weight then
// fits 16 bits, every sum fits 32 bits, and the result before rounding is within 0.04 of the true one.
namespace rdv {

// Returns whether the samples use all their values, as opposed to 16 to 235 or 240 in 8 bits. If the description does
// not say, YUV is taken for limited and grey for full, as FFmpeg and the player do.
bool usesFullRange(const VideoDescription& video);

// Returns whether the channels called luma, Cb and Cr really hold green, blue and red. Subsampled pictures cannot have
// that matrix, but some encoders leave its mark from their RGB input, so it is ignored for them.
bool usesIdentityMatrix(const VideoDescription& video);

struct YuvMatrix {
  static constexpr int kExtraFractionBits = 5;  // beyond the depth of the samples

  int16_t bits = 8;   // the depth of the samples
  int16_t black = 0;  // the value of luma
  int16_t lumaWeight = 0;
  // The weights of Cb and of Cr in each byte of an output pixel.
  std::array<int16_t, 3> cbWeights{};
  std::array<int16_t, 3> crWeights{};

  // Returns the matrix for samples of 8 to 16 bits. An unspecified one is taken for BT.601, and BT.2020 with constant
  // luminance is treated like the usual BT.2020. Throws ErrorKind::kFailed for ICtCp and other rare ones.
  static YuvMatrix of(const VideoDescription& video, int bits, bool blueFirst);

  // Returns the weighted sum for byte 0, 1 or 2 of an output pixel, plus half a level for rounding.
  [[nodiscard]] constexpr int32_t roundedSum(int byte, int32_t luma, int32_t cb, int32_t cr) const {
    const int32_t neutral = 1 << (bits - 1);
    return lumaWeight * (luma - black) + cbWeights[byte] * (cb - neutral) + crWeights[byte] * (cr - neutral) +
           (neutral << kExtraFractionBits);
  }

  // Returns byte 0, 1 or 2 of the output pixel for these samples.
  [[nodiscard]] constexpr uint8_t level(int byte, int32_t luma, int32_t cb, int32_t cr) const {
    const int32_t value = roundedSum(byte, luma, cb, cr) >> (bits + kExtraFractionBits);
    return static_cast<uint8_t>(value < 0 ? 0 : value > 255 ? 255 : value);
  }
};

}  // namespace rdv
