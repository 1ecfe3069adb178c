#include "media/output/sink_kinds.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "core/advice.h"
#include "core/error.h"
#include "core/strings.h"
#include "media/pixel/appearance.h"
#include "media/pixel/repack.h"
#include "platform/text.h"

namespace rdv {
namespace {

using enum SinkKind;
constexpr bool kMatroskaRotates = LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 16, 100);

// clang-format off
constexpr auto kKinds = std::to_array<SinkTraits>({
    //                                                 tracks chapter colour range  rotation          aspect fields video
    {kMkv,  "mkv",  "matroska",     Timing::kPositive, true,  true,   true,  true,  kMatroskaRotates, true,  true,  true},
    {kNut,  "nut",  "nut",          Timing::kPositive, true,  true,   false, false, false,            true,  false, true},
    {kMov,  "mov",  "mov",          Timing::kAny,      true,  true,   true,  false, true,             true,  true,  true},
    {kAvi,  "avi",  "avi",          Timing::kFromZero, true,  false,  false, false, false,            true,  true,  false},
    {kApng, "apng", "apng",         Timing::kFromZero, false, false,  true,  false, false,            true,  false, false},
    {kPng,  "png",  "rawvideo",     Timing::kNone,     false, false,  true,  false, false,            true,  false, false},
    {kY4m,  "y4m",  "yuv4mpegpipe", Timing::kNone,     false, false,  false, true,  false,            true,  true,  false},
    {kRaw,  "raw",  "rawvideo",     Timing::kNone,     false, false,  false, false, false,            false, false, false},
    {kMp4,  "mp4",  "mp4",          Timing::kAny,      true,  true,   true,  true,  false,            true,  false, false},
    {kWebm, "webm", "webm",         Timing::kPositive, true,  true,   true,  true,  false,            true,  false, false},
    {kGif,  "gif",  "gif",          Timing::kFromZero, false, false,  false, false, false,            false, false, false},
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
    // A slice may have at most 16 MiB, which is about two million of the deepest pixels.
    const char* manySlices = int64_t{format.width} * format.height > 30'000'000 ? "144" : "16";
    options = {{"level", "3"}, {"slices", std::min(format.width, format.height) >= 256 ? manySlices : "4"}};
  }
  std::vector<AVPixelFormat> choices = encoderFormats("ffv1");
  // FFmpeg 8 lists these too, but only the experimental level 4 has them.
  std::erase_if(choices, [](AVPixelFormat choice) { return PixelMap::of(choice).layout.has(Role::kOther); });
  return among("ffv1", format, choices, options);
}

std::optional<VideoCoding> asPng(const char* encoder, const PictureFormat& format, bool palette) {
  std::vector<AVPixelFormat> choices = encoderFormats(encoder);
  if (!palette) std::erase(choices, AV_PIX_FMT_PAL8);
  return among(encoder, format, choices);
}

// Frames are never reordered, since each packet is matched with its frame's time by its place.
std::optional<VideoCoding> asH264(const PictureFormat& format) {
  std::vector<AVPixelFormat> choices = encoderFormats("libx264");
  // Without the encoder the pictures' own format passes, so that the error names the encoder and not the pixels.
  if (choices.empty()) choices = {PixelMap::of(format.layout).format};
  return among("libx264", format, choices, {{"crf", "18"}, {"preset", "veryfast"}, {"bf", "0"}});
}

std::optional<VideoCoding> asVp9(const PictureFormat& format) {
  const Tags options{{"crf", "24"},     {"b", "0"},      {"g", "250"},           {"deadline", "realtime"},
                     {"cpu-used", "6"}, {"row-mt", "1"}, {"lag-in-frames", "0"}, {"tune-content", "screen"}};
  std::vector<AVPixelFormat> choices = encoderFormats("libvpx-vp9");
  if (choices.empty()) choices = {AV_PIX_FMT_YUV420P, AV_PIX_FMT_YUVA420P};  // so that the encoder is named as missing
  return among("libvpx-vp9", format, choices, options);
}

}  // namespace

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
    case kMp4:
      return asH264(format);
    case kWebm:
      return asVp9(format);
    case kGif:
      return among("gif", format, {AV_PIX_FMT_PAL8});
  }
  return std::nullopt;
}

