#include "media/pixel/conversion_plan.h"

#include <fmt/format.h>

#include <cstdlib>

#include "core/error.h"
#include "media/ffmpeg/av.h"
#include "media/pixel/pixel_formats.h"

namespace rdv {
namespace {

// Returns the scale filter's name for a matrix.
const char* matrixName(uint8_t matrix) {
  switch (matrix) {
    case AVCOL_SPC_BT709:
      return "bt709";
    case AVCOL_SPC_FCC:
      return "fcc";
    case AVCOL_SPC_SMPTE240M:
      return "smpte240m";
    case AVCOL_SPC_BT2020_NCL:
    case AVCOL_SPC_BT2020_CL:
      return "bt2020";
    default:
      return "bt601";
  }
}

// RGB always has the full range. An unknown range counts as full for grey, and as limited for YUV.
bool hasFullRange(const Colour& colour, const PixelLayout& layout) {
  if (layout.has(Role::kCb)) return colour.range == ColourRange::kFull;
  return !layout.has(Role::kLuma) || colour.range != ColourRange::kLimited;
}

Colour colourOfResult(const VideoDescription& from, const PixelLayout& to, bool forSharing) {
  Colour colour = from.colour;
  const bool wasYuv = from.format.layout.has(Role::kCb);
  if (!to.has(Role::kCb)) {
    const uint8_t matrix = to.has(Role::kLuma) ? AVCOL_SPC_UNSPECIFIED : AVCOL_SPC_RGB;
    return {colour.primaries, colour.transfer, matrix, ColourRange::kFull};
  }
  // Players take undescribed YUV for BT.601, so that is the safe choice unless the file is sure to state its matrix.
  if (!wasYuv)
    colour = {colour.primaries, colour.transfer, forSharing ? uint8_t{AVCOL_SPC_BT709} : uint8_t{AVCOL_SPC_SMPTE170M}};
  if (av::impliesFullRange(to.name)) {
    colour.range = ColourRange::kFull;
  } else if (!wasYuv || forSharing || av::impliesFullRange(from.format.layout.name)) {
    colour.range = ColourRange::kLimited;
  }
  if (forSharing) {
    // Browsers would guess, each in its own way. These are the defaults that rdvplay uses too.
    if (colour.matrix == AVCOL_SPC_UNSPECIFIED) colour.matrix = AVCOL_SPC_SMPTE170M;
    if (colour.primaries == AVCOL_PRI_UNSPECIFIED) colour.primaries = AVCOL_PRI_BT709;
    if (colour.transfer == AVCOL_TRC_UNSPECIFIED) colour.transfer = AVCOL_TRC_IEC61966_2_1;
  }
  return colour;
}

// Refuses the matrices that the scaler does not know, since it would silently use BT.601 instead.
void requireKnownMatrix(const VideoDescription& video) {
  const auto matrix = static_cast<AVColorSpace>(video.colour.matrix);
  // Subsampled pictures cannot have the identity matrix, but some encoders leave that mark from their RGB input.
  const bool identity = matrix == AVCOL_SPC_RGB && video.format.layout.name.starts_with("yuv444");
  if (!identity && matrix != AVCOL_SPC_YCGCO && matrix < AVCOL_SPC_SMPTE2085) return;
  const char* name = av_color_space_name(matrix);
  throw Error(ErrorKind::kFailed,
              fmt::format("FFmpeg cannot convert the colours of the matrix {}; .mkv keeps them exactly",
                          name != nullptr ? name : std::to_string(matrix)));
}

// Returns the crop filter with a trailing comma, or an empty text if nothing is cropped, and sets `width` to the
// cropped width. A crop that would leave no pixels is ignored, as players do.
std::string cropFilter(const std::array<uint32_t, 4>& crop, int64_t& width, int64_t height) {
  const auto [top, bottom, left, right] = crop;
  const int64_t columns = width - left - right;
  const int64_t rows = height - top - bottom;
  if (columns <= 0 || rows <= 0 || (columns == width && rows == height)) return "";
  width = columns;
  return fmt::format("crop={}:{}:{}:{}:exact=1,", columns, rows, left, top);
}

// Returns the filters that apply a display matrix, rounded to the nearest quarter turn. Each starts with a comma.
std::string uprightFilters(const av::DisplayMatrix& matrix) {
  const bool transposes = std::abs(int64_t{matrix[1]}) > std::abs(int64_t{matrix[0]});
  return fmt::format("{}{}{}", transposes ? ",transpose=cclock_flip" : "",
                     matrix[transposes ? 3 : 0] < 0 ? ",hflip" : "", matrix[transposes ? 1 : 4] < 0 ? ",vflip" : "");
}

}  // namespace

ConversionPlan planConversion(const VideoDescription& from, const Conversion& conversion) {
  const PixelLayout& layout = from.format.layout;
  const bool indexed = conversion.pixelFormat == "pal8";
  const PixelLayout to = layoutOfPixelFormat(indexed ? "bgra" : conversion.pixelFormat);
  if (layout.has(Role::kCb) && !to.has(Role::kCb)) requireKnownMatrix(from);
  ConversionPlan plan{.colour = colourOfResult(from, to, conversion.forSharing)};
  const bool wasFull = hasFullRange(from.colour, layout);
  const bool full = hasFullRange(plan.colour, to);
  plan.keepsRange = wasFull == full;
  if (sws_isSupportedInput(av::pixelFormatNamed(layout.name)) == 0 ||
      sws_isSupportedOutput(av::pixelFormatNamed(to.name)) == 0) {
    return plan;
  }
  // A GIF cannot state a pixel aspect, so its picture is stretched to square pixels.
  const Rational aspect = from.pixelAspect;
  const bool squaresPixels = conversion.forSharing && indexed && aspect.num > 0 && aspect.den > 0;
  int64_t width = from.format.width;
  plan.filters = cropFilter(conversion.crop, width, from.format.height);
  if (squaresPixels) width = av_rescale(width, aspect.num, aspect.den);
  // The scaler takes all grey for full range, so limited grey (16 to 235 in 8 bits) is expanded first.
  const bool expandsGrey = !wasFull && !layout.has(Role::kCb);
  if (expandsGrey) plan.filters += "lut=c0='clip((val-16*(maxval+1)/256)*maxval/(219*(maxval+1)/256)+0.5,0,maxval)',";
  const bool losesAlpha = conversion.forSharing && layout.has(Role::kAlpha) && !to.has(Role::kAlpha);
  // Interpolated chroma multiplies the colours that the palette filters must look up, and a palette cannot show them.
  const bool repeatsChroma = indexed && layout.has(Role::kCb) && layout.planes.size() > 1;
  plan.filters += fmt::format(
      "scale=w={}:h=ih:flags=bicubic{}:in_color_matrix={}:in_range={}:out_color_matrix={}:out_range={}{},format={}{}",
      std::clamp<int64_t>(width, 1, kMaxSide), repeatsChroma ? "" : "+accurate_rnd+full_chroma_int+full_chroma_inp",
      matrixName(layout.has(Role::kCb) ? from.colour.matrix : plan.colour.matrix), wasFull || expandsGrey ? "pc" : "tv",
      matrixName(to.has(Role::kCb) ? plan.colour.matrix : from.colour.matrix), full ? "pc" : "tv",
      losesAlpha ? ":alphablend=uniform_color" : "", to.name, squaresPixels ? ",setsar=1" : "");
  if (conversion.forSharing && from.displayMatrix) plan.filters += uprightFilters(*from.displayMatrix);
  return plan;
}

}  // namespace rdv
