// Each routine handles whole vectors, with one pixel in each lane of 32 bits, and then the remaining pixels one by one.
// Highway's scalar target cannot view a lane as bytes, so there all pixels are remaining ones.

#include "stream/rgb/row_routines.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stream/rgb/row_routines.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rdv::HWY_NAMESPACE {
namespace {

void storeYuvPixel(const YuvMatrix& matrix, int luma, int cb, int cr, uint8_t* pixel) {
  for (int byte = 0; byte < 3; ++byte) pixel[byte] = matrix.level(byte, luma, cb, cr);
  pixel[3] = 255;
}

#if HWY_TARGET != HWY_SCALAR
namespace hn = hwy::HWY_NAMESPACE;
using Pixels = hn::ScalableTag<int32_t>;
using Bytes = hn::Repartition<uint8_t, Pixels>;
using Vector = hn::Vec<Pixels>;

constexpr auto kOpaque = static_cast<int32_t>(0xff000000);

Vector loadPixels(const uint8_t* from) { return hn::BitCast(Pixels(), hn::LoadU(Bytes(), from)); }
void storePixels(Vector pixels, uint8_t* to) { hn::StoreU(hn::BitCast(Bytes(), pixels), Bytes(), to); }

template <int kByte>
Vector byteOf(Vector words) {
  return hn::And(hn::ShiftRight<8 * kByte>(words), hn::Set(Pixels(), 255));
}

// Computes YuvMatrix::level for 8-bit samples, and returns whole pixels.
HWY_INLINE Vector yuvToPixels(const YuvMatrix& matrix, Vector luma, Vector cb, Vector cr) {
  constexpr int kFractionBits = 8 + YuvMatrix::kExtraFractionBits;
  const Pixels d;
  const Vector grey = hn::Mul(luma, hn::Set(d, matrix.lumaWeight));
  const auto level = [&](int byte) HWY_ATTR {
    // The sum is linear, so black, the neutral chroma and the rounding make one constant.
    const Vector offset = hn::Set(d, matrix.roundedSum(byte, 0, 0, 0));
    const Vector chroma =
        hn::Add(hn::Mul(cb, hn::Set(d, matrix.cbWeights[byte])), hn::Mul(cr, hn::Set(d, matrix.crWeights[byte])));
    return hn::Clamp(hn::ShiftRight<kFractionBits>(hn::Add(hn::Add(grey, offset), chroma)), hn::Zero(d),
                     hn::Set(d, 255));
  };
  return hn::Or(hn::Or(level(0), hn::ShiftLeft<8>(level(1))), hn::Or(hn::ShiftLeft<16>(level(2)), hn::Set(d, kOpaque)));
}
#endif

void copyWords(const uint8_t* words, bool reverse, bool opaque, uint8_t* pixels, size_t count) {
  size_t x = 0;
#if HWY_TARGET != HWY_SCALAR
  const Pixels d;
  const Vector fill = hn::Set(d, opaque ? kOpaque : 0);
  // Red and blue change places by shifts, since Highway 1.0 has no fast byte shuffle for WebAssembly.
  const Vector moved = hn::Set(d, reverse ? 0x00FF00FF : 0);
  for (; x + hn::Lanes(d) <= count; x += hn::Lanes(d)) {
    const Vector given = loadPixels(words + 4 * x);
    const Vector ends = hn::And(given, moved);
    const Vector swapped = hn::Or(hn::ShiftLeft<16>(ends), hn::ShiftRight<16>(ends));
    storePixels(hn::Or(hn::Or(hn::AndNot(moved, given), fill), swapped), pixels + 4 * x);
  }
#endif
  for (; x < count; ++x) {
    for (size_t c = 0; c < 3; ++c) pixels[4 * x + c] = words[4 * x + (reverse ? 2 - c : c)];
    pixels[4 * x + 3] = opaque ? 255 : words[4 * x + 3];
  }
}

void convertYuv444(const YuvMatrix& sharedMatrix, const uint8_t* words, uint8_t* pixels, size_t count) {
  const YuvMatrix matrix = sharedMatrix;  // The compiler knows that storing a pixel cannot change a local copy.
  size_t x = 0;
#if HWY_TARGET != HWY_SCALAR
  for (const Pixels d; x + hn::Lanes(d) <= count; x += hn::Lanes(d)) {
    const Vector samples = loadPixels(words + 4 * x);
    storePixels(yuvToPixels(matrix, byteOf<1>(samples), byteOf<0>(samples), byteOf<2>(samples)), pixels + 4 * x);
  }
#endif
  for (; x < count; ++x) storeYuvPixel(matrix, words[4 * x + 1], words[4 * x], words[4 * x + 2], pixels + 4 * x);
}

void convertYuv422(const YuvMatrix& sharedMatrix, const uint8_t* luma, const uint8_t* chroma, uint8_t* pixels,
                   size_t count) {
  const YuvMatrix matrix = sharedMatrix;
  size_t x = 0;
#if HWY_TARGET != HWY_SCALAR
  const Pixels d;
  const hn::Rebind<uint8_t, Pixels> samples;
  for (; x + hn::Lanes(d) <= count; x += hn::Lanes(d)) {
    const Vector cbAndCr = hn::PromoteTo(d, hn::LoadU(samples, chroma + x));
    const Vector grey = hn::PromoteTo(d, hn::LoadU(samples, luma + x));
    storePixels(yuvToPixels(matrix, grey, hn::DupEven(cbAndCr), hn::DupOdd(cbAndCr)), pixels + 4 * x);
  }
#endif
  for (; x < count; ++x) storeYuvPixel(matrix, luma[x], chroma[x / 2 * 2], chroma[x | 1], pixels + 4 * x);
}

}  // namespace

RgbRowRoutines rgbRowRoutines() { return {copyWords, convertYuv444, convertYuv422}; }

}  // namespace rdv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rdv {

HWY_EXPORT(rgbRowRoutines);

RgbRowRoutines simdRgbRowRoutines() { return HWY_DYNAMIC_DISPATCH(rgbRowRoutines)(); }

}  // namespace rdv
#endif