namespace {

// The one that loses least, of those that the kind can hold.
const char* nearestFormat(SinkKind kind, const PictureFormat& format) {
  std::vector<AVPixelFormat> choices = formatsWhere([&](AVPixelFormat choice, const AVPixFmtDescriptor& d) {
    const bool plain =
        (d.flags & (AV_PIX_FMT_FLAG_BAYER | AV_PIX_FMT_FLAG_FLOAT)) == 0 && sws_isSupportedOutput(choice) != 0;
    const auto coding =
        plain ? findCoding(kind, {format.width, format.height, PixelMap::of(choice).layout}) : std::nullopt;
    return coding && coding->pixelFormat == choice;
  });
  choices.push_back(AV_PIX_FMT_NONE);
  const AVPixelFormat nearest =
      avcodec_find_best_pix_fmt_of_list(choices.data(), av::pixelFormatNamed(format.layout.name), 1, nullptr);
  return nearest == AV_PIX_FMT_NONE ? "NAME" : av_get_pix_fmt_name(nearest);
}

}  // namespace

const SinkTraits& traitsOf(SinkKind kind) { return *std::ranges::find(kKinds, kind, &SinkTraits::kind); }

std::string_view extensionOf(SinkKind kind) { return traitsOf(kind).extension; }

SinkKind sinkKindNamed(std::string_view name) {
  const std::string lower = lowerCase(name);
  std::string choices;
  for (const SinkTraits& traits : kKinds) {
    if (lower == traits.extension || (lower == traits.muxer && traits.kind != kPng)) return traits.kind;
    choices.append(choices.empty() ? "" : ", ").append(traits.extension);
  }
  throw Error(ErrorKind::kUsage, fmt::format("cannot export as '{}'; the formats are {}", name, choices));
}

std::optional<SinkKind> sinkKindOfPath(const std::string& path) {
  const std::string extension = extensionIn(path);
  const auto* found =
      std::ranges::find_if(kKinds, [&](const SinkTraits& t) { return extension == fmt::format(".{}", t.extension); });
  return found == kKinds.end() ? std::nullopt : std::optional(found->kind);
}

bool isForSharing(SinkKind kind) { return kind == kMp4 || kind == kWebm || kind == kGif; }

std::string sharedPixelFormat(SinkKind kind, const PixelLayout& layout) {
  if (kind == kGif) return "pal8";
  return kind == kWebm && layout.has(Role::kAlpha) ? "yuva420p" : "yuv420p";
}

bool holdsTracks(SinkKind kind) { return traitsOf(kind).tracks; }
bool keepsTimes(SinkKind kind) { return traitsOf(kind).timing != Timing::kNone; }
bool keepsStartTime(SinkKind kind) { return keepsTimes(kind) && traitsOf(kind).timing != Timing::kFromZero; }

bool needsNewFile(SinkKind kind, const VideoDescription& first, const VideoDescription& next) {
  if (first.format.width != next.format.width || first.format.height != next.format.height) return true;
  if (first.format != next.format &&
      exportedPixelFormat(kind, first.format) != exportedPixelFormat(kind, next.format)) {
    return true;
  }
  const SinkTraits& traits = traitsOf(kind);
  const Appearance a = Appearance::of(first);
  const Appearance b = Appearance::of(next);
  const auto colours = [](const Colour& c) { return std::tuple(c.primaries, c.transfer, c.matrix); };
  const auto levels = [](const Colour& c) { return std::tuple(c.range, c.chromaSiting); };
  return (traits.colour && colours(a.colour) != colours(b.colour)) ||
         (traits.range && levels(a.colour) != levels(b.colour)) ||
         ((traits.rotation || kind == kMkv) && a.displayMatrix != b.displayMatrix) ||
         (traits.aspect && a.pixelAspect != b.pixelAspect) || (kind == kY4m && a.fieldOrder != b.fieldOrder);
}

VideoCoding codingFor(SinkKind kind, const PictureFormat& format) {
  if (std::optional<VideoCoding> coding = findCoding(kind, format)) return *coding;
  const auto* other =
      std::ranges::find_if(kKinds, [&](const SinkTraits& t) { return findCoding(t.kind, format).has_value(); });
  const std::string start = fmt::format(".{} cannot hold {} pixels", extensionOf(kind), format.layout.name);
  if (isForSharing(kind)) throw Error(ErrorKind::kFailed, start + advise(Advice::kKeepPixelFormat));
  throw Error(ErrorKind::kFailed, fmt::format("{} exactly; .{} can{}", start, other->extension,
                                              advise(Advice::kConvertPixels, nearestFormat(kind, format), ", or ")));
}

std::string exportedPixelFormat(SinkKind kind, const PictureFormat& format) {
  return av_get_pix_fmt_name(codingFor(kind, format).pixelFormat);
}

}  // namespace rdv
