#pragma once

#include <cstddef>
#include <cstdint>

// Describes 8-bit pixels as array libraries hold them. The CPU and a kernel pack them into stored words by one rule.
namespace rdv {

struct PixelArray {
  const uint8_t* data = nullptr;  // the first channel of the top left pixel
  // The strides are in bytes, and may be 0 or negative.
  ptrdiff_t rowStride = 0;
  ptrdiff_t pixelStride = 0;
  ptrdiff_t channelStride = 0;
  int channels = 0;  // 1, 3 or 4

  [[nodiscard]] constexpr int wordBytes() const { return channels == 1 ? 1 : 4; }

  // Writes one pixel into its word in `row`. The first channel goes into the lowest byte, and a missing fourth is 0.
  constexpr void pack(int x, int y, uint8_t* row) const {
    const uint8_t* pixel = data + y * rowStride + x * pixelStride;
    for (int byte = 0; byte < wordBytes(); ++byte)
      row[x * wordBytes() + byte] = byte < channels ? pixel[byte * channelStride] : 0;
  }

  // Returns the same pixels with their channels in the opposite order.
  [[nodiscard]] constexpr PixelArray withChannelsReversed() const {
    return {data + (channels - 1) * channelStride, rowStride, pixelStride, -channelStride, channels};
  }
};

}  // namespace rdv
