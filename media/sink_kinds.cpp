#include "media/sink_kinds.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "core/error.h"
#include "media/repack.h"

namespace rdv {
namespace {

using enum SinkKind;
constexpr bool kMatroskaRotates = LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 16, 100);

// clang-format off
constexpr auto kKinds = std::to_array<SinkTraits>({
    //                                                 tracks chapters colour range  rotation          aspect
    {kMkv,  "mkv",  "matroska",     Timing::kPositive, true,  true,    true,  true,  kMatroskaRotates, true},
    {kNut,  "nut",  "nut",          Timing::kPositive, true,  true,    false, false, false,            true},
    {kMov,  "mov",  "mov",          Timing::kAny,      true,  true,    true,  false, true,             true},
    {kAvi,  "avi",  "avi",          Timing::kFromZero, true,  false,   false, false, false,            true},
    {kApng, "apng", "apng",         Timing::kFromZero, false, false,   true,  false, false,            true},
    {kPng,  "png",  "rawvideo",     Timing::kNone,     false, false,   true,  false, false,            true},
    {kY4m,  "y4m",  "yuv4mpegpipe", Timing::kNone,     false, false,   false, true,  false,            true},
    {kRaw,  "raw",  "rawvideo",     Timing::kNone,     false, false,   false, false, false,            false},
});
// clang-format on

template <class Predicate>
std::vector<AVPixelFormat> formatsWhere(const Predicate& wanted) {
  std::vector<AVPixelFormat> formats;
  for (const AVPixFmtDescriptor* d = av_pix_fmt_desc_next(nullptr); d != nullptr; d = av_pix_fmt_desc_next(d)) {
    const AVPixelFormat format = av_pix_fmt_desc_get_id(d);
    if ((d->flags & AV_PIX_FMT_FLAG_HWACCEL) == 0 && !av::impliesFullRange(d->name) && wanted(format, *d)) {
      formats.push_back(format);
    }
  }
  return formats;
}

// Given a format without a tag of its own, the muxer would write that of rgb555le.
std::vector<AVPixelFormat> nutFormats() {
  const AVOutputFormat* nut = av_guess_format("nut", nullptr, nullptr);
  return formatsWhere([&](AVPixelFormat format, const AVPixFmtDescriptor& /*descriptor*/) {
    const unsigned tag = avcodec_pix_fmt_to_codec_tag(format);
    return tag != 0 && nut != nullptr && av_codec_get_id(nut->codec_tag, tag) == AV_CODEC_ID_RAWVIDEO;
  });
}

std::vector<AVPixelFormat> y4mFormats(int width) {
  return formatsWhere([&](AVPixelFormat format, const AVPixFmtDescriptor& d) {
    const std::string_view name = d.name;
    const int depth = d.comp[0].depth;
    if ((d.flags & (AV_PIX_FMT_FLAG_BE | AV_PIX_FMT_FLAG_FLOAT)) != 0 || depth > 16 || d.comp[0].shift != 0)
      return false;
    if (name.starts_with("gray")) return depth != 14;
    // The muxer cuts half a sample from the chroma rows of deep formats at odd widths.
    if (name.starts_with("yuv420p") || name.starts_with("yuv422p")) return depth == 8 || width % 2 == 0;
    return name.starts_with("yuv444p") || format == AV_PIX_FMT_YUV411P || format == AV_PIX_FMT_YUVA444P;
  });
}

std::optional<VideoCoding> among(const char* encoder, const PictureFormat& format,
                                 const std::vector<AVPixelFormat>& choices, const Tags& options = {}) {
  const std::optional<AVPixelFormat> best = bestRepacking(format.layout, choices);
  return best ? std::optional(VideoCoding{encoder, *best, options}) : std::nullopt;
}

std::optional<VideoCoding> asFfv1(const PictureFormat& format) {
  Tags options{{"level", "1"}};
  if (ffv1CanSlice(format)) {
    options = {{"level", "3"}, {"slices", std::min(format.width, format.height) >= 256 ? "16" : "4"}};
  }
  return among("ffv1", format, encoderFormats("ffv1"), options);
}

std::optional<VideoCoding> asPng(const char* encoder, const PictureFormat& format, bool palette) {
  std::vector<AVPixelFormat> choices = encoderFormats(encoder);
  if (!palette) std::erase(choices, AV_PIX_FMT_PAL8);
  return among(encoder, format, choices);
}

std::optional<VideoCoding> findCoding(SinkKind kind, const PictureFormat& format) {
  switch (kind) {
    case kMkv:
    case kAvi:
      return asFfv1(format);
    case kMov: {
      std::optional<VideoCoding> png = asPng("png", format, true);
      return png ? png : asFfv1(format);
    }
    case kNut:
      return among("rawvideo", format, nutFormats());
    case kApng:
      return asPng("apng", format, false);  // it has one palette for all frames
    case kPng:
      return asPng("png", format, true);
    case kY4m:
      return among("wrapped_avframe", format, y4mFormats(format.width));
    case kRaw:
      return VideoCoding{"rawvideo", av::pixelFormatNamed(format.layout.name), {}};
  }
  return std::nullopt;
}

}  // namespace

