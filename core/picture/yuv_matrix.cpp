#include "core/picture/yuv_matrix.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"

namespace rdv {
namespace {

// These are code points of H.273.
constexpr uint8_t kIdentityMatrix = 0;
constexpr uint8_t kYcgcoMatrix = 8;
constexpr uint8_t kLastKnownMatrix = 10;  // The later ones, such as ICtCp, need more than fixed weights.

struct Fraction {
  int64_t num = 0;
  int64_t den = 1;
};

// The weights of Cb and of Cr in red, green and blue, for luma from 0 to 1 and chroma from -0.5 to 0.5.
struct ChromaWeights {
  std::array<Fraction, 3> cb;
  std::array<Fraction, 3> cr;
};

// `red` and `blue` are their shares of luma, in units of 1/10000.
ChromaWeights weightsForShares(int64_t red, int64_t blue) {
  constexpr int64_t kOne = 10000;
  const int64_t green = kOne - red - blue;
  return {.cb = {{{0, 1}, {-2 * blue * (kOne - blue), green * kOne}, {2 * (kOne - blue), kOne}}},
          .cr = {{{2 * (kOne - red), kOne}, {-2 * red * (kOne - red), green * kOne}, {0, 1}}}};
}

ChromaWeights weightsForMatrix(uint8_t matrix) {
  switch (matrix) {
    case 1:  // BT.709
      return weightsForShares(2126, 722);
    case 4:  // FCC
      return weightsForShares(3000, 1100);
    case 7:  // SMPTE 240M
      return weightsForShares(2120, 870);
    case kYcgcoMatrix:
      return {.cb = {{{-1, 1}, {1, 1}, {-1, 1}}}, .cr = {{{1, 1}, {0, 1}, {-1, 1}}}};
    case 9:  // BT.2020, without and with constant luminance
    case 10:
      return weightsForShares(2627, 593);
    default:  // BT.601
      return weightsForShares(2990, 1140);
  }
}

// Scales a weight for samples whose nominal values are `span` apart, and rounds it to nearest.
int16_t toFixedPoint(Fraction weight, int64_t span, int bits) {
  const int64_t num = weight.num * (int64_t{255} << (bits + YuvMatrix::kExtraFractionBits));
  const int64_t den = weight.den * span;
  return static_cast<int16_t>((num + (num < 0 ? -den : den) / 2) / den);
}

}  // namespace

bool usesFullRange(const VideoDescription& video) {
  const PixelLayout& layout = video.format.layout;
  if (layout.name.starts_with("yuvj")) return true;
  return layout.has(Role::kCb) ? video.colour.range == ColourRange::kFull : video.colour.range != ColourRange::kLimited;
}

bool usesIdentityMatrix(const VideoDescription& video) {
  const auto isSubsampled = [](const PlaneLayout& plane) { return plane.shiftX > 0 || plane.shiftY > 0; };
  return video.colour.matrix == kIdentityMatrix && std::ranges::none_of(video.format.layout.planes, isSubsampled);
}

YuvMatrix YuvMatrix::of(const VideoDescription& video, int bits, bool blueFirst) {
  if (video.colour.matrix > kLastKnownMatrix && video.format.layout.has(Role::kCb)) {
    throw Error(ErrorKind::kFailed,
                fmt::format("cannot convert the colours of matrix {} of ITU-T H.273 to RGB", video.colour.matrix));
  }
  const bool full = usesFullRange(video);
  const int maxValue = (1 << bits) - 1;
  const int lumaSpan = full ? maxValue : 219 << (bits - 8);
  const int chromaSpan = full ? maxValue : 224 << (bits - 8);
  YuvMatrix matrix{.bits = static_cast<int16_t>(bits),
                   .black = static_cast<int16_t>(full ? 0 : 16 << (bits - 8)),
                   .lumaWeight = toFixedPoint({1, 1}, lumaSpan, bits)};
  const ChromaWeights weights = weightsForMatrix(video.colour.matrix);
  for (int byte = 0; byte < 3; ++byte) {
    const int colour = blueFirst ? 2 - byte : byte;
    matrix.cbWeights[byte] = toFixedPoint(weights.cb[colour], chromaSpan, bits);
    matrix.crWeights[byte] = toFixedPoint(weights.cr[colour], chromaSpan, bits);
  }
  return matrix;
}

}  // namespace rdv
