#include "media/pixel/conversion_plan.h"

#include <fmt/format.h>

#include <utility>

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

// Returns the crop filter with a trailing comma, or an empty text if nothing is cropped.
std::string cropFilter(const PictureFormat& format, const Region& kept) {
  if (kept.width == format.width && kept.height == format.height) return "";
  return fmt::format("crop={}:{}:{}:{}:exact=1,", kept.width, kept.height, kept.x, kept.y);
}

// Returns the filters that turn a picture upright. Each starts with a comma.
std::string uprightFilters(Orientation orientation) {
  if (orientation.transposed) std::swap(orientation.mirrorX, orientation.mirrorY);
  return fmt::format("{}{}{}", orientation.transposed ? ",transpose=cclock_flip" : "",
                     orientation.mirrorX ? ",hflip" : "", orientation.mirrorY ? ",vflip" : "");
}

}  // namespace

ConversionPlan planConversion(const VideoDescription& from, const Conversion& conversion) {
  const PixelLayout& layout = from.format.layout;
  const bool indexed = conversion.pixelFormat == "pal8";
  const PixelLayout to = layoutOfPixelFormat(indexed ? "bgra" : conversion.pixelFormat);
  if (layout.has(Role::kCb) && !to.has(Role::kCb)) requireKnownMatrix(from);
  const std::optional<Canvas>& canvas = conversion.canvas;
  const Colour own = colourOfResult(from, to, canvas.has_value());
  const Region kept = croppedRegion(from.format, canvas ? conversion.crop : CropEdges());
  ConversionPlan plan{.place = canvas ? placeOnCanvas(from, conversion.crop, *canvas) : kept,
                      .colour = conversion.colour.value_or(own)};
  if (plan.colour.matrix != own.matrix) {
    requireKnownMatrix(from);
    requireKnownMatrix({.format = {.layout = to}, .colour = plan.colour});
  }
  const bool wasFull = hasFullRange(from.colour, layout);
  const bool full = hasFullRange(plan.colour, to);
  plan.keepsRange = wasFull == full;
  if (sws_isSupportedInput(av::pixelFormatNamed(layout.name)) == 0 ||
      sws_isSupportedOutput(av::pixelFormatNamed(to.name)) == 0) {
    return plan;
  }
  const Orientation orientation = canvas ? Orientation::of(from) : Orientation();
  Size size{plan.place.width, plan.place.height};
  if (orientation.transposed) std::swap(size.width, size.height);
  // Lanczos keeps small text sharper than the bicubic filter does.
  const char* method = size == Size{kept.width, kept.height} ? "bicubic" : "lanczos";
  plan.filters = cropFilter(from.format, kept);
  // The scaler takes all grey for full range, so limited grey (16 to 235 in 8 bits) is expanded first.
  const bool expandsGrey = !wasFull && !layout.has(Role::kCb);
  if (expandsGrey) plan.filters += "lut=c0='clip((val-16*(maxval+1)/256)*maxval/(219*(maxval+1)/256)+0.5,0,maxval)',";
  const bool losesAlpha = canvas && layout.has(Role::kAlpha) && !to.has(Role::kAlpha);
  // Interpolated chroma multiplies the colours that the palette filters must look up, and a palette cannot show them.
  const bool repeatsChroma = indexed && layout.has(Role::kCb) && layout.planes.size() > 1;
  plan.filters += fmt::format(
      "scale=w={}:h={}:flags={}{}:in_color_matrix={}:in_range={}:out_color_matrix={}:out_range={}{},format={}{}",
      size.width, size.height, method, repeatsChroma ? "" : "+accurate_rnd+full_chroma_int+full_chroma_inp",
      matrixName(layout.has(Role::kCb) ? from.colour.matrix : plan.colour.matrix), wasFull || expandsGrey ? "pc" : "tv",
      matrixName(to.has(Role::kCb) ? plan.colour.matrix : from.colour.matrix), full ? "pc" : "tv",
      losesAlpha ? ":alphablend=uniform_color" : "", to.name, uprightFilters(orientation));
  // The palette must hold the black of the bars. Other formats get them later, since this filter would drop the last
  // column and row of a subsampled picture of odd size.
  if (canvas && indexed) {
    const auto [width, height] = canvas->size;
    plan.filters += fmt::format(",pad={}:{}:{}:{}:black,setsar=1", width, height, plan.place.x, plan.place.y);
    plan.place = {0, 0, width, height};
  }
  return plan;
}

}  // namespace rdv
