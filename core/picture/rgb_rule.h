#pragma once

#include <cstdint>
#include <optional>

#include "core/picture/yuv_matrix.h"

// Says how the layouts that screen recordings usually have become 8-bit RGB. The SIMD code of stream/rgb/ and the
// kernel of gpu/pixels/rgb.cu both follow it.
namespace rdv {

// The order of the bytes of an output pixel.
struct RgbLayout {
  int pixelBytes = 3;      // 3 or 4
  bool blueFirst = false;  // blue, green, red instead of red, green, blue
  bool hasAlpha = false;   // otherwise a fourth byte is always 255, as is the alpha of a picture that has none

  bool operator==(const RgbLayout&) const = default;
};

// Returns whether a pixel is one word with 8 bits each of red, green and blue, in this or the opposite order, followed
// by alpha or padding. Converting it only moves its bytes.
bool isRgbWord(const PixelLayout& layout);

struct RgbRule {
  enum class Source : uint8_t {
    kRgbWord,
    kYuvWord,    // Cb, luma, Cr and padding in one word
    kYuvPlanes,  // a plane of luma, and one of Cb and Cr at half the width
  };

  Source source = Source::kRgbWord;
  int pixelBytes = 3;
  bool reverse = false;  // Red and blue of an RGB word change places.
  bool opaque = true;    // The fourth byte is 255, and not the word's alpha.
  int chromaShiftY = 0;
  YuvMatrix matrix;

  // Returns nothing for any other layout. Throws as YuvMatrix::of does.
  static std::optional<RgbRule> find(const VideoDescription& video, RgbLayout layout);
};

}  // namespace rdv
