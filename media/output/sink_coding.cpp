#include "media/output/sink_coding.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/advice.h"
#include "core/error.h"
#include "media/pixel/repack.h"

namespace rdv {
namespace {

using enum SinkKind;

// Returns the software pixel formats that satisfy `wanted`, leaving out the deprecated "yuvj" ones.
template <class Predicate>
std::vector<AVPixelFormat> formatsWhere(const Predicate& wanted) {
  std::vector<AVPixelFormat> formats;
  for (const AVPixFmtDescriptor* descriptor = av_pix_fmt_desc_next(nullptr); descriptor != nullptr;
       descriptor = av_pix_fmt_desc_next(descriptor)) {
    const AVPixelFormat format = av_pix_fmt_desc_get_id(descriptor);
    if ((descriptor->flags & AV_PIX_FMT_FLAG_HWACCEL) == 0 && !av::impliesFullRange(descriptor->name) &&
        wanted(format, *descriptor)) {
      formats.push_back(format);
    }
  }
  return formats;
}

// Returns the formats for which NUT has a codec tag. The muxer would label any other as rgb555le.
std::vector<AVPixelFormat> nutFormats() {
  const AVOutputFormat* nut = av_guess_format("nut", nullptr, nullptr);
  return formatsWhere([&](AVPixelFormat format, const AVPixFmtDescriptor& /*descriptor*/) {
    const unsigned tag = avcodec_pix_fmt_to_codec_tag(format);
    return tag != 0 && nut != nullptr && av_codec_get_id(nut->codec_tag, tag) == AV_CODEC_ID_RAWVIDEO;
  });
}

std::vector<AVPixelFormat> y4mFormats(int width) {
  return formatsWhere([&](AVPixelFormat format, const AVPixFmtDescriptor& descriptor) {
    const std::string_view name = descriptor.name;
    const int depth = descriptor.comp[0].depth;
    if ((descriptor.flags & (AV_PIX_FMT_FLAG_BE | AV_PIX_FMT_FLAG_FLOAT)) != 0 || depth > 16 ||
        descriptor.comp[0].shift != 0)
      return false;
    if (name.starts_with("gray")) return depth != 14;
    // The muxer cuts half a sample from the chroma rows of deep formats at odd widths.
    if (name.starts_with("yuv420p") || name.starts_with("yuv422p")) return depth == 8 || width % 2 == 0;
    return name.starts_with("yuv444p") || format == AV_PIX_FMT_YUV411P || format == AV_PIX_FMT_YUVA444P;
  });
}

// Returns a coding with the best of `choices` that holds the pictures exactly, if any does.
std::optional<VideoCoding> bestCoding(const char* encoder, const PictureFormat& format,
                                      const std::vector<AVPixelFormat>& choices, const Tags& options = {}) {
  const std::optional<AVPixelFormat> best = bestRepacking(format.layout, choices);
  return best ? std::optional(VideoCoding{encoder, *best, options}) : std::nullopt;
}

std::optional<VideoCoding> ffv1Coding(const PictureFormat& format) {
  Tags options{{"level", "1"}};
  if (ffv1CanSlice(format)) {
    // A slice may have at most 16 MiB, which is about two million of the deepest pixels.
    const char* manySlices = int64_t{format.width} * format.height > 30'000'000 ? "144" : "16";
    options = {{"level", "3"}, {"slices", std::min(format.width, format.height) >= 256 ? manySlices : "4"}};
  }
  // Every frame is a key frame, so that a repeat can use the packet before it again. That adds about 3% to the size.
  options.emplace_back("g", "1");
  std::vector<AVPixelFormat> choices = encoderFormats("ffv1");
  // FFmpeg 8 also lists formats whose bits are opaque to rdv, but only the experimental level 4 can code them.
  std::erase_if(choices, [](AVPixelFormat choice) { return PixelMap::of(choice).layout.has(Role::kOther); });
  return bestCoding("ffv1", format, choices, options);
}

std::optional<VideoCoding> pngCoding(const char* encoder, const PictureFormat& format, bool allowPalette) {
  std::vector<AVPixelFormat> choices = encoderFormats(encoder);
  if (!allowPalette) std::erase(choices, AV_PIX_FMT_PAL8);
  return bestCoding(encoder, format, choices);
}

// B-frames are off, because Sink matches packets with the times of their frames by their order.
std::optional<VideoCoding> h264Coding(const PictureFormat& format) {
  std::vector<AVPixelFormat> choices = encoderFormats("libx264");
  // Without the encoder the pictures' own format passes, so that the error names the encoder and not the pixels.
  if (choices.empty()) choices = {PixelMap::of(format.layout).format};
  return bestCoding("libx264", format, choices, {{"crf", "18"}, {"preset", "veryfast"}, {"bf", "0"}});
}

std::optional<VideoCoding> vp9Coding(const PictureFormat& format) {
  const Tags options{{"crf", "24"},     {"b", "0"},      {"g", "250"},           {"deadline", "realtime"},
                     {"cpu-used", "6"}, {"row-mt", "1"}, {"lag-in-frames", "0"}, {"tune-content", "screen"}};
  std::vector<AVPixelFormat> choices = encoderFormats("libvpx-vp9");
  // Without the encoder the default formats pass, so that the error names the encoder and not the pixels.
  if (choices.empty()) choices = {AV_PIX_FMT_YUV420P, AV_PIX_FMT_YUVA420P};
  return bestCoding("libvpx-vp9", format, choices, options);
}

}  // namespace

std::optional<VideoCoding> findCoding(SinkKind kind, const PictureFormat& format) {
  switch (kind) {
    case kMkv:
    case kAvi:
      return ffv1Coding(format);
    case kMov: {
      std::optional<VideoCoding> png = pngCoding("png", format, true);
      return png ? png : ffv1Coding(format);
    }
    case kNut:
      return bestCoding("rawvideo", format, nutFormats());
    case kApng:
      return pngCoding("apng", format, false);  // APNG has only one palette for all frames.
    case kPng:
      return pngCoding("png", format, true);
    case kY4m:
      return bestCoding("wrapped_avframe", format, y4mFormats(format.width));
    case kRaw:
      return VideoCoding{"rawvideo", av::pixelFormatNamed(format.layout.name), {}};
    case kMp4:
      return h264Coding(format);
    case kWebm:
      return vp9Coding(format);
    case kGif:
      return bestCoding("gif", format, {AV_PIX_FMT_PAL8});
  }
  return std::nullopt;
}

namespace {

// Returns the pixel format that loses least among those that the kind can hold, to be suggested in an error.
const char* nearestFormat(SinkKind kind, const PictureFormat& format) {
  std::vector<AVPixelFormat> choices = formatsWhere([&](AVPixelFormat choice, const AVPixFmtDescriptor& descriptor) {
    const bool convertible =
        (descriptor.flags & (AV_PIX_FMT_FLAG_BAYER | AV_PIX_FMT_FLAG_FLOAT)) == 0 && sws_isSupportedOutput(choice) != 0;
    const auto coding =
        convertible ? findCoding(kind, {format.width, format.height, PixelMap::of(choice).layout}) : std::nullopt;
    return coding && coding->pixelFormat == choice;
  });
  choices.push_back(AV_PIX_FMT_NONE);
  const AVPixelFormat nearest =
      avcodec_find_best_pix_fmt_of_list(choices.data(), av::pixelFormatNamed(format.layout.name), 1, nullptr);
  return nearest == AV_PIX_FMT_NONE ? "NAME" : av_get_pix_fmt_name(nearest);
}

}  // namespace

VideoCoding codingFor(SinkKind kind, const PictureFormat& format) {
  if (std::optional<VideoCoding> coding = findCoding(kind, format)) return *coding;
  // The search always succeeds, because .raw holds every format.
  const auto other = std::ranges::find_if(
      allSinkTraits(), [&](const SinkTraits& traits) { return findCoding(traits.kind, format).has_value(); });
  const std::string start = fmt::format(".{} cannot hold {} pixels", extensionOf(kind), format.layout.name);
  if (isForSharing(kind)) throw Error(ErrorKind::kFailed, start + advise(Advice::kKeepPixelFormat));
  throw Error(ErrorKind::kFailed, fmt::format("{} exactly; .{} can{}", start, other->extension,
                                              advise(Advice::kConvertPixels, nearestFormat(kind, format), ", or ")));
}

}  // namespace rdv