const SinkTraits& traitsOf(SinkKind kind) { return *std::ranges::find(kKinds, kind, &SinkTraits::kind); }

std::string_view extensionOf(SinkKind kind) { return traitsOf(kind).extension; }

SinkKind sinkKindNamed(std::string_view name) {
  std::string lower(name);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  std::string choices;
  for (const SinkTraits& traits : kKinds) {
    if (lower == traits.extension || (lower == traits.muxer && traits.kind != kPng)) return traits.kind;
    choices.append(choices.empty() ? "" : ", ").append(traits.extension);
  }
  const bool lossy = lower == "mp4" || lower == "webm" || lower == "gif";
  throw Error(Fault::kUsage, fmt::format("cannot export as '{}'{}; the formats are {}", name,
                                         lossy ? ", since this version has no lossy exports" : "", choices));
}

VideoCoding codingFor(SinkKind kind, const PictureFormat& format) {
  if (std::optional<VideoCoding> coding = findCoding(kind, format)) return *coding;
  const auto* other =
      std::ranges::find_if(kKinds, [&](const SinkTraits& t) { return findCoding(t.kind, format).has_value(); });
  throw Error(Fault::kFailed, fmt::format(".{} cannot hold {} pixels exactly; .{} can", extensionOf(kind),
                                          format.layout.name, other->extension));
}

std::string exportedPixelFormat(SinkKind kind, const PictureFormat& format) {
  return av_get_pix_fmt_name(codingFor(kind, format).pixelFormat);
}

std::vector<std::string> lossesOf(const SinkSettings& settings) {
  const SinkTraits& traits = traitsOf(settings.kind);
  const VideoDescription& video = settings.video;
  const Colour unknown;
  // Readers assume the full range for RGB and the limited one for YUV.
  const bool yuv = std::ranges::any_of(video.format.layout.planes, [](const PlaneLayout& plane) {
    return std::ranges::count(plane.components, Role::kCb, &Component::role) > 0;
  });
  const bool colour = video.colour.primaries != unknown.primaries || video.colour.transfer != unknown.transfer ||
                      (yuv && video.colour.matrix != unknown.matrix);
  std::vector<std::string> lines;
  const auto note = [&](bool present, bool kept, std::string_view what) {
    if (present && !kept) lines.push_back(fmt::format(".{} does not keep the {}", traits.extension, what));
  };
  note(colour, traits.colour, "colour description");
  note(yuv && video.colour.range == ColourRange::kFull, traits.range, "mark of full-range colour");
  note(video.displayMatrix.has_value(), traits.rotation, "rotation");
  note(video.pixelAspect.num != 0 && video.pixelAspect.num != video.pixelAspect.den, traits.aspect, "pixel aspect");
  note(!settings.metadata.tracks.empty(), traits.tracks, "audio and subtitles");
  note(!settings.metadata.chapters.empty(), traits.chapters, "chapters");
  return lines;
}

}  // namespace rdv
