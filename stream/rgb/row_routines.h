#pragma once

#include <cstddef>
#include <cstdint>

#include "core/picture/yuv_matrix.h"

// The inner loops of stream/rgb/fast_rows.h.
namespace rdv {

// Each routine writes `count` pixels of four bytes, and reads and writes nothing beyond them. No row need be aligned.
struct RgbRowRoutines {
  // `reverse` swaps the first byte with the third, and `opaque` sets the fourth to 255.
  void (*copyWords)(const uint8_t* words, bool reverse, bool opaque, uint8_t* pixels, size_t count);
  // Each word holds Cb, luma, Cr and padding.
  void (*convertYuv444)(const YuvMatrix& matrix, const uint8_t* words, uint8_t* pixels, size_t count);
  // `chroma` holds Cb and Cr for each two pixels.
  void (*convertYuv422)(const YuvMatrix& matrix, const uint8_t* luma, const uint8_t* chroma, uint8_t* pixels,
                        size_t count);
};

// Returns the routines for the widest vectors that this CPU has.
RgbRowRoutines simdRgbRowRoutines();

}  // namespace rdv
