#include "pipeline/report.h"

#include <algorithm>

#include "media/pixel/pixel_formats.h"

namespace rdv {

std::string_view Report::status() const {
  if (!error) return skipped ? "skipped" : "ok";
  switch (error->kind()) {
    case ErrorKind::kDamaged:
      return "damaged";
    case ErrorKind::kUnfinished:
      return "unfinished";
    case ErrorKind::kMismatch:
      return "mismatch";
    default:
      return "failed";
  }
}

void addOnce(std::vector<std::string>& lines, std::string_view line) {
  if (std::ranges::count(lines, line) == 0) lines.emplace_back(line);
}

void Report::warn(const std::vector<std::string>& lines) {
  for (const std::string& line : lines) addOnce(warnings, line);
}

void ReportCounter::add(const Frame& frame) {
  const Rational timeBase = frame.video->timeBase;
  if (!video_) {
    report_.format = frame.video->format;
    firstSecond_ = toSeconds(frame.time.pts, timeBase);
  }
  if (frame.video != video_) {
    video_ = frame.video;
    frameBytes_ = rawBytesPerFrame(video_->format);
  }
  ++report_.frames;
  report_.rawBytes += frameBytes_;
  const double end = toSeconds(frame.time.pts, timeBase) - firstSecond_ + toSeconds(frame.time.duration, timeBase);
  report_.duration = std::max(report_.duration, end);
}

uint64_t rawBytesPerFrame(const PictureFormat& format) {
  try {
    return rawFrameBytes(format);
  } catch (const Error&) {
    uint64_t bytes = 0;
    for (int plane = 0; plane < format.planes(); ++plane) bytes += format.rowBytes(plane) * format.planeHeight(plane);
    return bytes;
  }
}

}  // namespace rdv
