#include "stream/rgb/fast_rows.h"

#include <bit>
#include <cstring>

#include "stream/rgb/yuv_matrix.h"

namespace rdv {
namespace {

using enum Role;

constexpr uint32_t kOpaque = 0xff000000;

template <class Word>
Word load(const uint8_t* row, size_t x) {
  Word word;
  std::memcpy(&word, row + x * sizeof word, sizeof word);
  return word;
}

template <class Word>
void store(Word word, uint8_t* row, size_t x) {
  std::memcpy(row + x * sizeof word, &word, sizeof word);
}

// In the next two, `fill` is ORed into each pixel. It is kOpaque, or 0 to keep the stored alpha.
void copyRgbRow(const uint8_t* words, size_t width, uint32_t fill, uint8_t* pixels) {
  for (size_t x = 0; x < width; ++x) store(load<uint32_t>(words, x) | fill, pixels, x);
}

void swapRgbRow(const uint8_t* words, size_t width, uint32_t fill, uint8_t* pixels) {
  constexpr uint32_t kRedAndBlue = 0x00ff00ff;
  for (size_t x = 0; x < width; ++x) {
    const auto word = load<uint32_t>(words, x);
    store(std::rotl(word & kRedAndBlue, 16) | (word & ~kRedAndBlue) | fill, pixels, x);
  }
}

// Writes pixel x. All factors have 16 bits and the pixel is stored as two halves, so the vectors keep 16-bit lanes
// except for the sums.
inline void storeYuvPixel(const YuvMatrix& matrix, int y, int cb, int cr, uint8_t* pixels, size_t x) {
  const int32_t luma = matrix.lumaWeight * static_cast<int16_t>(y - matrix.black);
  const auto level = [&](int byte) {
    const int32_t chroma = matrix.cbWeights[byte] * static_cast<int16_t>(cb - 128) +
                           matrix.crWeights[byte] * static_cast<int16_t>(cr - 128);
    return YuvMatrix::toLevel(luma + chroma, 8);
  };
  store(static_cast<uint16_t>(level(0) | level(1) << 8), pixels, 2 * x);
  store(static_cast<uint16_t>(level(2) | kOpaque >> 16), pixels, 2 * x + 1);
}

// The matrix is passed by value, so that the compiler knows that storing a pixel cannot change it.
void convertYuv444Row(YuvMatrix matrix, const uint8_t* words, size_t width, uint8_t* pixels) {
  for (size_t x = 0; x < width; ++x) {
    const auto cbAndLuma = load<uint16_t>(words, 2 * x);
    storeYuvPixel(matrix, cbAndLuma >> 8, cbAndLuma & 0xff, load<uint16_t>(words, 2 * x + 1) & 0xff, pixels, x);
  }
}

void convertYuv422Row(YuvMatrix matrix, const uint8_t* luma, const uint8_t* chroma, size_t width, uint8_t* pixels) {
  const size_t pairs = width / 2;
  for (size_t pair = 0; pair < pairs; ++pair) {
    const auto lumaPair = load<uint16_t>(luma, pair);
    const auto cbAndCr = load<uint16_t>(chroma, pair);
    storeYuvPixel(matrix, lumaPair & 0xff, cbAndCr & 0xff, cbAndCr >> 8, pixels, 2 * pair);
    storeYuvPixel(matrix, lumaPair >> 8, cbAndCr & 0xff, cbAndCr >> 8, pixels, 2 * pair + 1);
  }
  if (width % 2 != 0) storeYuvPixel(matrix, luma[width - 1], chroma[width - 1], chroma[width], pixels, width - 1);
}

RgbRowConverter findRgbConverter(const PictureFormat& format, RgbLayout layout) {
  const PlaneLayout& plane = format.layout.planes.front();
  const bool blueFirst = plane.components[0].role == kBlue;
  const bool hasAlpha = plane.components[3].role == kAlpha;
  const PlaneLayout expected = PlaneLayout::of(
      {{blueFirst ? kBlue : kRed, 8}, {kGreen, 8}, {blueFirst ? kRed : kBlue, 8}, {hasAlpha ? kAlpha : kPadding, 8}});
  if (format.planes() != 1 || plane != expected) return {};
  const auto convertRow = blueFirst == layout.blueFirst ? copyRgbRow : swapRgbRow;
  const uint32_t fill = hasAlpha && layout.hasAlpha ? 0 : kOpaque;
  return [convertRow, fill, width = format.width](const PictureView& picture, const RgbRowWriter& writer) {
    writer.writeRows([&](int y, uint8_t* pixels) { convertRow(picture.row(0, y), width, fill, pixels); });
  };
}

RgbRowConverter findYuvConverter(const VideoDescription& video, RgbLayout layout) {
  if (usesIdentityMatrix(video)) return {};
  const std::vector<PlaneLayout>& planes = video.format.layout.planes;
  const YuvMatrix matrix = YuvMatrix::of(video, 8, layout.blueFirst);
  const int width = video.format.width;
  if (planes == std::vector{PlaneLayout::of({{kCb, 8}, {kLuma, 8}, {kCr, 8}, {kPadding, 8}})}) {
    return [matrix, width](const PictureView& picture, const RgbRowWriter& writer) {
      writer.writeRows([&](int y, uint8_t* pixels) { convertYuv444Row(matrix, picture.row(0, y), width, pixels); });
    };
  }
  const int shiftY = planes.back().shiftY;
  if (planes == std::vector{PlaneLayout::of({{kLuma, 8}}), PlaneLayout::of({{kCb, 8}, {kCr, 8}}, 1, shiftY)}) {
    return [matrix, width, shiftY](const PictureView& picture, const RgbRowWriter& writer) {
      writer.writeRows([&](int y, uint8_t* pixels) {
        convertYuv422Row(matrix, picture.row(0, y), picture.row(1, y >> shiftY), width, pixels);
      });
    };
  }
  return {};
}

}  // namespace

RgbRowConverter findFastRowConverter(const VideoDescription& video, RgbLayout layout) {
  return video.format.layout.has(kLuma) ? findYuvConverter(video, layout) : findRgbConverter(video.format, layout);
}

}  // namespace rdv
