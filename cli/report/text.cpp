#include "cli/report/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/picture/region_text.h"
#include "core/track/track_info.h"
#include "gpu/codecs.h"
#include "platform/text.h"

namespace rdv::cli {
namespace {

constexpr size_t kBarColumns = 10;

double compressionRatio(const Report& report) {
  return static_cast<double>(report.rawBytes) / static_cast<double>(std::max<uint64_t>(report.bytes, 1));
}

std::string formatText(const PictureFormat& format) {
  return fmt::format("{}x{} {}", format.width, format.height, format.layout.name);
}

std::string infoLine(std::string_view name, std::string_view value) {
  return fmt::format("  {:<11} {}\n", name, printable(value));
}

std::string formatSpanText(const FormatSpan& span) {
  const VideoDescription& video = span.video;
  std::string text =
      fmt::format("{}, {}, {}", codecName(span.codec), formatText(video.format), framesText(span.frames));
  if (video.frameRate.num > 0) text += fmt::format(", {:.5g} fps declared", toSeconds(1, video.frameRate));
  if (video.pixelAspect.num > 0 && video.pixelAspect.num != video.pixelAspect.den) {
    text += fmt::format(", pixel aspect {}:{}", video.pixelAspect.num, video.pixelAspect.den);
  }
  if (video.colour.range != ColourRange::kUnknown) {
    text += video.colour.range == ColourRange::kFull ? ", full range" : ", limited range";
  }
  return video.displayMatrix ? text + ", with a display matrix" : text;
}

std::string trackText(const Track& track, int64_t packets) {
  std::string text = track.kind == TrackKind::kAttachment ? formatByteCount(track.setup.size())
                                                          : fmt::format("{}, {} packets", track.codec, packets);
  for (const auto& [name, value] : track.tags) {
    if (name == "title" || name == "language" || name == "filename") text += fmt::format(", {} \"{}\"", name, value);
  }
  return text;
}

std::string exportedText(const ExportStats& exported, int64_t framesRead) {
  std::string text = framesText(exported.frames);
  if (exported.frames != framesRead) text += fmt::format(" from {}", framesRead);
  text += fmt::format(", {}x{} {}", exported.width, exported.height, exported.pixelFormat);
  if (!exported.sound.empty()) text = exported.sound;
  return exported.bytes ? text + ", " + formatByteCount(*exported.bytes) : text;
}

std::string verifiedText(const Report& report) {
  if (report.unverifiedParts.empty()) return "verified";
  return fmt::format("verified: {}; not verified: {}", fmt::join(report.verifiedParts, ", "),
                     fmt::join(report.unverifiedParts, ", "));
}

// Describes the .rdv file that was written or read.
std::string storedText(const Report& report) {
  std::string text = framesText(report.frames);
  if (report.live) text += fmt::format(" in {:.1f} s", report.duration);
  if (report.format) text += fmt::format(", {}", formatText(*report.format));
  if (!report.whole || report.playbackStats) return text;
  return text + fmt::format(", {}, ratio {:.1f}, {} codec", formatByteCount(report.bytes), compressionRatio(report),
                            report.codec);
}

std::string_view stepName(Step step) {
  switch (step) {
    case Step::kRecording:
      return "recording";
    case Step::kEncoding:
      return "encoding";
    case Step::kVerifying:
      return "verifying";
    case Step::kComparing:
      return "comparing";
    case Step::kChoosingColours:
      return "choosing colours";
    case Step::kExporting:
      return "exporting";
    case Step::kHashing:
      return "hashing";
    case Step::kListing:
      return "listing";
    case Step::kScanning:
      return "scanning";
    case Step::kCopying:
      return "copying";
  }
  return {};
}

// The meter for the sound spans 60 dB, up to the loudest that can be recorded.
std::string recorderText(const RecorderStatus& status, uint64_t bytes) {
  constexpr double kQuietest = -60;
  std::string text =
      fmt::format("{} {}, {}", status.paused ? "paused at" : "recording",
                  formatDuration(toSeconds(status.elapsed, kNanosecondTimeBase)), formatByteCount(bytes));
  if (status.soundPeak) {
    const double decibels = std::max(20 * std::log10(*status.soundPeak), kQuietest);
    const std::string bar(std::lround((1 - decibels / kQuietest) * kBarColumns), '#');
    text += fmt::format(", sound [{:<{}}] {}", bar, kBarColumns,
                        decibels > kQuietest ? fmt::format("{:3.0f} dB", decibels) : "silent");
  }
  return text + "; Ctrl-C ends it";
}

}  // namespace

std::string framesText(int64_t frames) { return fmt::format("{} frame{}", frames, frames == 1 ? "" : "s"); }

std::string truncateStart(std::string_view text, size_t bytes) {
  constexpr std::string_view kDots = "...";
  if (text.size() <= bytes) return std::string(text);
  text.remove_prefix(text.size() - bytes + kDots.size());
  // The cut must not fall inside a UTF-8 character.
  const auto isContinuationByte = [](char byte) { return (byte & 0xc0) == 0x80; };
  while (!text.empty() && isContinuationByte(text.front())) text.remove_prefix(1);
  return fmt::format("{}{}", kDots, text);
}

std::string summaryText(const Report& report) {
  std::string text = report.output.empty() ? report.input : report.input + " -> " + report.output;
  if (report.skipped) return text + ": skipped, already made" + (report.verified ? " and " + verifiedText(report) : "");
  text += fmt::format(": {}", report.exported ? exportedText(*report.exported, report.frames) : storedText(report));
  if (const std::optional<PlaybackStats>& playback = report.playbackStats) {
    if (report.frames > 1 && !playback->paced) text += fmt::format(", {:.0f} fps", playback->fps);
    if (report.frames > 1) text += fmt::format(", {} dropped", playback->dropped);
    if (playback->delay) text += fmt::format(", {:.0f} ms behind", 1000 * *playback->delay);
    return text + fmt::format(", decoded on {}, drawn by {}", report.device, playback->renderer);
  }
  if (!report.live && (!report.exported || report.exported->sound.empty()))
    text += fmt::format(", {:.0f} fps", static_cast<double>(report.frames) / std::max(report.seconds, 1e-6));
  if (!report.device.empty()) text += " on " + report.device;
  return report.verified ? text + ", " + verifiedText(report) : text;
}

std::string progressText(const Report& report, Step step, int64_t frames, double seconds) {
  if (report.recorder) return recorderText(*report.recorder, report.bytes);
  if (step == Step::kRecording) {
    return fmt::format("{} {}, {}, {}; Ctrl-C ends it", stepName(step), formatDuration(report.duration),
                       framesText(frames), formatByteCount(report.bytes));
  }
  const auto done = static_cast<double>(frames);
  const double rate = done / std::max(seconds, 1e-6);
  const double total = report.expectedFrames.value_or(0);
  const bool totalIsKnown = total >= done && frames > 0;
  std::string text(stepName(step));
  if (totalIsKnown) {
    const std::string bar(static_cast<size_t>(done / total * kBarColumns), '#');
    text += fmt::format(" [{:<{}}] {:3.0f}%", bar, kBarColumns, 100 * done / total);
  } else {
    text += fmt::format(" {}", framesText(frames));
  }
  text += fmt::format(", {:.0f} fps", rate);
  if (step == Step::kEncoding && report.bytes > 0) text += fmt::format(", ratio {:.1f}", compressionRatio(report));
  return totalIsKnown ? text + ", " + formatDuration((total - done) / rate) + " left" : text;
}

std::string infoText(const Report& report) {
  const auto& [metadata, index, finished, recording] = report.contents.value();
  std::string text = printable(report.input) + "\n";
  text += infoLine("state", finished ? "finished" : recording ? "being recorded" : report.status());
  if (index.origin.damaged) text += infoLine("source", "was damaged");
  for (const std::string& what : index.origin.leftOut) text += infoLine("left out", what);
  for (const FormatSpan& span : index.spans) text += infoLine("video", formatSpanText(span));
  for (size_t i = 0; i < metadata.tracks.size(); ++i) {
    const Track& track = metadata.tracks[i];
    const int64_t packets = i < index.trackPackets.size() ? index.trackPackets[i] : 0;
    text += infoLine(track.kind == TrackKind::kVideo ? "other video" : kindName(track.kind), trackText(track, packets));
  }
  for (const auto& [name, bytes] : metadata.videoSideData) text += infoLine("side data", name);
  text += infoLine("duration", fmt::format("{:.3f} s", report.duration));
  text += infoLine("frames", fmt::format("{}, of which {} repeat the one before", index.frames, index.repeats));
  text += infoLine("key frames", std::to_string(index.keys.size()));
  text += infoLine("size", fmt::format("{}, raw {}", formatByteCount(report.bytes), formatByteCount(report.rawBytes)));
  text += infoLine("ratio", fmt::format("{:.1f}", compressionRatio(report)));
  if (metadata.wallClock) text += infoLine("recorded", formatUtc(*metadata.wallClock));
  if (!metadata.chapters.empty()) text += infoLine("chapters", std::to_string(metadata.chapters.size()));
  for (const Mark& mark : index.marks)
    text += infoLine("mark", fmt::format("{:.3f} s, frame {}: {}", index.elapsedSeconds(mark), mark.frame, mark.text));
  for (const auto& [name, value] : metadata.tags) text += infoLine("tag", fmt::format("{}={}", name, value));
  return text;
}

std::string listingText(const capture::Listing& listing, const std::vector<capture::AudioSourceName>& sources) {
  std::string text;
  const auto add = [&](const std::string& flag, const std::string& what) {
    text += printable(fmt::format("{:<26} {}", flag, what)) + "\n";
  };
  if (listing.screen.width > 0) add("--region " + regionText(listing.screen), "the whole screen");
  for (const capture::ListedTarget& monitor : listing.monitors)
    add("--monitor " + monitor.name, regionText(monitor.region));
  for (const capture::ListedTarget& window : listing.windows) {
    add(fmt::format("--window {:#x}", window.window), regionText(window.region) + "  " + window.name);
  }
  for (const capture::AudioSourceName& source : sources) add("--audio " + source.name, source.description);
  return text;
}

}  // namespace rdv::cli
