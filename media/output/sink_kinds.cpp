#include "media/output/sink_kinds.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "core/error.h"
#include "core/strings.h"
#include "media/ffmpeg/av.h"
#include "media/output/sink_coding.h"
#include "media/pixel/appearance.h"
#include "platform/text.h"

namespace rdv {
namespace {

using enum SinkKind;
using enum Timestamps;

// FFmpeg writes Matroska's own element for rotation from version 6.1 on.
constexpr bool kMatroskaRotates = LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 16, 100);

// clang-format off
constexpr auto kTraits = std::to_array<SinkTraits>({
    //              muxer           timestamps    tracks chapters colour range  rotation          aspect fields video
    {kMkv,  "mkv",  "matroska",     kNonNegative, true,  true,    true,  true,  kMatroskaRotates, true,  true,  true},
    {kNut,  "nut",  "nut",          kNonNegative, true,  true,    false, false, false,            true,  false, true},
    {kMov,  "mov",  "mov",          kAny,         true,  true,    true,  false, true,             true,  true,  true},
    {kAvi,  "avi",  "avi",          kFromZero,    true,  false,   false, false, false,            true,  true,  false},
    {kApng, "apng", "apng",         kFromZero,    false, false,   true,  false, false,            true,  false, false},
    {kPng,  "png",  "rawvideo",     kNone,        false, false,   true,  false, false,            true,  false, false},
    {kY4m,  "y4m",  "yuv4mpegpipe", kNone,        false, false,   false, true,  false,            true,  true,  false},
    {kRaw,  "raw",  "rawvideo",     kNone,        false, false,   false, false, false,            false, false, false},
    {kMp4,  "mp4",  "mp4",          kAny,         true,  true,    true,  true,  false,            true,  false, false},
    {kWebm, "webm", "webm",         kNonNegative, true,  true,    true,  true,  false,            true,  false, false},
    {kGif,  "gif",  "gif",          kFromZero,    false, false,   false, false, false,            false, false, false},
});
// clang-format on

}  // namespace

std::span<const SinkTraits> allSinkTraits() { return kTraits; }

const SinkTraits& traitsOf(SinkKind kind) { return *std::ranges::find(kTraits, kind, &SinkTraits::kind); }

std::string_view extensionOf(SinkKind kind) { return traitsOf(kind).extension; }

SinkKind sinkKindNamed(std::string_view name) {
  const std::string lower = lowerCase(name);
  std::string choices;
  for (const SinkTraits& traits : kTraits) {
    // PNG and raw frames share the muxer "rawvideo", and that name means raw frames.
    if (lower == traits.extension || (lower == traits.muxer && traits.kind != kPng)) return traits.kind;
    choices.append(choices.empty() ? "" : ", ").append(traits.extension);
  }
  throw Error(ErrorKind::kUsage, fmt::format("cannot export as '{}'; the formats are {}", name, choices));
}

std::optional<SinkKind> sinkKindOfPath(const std::string& path) {
  const std::string extension = fileExtension(path);
  const auto* found = std::ranges::find_if(
      kTraits, [&](const SinkTraits& traits) { return extension == fmt::format(".{}", traits.extension); });
  return found == kTraits.end() ? std::nullopt : std::optional(found->kind);
}

bool isQuickTime(SinkKind kind) { return kind == kMov || kind == kMp4; }

bool isMatroska(SinkKind kind) { return kind == kMkv || kind == kWebm; }

bool isForSharing(SinkKind kind) { return kind == kMp4 || kind == kWebm || kind == kGif; }

std::string pixelFormatForSharing(SinkKind kind, bool hasAlpha) {
  if (kind == kGif) return "pal8";
  return kind == kWebm && hasAlpha ? "yuva420p" : "yuv420p";
}

bool holdsTracks(SinkKind kind) { return traitsOf(kind).tracks; }
bool keepsTimes(SinkKind kind) { return traitsOf(kind).timestamps != kNone; }
bool keepsStartTime(SinkKind kind) { return keepsTimes(kind) && traitsOf(kind).timestamps != kFromZero; }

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
  const auto rangeAndSiting = [](const Colour& c) { return std::tuple(c.range, c.chromaSiting); };
  // Matroska keeps a rotation with any FFmpeg, if only in a tag (see media/output/matroska_extras.h).
  return (traits.colour && colours(a.colour) != colours(b.colour)) ||
         (traits.range && rangeAndSiting(a.colour) != rangeAndSiting(b.colour)) ||
         ((traits.rotation || kind == kMkv) && a.displayMatrix != b.displayMatrix) ||
         (traits.aspect && a.pixelAspect != b.pixelAspect) || (kind == kY4m && a.fieldOrder != b.fieldOrder);
}

std::string exportedPixelFormat(SinkKind kind, const PictureFormat& format) {
  return av_get_pix_fmt_name(codingFor(kind, format).pixelFormat);
}

}  // namespace rdv
