#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "container/index.h"
#include "core/error.h"
#include "core/stream.h"
#include "stream/frame.h"

namespace rdv {

// What an .rdv file says about itself.
struct Contents {
  Metadata metadata;
  Index index;
  bool finished = false;
  bool recording = false;  // it is unfinished because a recorder is still writing it
};

// How a player got its frames to the screen.
struct PlaybackStats {
  std::string renderer;         // as OpenGL names it
  int64_t pictures = 0;         // the frames shown that were no repeats
  int64_t dropped = 0;          // pictures whose time passed before they could be shown
  std::optional<double> delay;  // of a live stream: the median seconds from capture to screen
  bool paced = true;            // so `fps` includes waiting
  double fps = 0;               // from the first frame shown to the last
};

// What an export put into all of its files.
struct Exported {
  // Of the first frame, as stored.
  int width = 0;
  int height = 0;
  std::string pixelFormat;

  int64_t frames = 0;
  std::optional<uint64_t> bytes;  // unknown for a stream
};

// An entry of a folder that was not taken as an input.
struct PassedOver {
  std::string path;
  std::string reason;
};

// What a job did with one input. It is filled as the job goes, so it also tells how far a failed job came.
struct Report {
  std::string input;
  std::string output;  // empty if nothing was to be written
  std::string codec;
  std::string device;                   // empty if nothing was coded
  std::optional<PictureFormat> format;  // of the first frame
  int64_t frames = 0;
  double duration = 0;    // in seconds
  uint64_t rawBytes = 0;  // of the frames in their own pixel format
  uint64_t bytes = 0;     // of the .rdv file
  double seconds = 0;     // that the job took
  std::optional<double> expectedFrames;
  bool whole = true;  // `rawBytes` and `bytes` count the same frames
  bool live = false;  // a recording, whose frames came at their own pace
  bool skipped = false;
  bool verified = false;
  // Where a check could not cover all, these name the parts that it did and did not find alike.
  std::vector<std::string> verifiedParts;
  std::vector<std::string> unverifiedParts;
  std::optional<Error> error;
  std::vector<std::string> warnings;  // of something that was lost or may be wrong
  std::vector<std::string> notes;
  std::optional<int64_t> skippedTicks;  // of a recording of the screen
  std::optional<Contents> contents;
  std::optional<Exported> exported;
  std::optional<PlaybackStats> showing;
  std::vector<PassedOver> passedOver;  // in the folder whose first input this is

  // "ok", "skipped", "unfinished", "damaged", "mismatch" or "failed".
  [[nodiscard]] std::string_view status() const;
  void warn(const std::vector<std::string>& lines);
};

// Adds the line unless the list has it.
void addOnce(std::vector<std::string>& lines, std::string_view line);

// Adds frames to a report.
class ReportCounter {
 public:
  explicit ReportCounter(Report& report) : report_(report) {}

  void add(const Frame& frame);

 private:
  Report& report_;
  std::shared_ptr<const VideoDescription> video_;
  uint64_t frameBytes_ = 0;
  double firstSecond_ = 0;
};

// As rawFrameBytes, but also for a pixel format that this FFmpeg does not know.
uint64_t rawBytesOf(const PictureFormat& format);

}  // namespace rdv
