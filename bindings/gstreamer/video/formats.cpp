#include "bindings/gstreamer/video/formats.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/orientation.h"
#include "core/picture/samples.h"
#include "core/picture/yuv_matrix.h"
#include "stream/rgb_converter.h"

namespace rdv::gst {
namespace {

using enum Role;
using enum Offer::Packing;

// These are code points of H.273.
constexpr uint8_t kUnspecified = 2;
constexpr uint8_t kYcgcoMatrix = 8;

// Returns the GStreamer format whose bytes are the stored ones, if there is one.
std::optional<GstVideoFormat> findStoredFormat(const PixelLayout& layout) {
  using P = PlaneLayout;
  const P luma = P::of({{kLuma, 8}});
  const std::vector<std::pair<GstVideoFormat, std::vector<P>>> formats{
      {GST_VIDEO_FORMAT_BGRx, {P::of({{kBlue, 8}, {kGreen, 8}, {kRed, 8}, {kPadding, 8}})}},
      {GST_VIDEO_FORMAT_BGRA, {P::of({{kBlue, 8}, {kGreen, 8}, {kRed, 8}, {kAlpha, 8}})}},
      {GST_VIDEO_FORMAT_RGBx, {P::of({{kRed, 8}, {kGreen, 8}, {kBlue, 8}, {kPadding, 8}})}},
      {GST_VIDEO_FORMAT_RGBA, {P::of({{kRed, 8}, {kGreen, 8}, {kBlue, 8}, {kAlpha, 8}})}},
      {GST_VIDEO_FORMAT_RGB16, {P::of({{kBlue, 5}, {kGreen, 6}, {kRed, 5}})}},
      {GST_VIDEO_FORMAT_GRAY8, {luma}},
      {GST_VIDEO_FORMAT_GRAY16_LE, {P::of({{kLuma, 16}})}},
      {GST_VIDEO_FORMAT_NV12, {luma, P::of({{kCb, 8}, {kCr, 8}}, 1, 1)}},
      {GST_VIDEO_FORMAT_NV16, {luma, P::of({{kCb, 8}, {kCr, 8}}, 1, 0)}},
  };
  const auto found = std::ranges::find_if(formats, [&](const auto& entry) { return entry.second == layout.planes; });
  return found == formats.end() ? std::nullopt : std::optional(found->first);
}

// Returns the format that has one plane for each of the stored channels, with the same depth and subsampling.
std::optional<GstVideoFormat> findPlanarFormat(const PixelLayout& layout) {
  const SampleChannels channels = findChannels(layout);
  const auto fits = [&](const GstVideoFormatInfo& info) {
    if (channels.size() < 3 || info.n_components != channels.size() || info.n_planes != channels.size()) return false;
    if (info.bits > 8 && !GST_VIDEO_FORMAT_INFO_IS_LE(&info)) return false;
    for (unsigned c = 0; c < info.n_components; ++c) {
      const auto found = channels.find(roleOf(info, c));
      if (found == channels.end()) return false;
      const SampleChannel& channel = found->second;
      if (channel.usesPalette || info.shift[c] != 0 || std::cmp_not_equal(info.depth[c], channel.bits) ||
          std::cmp_not_equal(info.w_sub[c], channel.shiftX) || std::cmp_not_equal(info.h_sub[c], channel.shiftY))
        return false;
    }
    return true;
  };
  guint count = 0;
  const GstVideoFormat* formats = gst_video_formats_raw(&count);
  // Of two formats that differ only in the order of their planes, such as I420 and YV12, the usual one is the older.
  std::optional<GstVideoFormat> oldest;
  for (const GstVideoFormat format : std::span(formats, count)) {
    if (fits(*gst_video_format_get_info(format))) oldest = std::min(oldest.value_or(format), format);
  }
  return oldest;
}

GstVideoColorimetry toColorimetry(const VideoDescription& video, const Offer& offer) {
  const Colour& colour = video.colour;
  const GstVideoFormatInfo* format = gst_video_format_get_info(offer.format);
  GstVideoColorimetry result{.range = GST_VIDEO_COLOR_RANGE_0_255,
                             .matrix = GST_VIDEO_COLOR_MATRIX_RGB,
                             .transfer = gst_video_transfer_function_from_iso(colour.transfer),
                             .primaries = gst_video_color_primaries_from_iso(colour.primaries)};
  if (GST_VIDEO_FORMAT_INFO_IS_RGB(format)) {
    // The converter turns XYZ into sRGB, which is also what a screen is taken to show.
    const bool fromXyz = video.format.layout.name.starts_with("xyz");
    if (fromXyz || colour.transfer == kUnspecified) result.transfer = GST_VIDEO_TRANSFER_SRGB;
    if (fromXyz || colour.primaries == kUnspecified) result.primaries = GST_VIDEO_COLOR_PRIMARIES_BT709;
    return result;
  }
  if (!usesFullRange(video)) result.range = GST_VIDEO_COLOR_RANGE_16_235;
  // GStreamer would guess an unstated matrix from the picture's size. rdv's tools take it for BT.601 at any size.
  result.matrix = gst_video_color_matrix_from_iso(colour.matrix);
  if (result.matrix == GST_VIDEO_COLOR_MATRIX_UNKNOWN || result.matrix == GST_VIDEO_COLOR_MATRIX_RGB) {
    result.matrix = GST_VIDEO_COLOR_MATRIX_BT601;
  }
  return result;
}

GstVideoChromaSite toChromaSite(uint8_t siting) {
  // The index is Colour::chromaSiting: unknown, left, centre, top left and top. GStreamer has no sites at the bottom.
  constexpr std::array kSites{GST_VIDEO_CHROMA_SITE_MPEG2, GST_VIDEO_CHROMA_SITE_MPEG2, GST_VIDEO_CHROMA_SITE_JPEG,
                              GST_VIDEO_CHROMA_SITE_COSITED, GST_VIDEO_CHROMA_SITE_V_COSITED};
  return siting < kSites.size() ? kSites[siting] : GST_VIDEO_CHROMA_SITE_UNKNOWN;
}

}  // namespace

Role roleOf(const GstVideoFormatInfo& format, unsigned component) {
  constexpr std::array kRgbRoles{kRed, kGreen, kBlue, kAlpha};
  constexpr std::array kYuvRoles{kLuma, kCb, kCr, kAlpha};
  return (GST_VIDEO_FORMAT_INFO_IS_RGB(&format) ? kRgbRoles : kYuvRoles).at(component);
}

std::vector<Offer> offersFor(const VideoDescription& video) {
  const PixelLayout& layout = video.format.layout;
  std::vector<Offer> offers;
  // GStreamer has no way to say that "YUV" holds green, blue and red, or YCgCo.
  if (!layout.has(kCb) || !(usesIdentityMatrix(video) || video.colour.matrix == kYcgcoMatrix)) {
    if (const auto format = findStoredFormat(layout)) offers.push_back({*format, kCopy});
    if (const auto format = findPlanarFormat(layout); format && !isRgbWord(layout))
      offers.push_back({*format, kPlanar});
  }
  std::vector<Offer> rgb{
      {GST_VIDEO_FORMAT_BGRx, kRgb, {4, true, false}}, {GST_VIDEO_FORMAT_RGBx, kRgb, {4, false, false}},
      {GST_VIDEO_FORMAT_BGR, kRgb, {3, true, false}},  {GST_VIDEO_FORMAT_RGB, kRgb, {3, false, false}},
      {GST_VIDEO_FORMAT_BGRA, kRgb, {4, true, true}},  {GST_VIDEO_FORMAT_RGBA, kRgb, {4, false, true}}};
  if (layout.has(kAlpha)) std::ranges::stable_partition(rgb, [](const Offer& offer) { return offer.rgb.hasAlpha; });
  for (Offer& offer : rgb) {
    offer.exact = isRgbWord(layout) && (offer.rgb.hasAlpha || !layout.has(kAlpha));
    if (offers.empty() || offers.front().format != offer.format) offers.push_back(offer);
  }
  return offers;
}

// Downstream lists what it prefers first, and a converter starts with what it can pass through. Following that order
// saves it the conversion of every frame, but only an exact offer may win in this way.
std::optional<Offer> chooseOffer(const VideoDescription& video, const GstCaps* accepted) {
  const std::vector<Offer> offers = offersFor(video);
  const auto fits = [&](const Offer& offer, const GstCaps* caps) {
    return gst_caps_can_intersect(toCaps(video, offer).get(), caps) != FALSE;
  };
  for (guint i = 0; i < gst_caps_get_size(accepted); ++i) {
    const auto preferred = own(gst_caps_copy_nth(accepted, i));
    for (const Offer& offer : offers) {
      if (offer.exact && fits(offer, preferred.get())) return offer;
    }
  }
  const auto found = std::ranges::find_if(offers, [&](const Offer& offer) { return fits(offer, accepted); });
  return found == offers.end() ? std::nullopt : std::optional(*found);
}

GstVideoInfo toVideoInfo(const VideoDescription& video, const Offer& offer) {
  const bool topFirst = video.fieldOrder == FieldOrder::kTopFirst;
  const bool interlaced = topFirst || video.fieldOrder == FieldOrder::kBottomFirst;
  GstVideoInfo info;
  if (!gst_video_info_set_interlaced_format(
          &info, offer.format, interlaced ? GST_VIDEO_INTERLACE_MODE_INTERLEAVED : GST_VIDEO_INTERLACE_MODE_PROGRESSIVE,
          video.format.width, video.format.height)) {
    throw Error(ErrorKind::kFailed, "the picture is too large for GStreamer");
  }
  if (interlaced) {
    GST_VIDEO_INFO_FIELD_ORDER(&info) =
        topFirst ? GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST : GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST;
  }
  if (video.frameRate.den > 0 && isPlausibleFrameRate(video.frameRate)) {
    info.fps_n = video.frameRate.num;
    info.fps_d = video.frameRate.den;
  }
  if (video.pixelAspect.num > 0 && video.pixelAspect.den > 0) {
    info.par_n = video.pixelAspect.num;
    info.par_d = video.pixelAspect.den;
  }
  info.colorimetry = toColorimetry(video, offer);
  const bool subsampled = info.finfo->w_sub[1] > 0 || info.finfo->h_sub[1] > 0;
  info.chroma_site = subsampled ? toChromaSite(video.colour.chromaSiting) : GST_VIDEO_CHROMA_SITE_UNKNOWN;
  return info;
}

Owned<GstCaps> toCaps(const VideoDescription& video, const Offer& offer) {
  GstVideoInfo info = toVideoInfo(video, offer);
  return own(gst_video_info_to_caps(&info));
}

const char* orientationTag(const VideoDescription& video) {
  // "flip-rotate-N" mirrors the picture from left to right, and then rotates it clockwise by N degrees.
  constexpr std::array kNames{"rotate-0",        "flip-rotate-0", "flip-rotate-180", "rotate-180",
                              "flip-rotate-270", "rotate-270",    "rotate-90",       "flip-rotate-90"};
  const Orientation orientation = Orientation::of(video);
  return kNames[(orientation.mirrorX ? 1 : 0) + (orientation.mirrorY ? 2 : 0) + (orientation.transposed ? 4 : 0)];
}

}  // namespace rdv::gst
