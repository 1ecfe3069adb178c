#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "container/index.h"
#include "core/error.h"
#include "core/stream.h"
#include "pipeline/diff_result.h"
#include "stream/frame.h"

// Defines the result of a job. The jobs and the player fill a Report, and cli/report/ prints it as text or JSON.
namespace rdv {

// Holds what an .rdv file says about itself.
struct FileContents {
  Metadata metadata;
  Index index;
  bool finished = false;
  bool recording = false;  // whether it is unfinished because a recorder is still writing it
};

// Tells how well the player got its frames to the screen.
struct PlaybackStats {
  std::string renderer;         // as OpenGL names it
  int64_t pictures = 0;         // the number of frames shown, without repeats
  int64_t dropped = 0;          // the number of pictures whose time passed before they could be shown
  std::optional<double> delay;  // for a live stream, the median time from capture to screen, in seconds
  bool paced = true;            // whether frames waited for their times, which then limits `fps`
  double fps = 0;               // the mean rate from the first frame shown to the last
};

// Sums up what an export put into all of its files.
struct ExportStats {
  // These three describe the first frame, as the export stores it.
  int width = 0;
  int height = 0;
  std::string pixelFormat;

  int64_t frames = 0;
  std::optional<uint64_t> bytes;  // unknown for a stream
  // An export of the sound alone has no frames, and is described by this, as in "3.000 s, 48000 Hz stereo flac".
  std::string sound;
};

// Tells what a recorder is doing at this moment, for its status line.
struct RecorderStatus {
  Nanoseconds elapsed = 0;
  bool paused = false;
  std::optional<double> soundPeak;  // from 0 to 1; empty if no sound is recorded
  std::string finishedPath;  // where the file lies once it is finished, since another program may have renamed it
};

// Names an entry of a folder that was not taken as an input.
struct PassedOver {
  std::string path;
  std::string reason;
};

// Describes what a job did with one input. The job fills it as it goes, so it also tells how far a failed job came.
struct Report {
  // cli/ sets these two before it starts the job.
  std::string input;
  std::string output;  // empty if nothing is to be written

  // Every job and the player fill this group, which describes the .rdv file that they read or write.
  std::string codec;
  std::string device;                   // empty if nothing was encoded or decoded
  std::optional<PictureFormat> format;  // the format of the first frame
  int64_t frames = 0;
  double duration = 0;    // in seconds
  uint64_t rawBytes = 0;  // the size of the frames in their own pixel format
  uint64_t bytes = 0;     // the size of the .rdv file

  // cli/ measures this, which is how long the job took.
  double seconds = 0;
  // The encode job and the jobs that read through RdvInput estimate this, for the progress line.
  std::optional<double> expectedFrames;
  // RdvInput clears this if it gives only some of the frames, since `rawBytes` and `bytes` then make no ratio.
  bool whole = true;
  // The record jobs set this, and so does the encode job for a pipe. The frames then came at their own pace.
  bool live = false;
  // The encode and export jobs set this if they keep the output of an earlier run.
  bool skipped = false;

  // The verify jobs fill this group, and so do the encode and export jobs if they check their output. The lists name
  // the parts of the recording that were found to match, and those that could not be verified.
  bool verified = false;
  std::vector<std::string> verifiedParts;
  std::vector<std::string> unverifiedParts;

  // cli/ stores here what the job has thrown.
  std::optional<Error> error;
  // Any job may add to these. A warning tells of something that was lost or may be wrong, and a note only informs.
  std::vector<std::string> warnings;
  std::vector<std::string> notes;

  // Each of these is filled in one place only.
  std::optional<int64_t> skippedTicks;         // by recordScreen, with the number of ticks that got no frame
  std::optional<RecorderStatus> recorder;      // by RecordingSession
  std::optional<FileContents> contents;        // by describeFile
  std::optional<ExportStats> exported;         // by exportFile
  std::optional<DiffResult> diff;              // by diffRecordings
  std::optional<PlaybackStats> playbackStats;  // by the player
  std::vector<PassedOver> passedOver;          // by cli/, in the report of a folder's first input

  // Returns "ok", "skipped", "unfinished", "damaged", "mismatch" or "failed".
  [[nodiscard]] std::string_view status() const;
  // Adds the lines to `warnings`, without duplicates.
  void warn(const std::vector<std::string>& lines);
};

// Adds the line unless the list has it.
void addOnce(std::vector<std::string>& lines, std::string_view line);

// Keeps a report's `format`, `frames`, `duration` and `rawBytes` up to date as frames pass.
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

// Returns the size of one raw frame as rawFrameBytes does, but also for a pixel format that this FFmpeg does not know.
uint64_t rawBytesPerFrame(const PictureFormat& format);

}  // namespace rdv
