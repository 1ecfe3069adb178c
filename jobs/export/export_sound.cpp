#include "jobs/export/export_sound.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/advice.h"
#include "core/error_handling.h"
#include "jobs/export/export.h"
#include "jobs/export/export_files.h"
#include "media/ffmpeg/av.h"
#include "media/tracks/packet_spool.h"
#include "pipeline/edit/plan_edit.h"
#include "pipeline/read/read_with_report.h"

namespace rdv {
namespace {

void requireOneTrack(const std::vector<Track>& tracks) {
  if (tracks.empty()) throw Error(ErrorKind::kFailed, "has no sound");
  if (tracks.size() == 1) return;
  throw Error(ErrorKind::kUsage, fmt::format("has {} audio tracks: {}{}", tracks.size(), listAudioTracks(tracks),
                                             advise(Advice::kChooseAudioTrack)));
}

// Writes the file from one reading of the input.
class SoundPass final : public Consumer {
 public:
  SoundPass(RdvInput& input, const SoundOptions& options, std::optional<Track> decoded, const Context& context,
            Report& report)
      : input_(input),
        options_(options),
        decoded_(std::move(decoded)),
        context_(context),
        report_(report),
        file_(report.output, Placement::kOnCommit, context.guard, context.interruption) {}

  void run() {
    std::optional<Error> inputError;
    try {
      readWithReport(input_, this, Step::kExporting, context_, report_, readInTurn);
    } catch (const Error& error) {
      const bool keep = error.kind() == ErrorKind::kUnfinished || (options_.input.salvage && isBadData(error));
      if (!keep || !sink_) throw;
      inputError = error;
    }
    finish();
    if (inputError) throw withRemark(*inputError, "its sound is in " + file_.name());
  }

 private:
  void take(const Frame& frame) override {
    const Rational timeBase = frame.video->timeBase;
    const Nanoseconds start = toNanoseconds(frame.time.pts, timeBase);
    end_ = std::max(end_, start + toNanoseconds(frame.time.duration, timeBase));
    if (sink_) return;
    const Track& track = input_.metadata().tracks.front();
    if (!av::canDecode(track.codec)) {
      throw Error(ErrorKind::kFailed, fmt::format("FFmpeg cannot decode its {} sound; .mkv keeps it", track.codec));
    }
    sink_.emplace(file_.descriptor(), options_.kind, track, decoded_, start);
    while (!early_.empty()) take(early_.pop());
  }

  void take(const TrackPacket& packet) override {
    if (!sink_) return early_.push(packet);
    write([&] { sink_->write(packet); });
  }

  void finish() {
    WrittenSound written;
    // A part may end in a gap, which is silence like any other.
    write([&] { written = sink_->finish(options_.input.selection.whole() ? std::nullopt : std::optional(end_)); });
    if (written.description.empty()) throw Error(ErrorKind::kFailed, "has no sound in its audio track");
    report_.warn(written.losses);
    for (const std::string& note : written.notes) addOnce(report_.notes, note);
    file_.close();
    report_.exported = {.bytes = sizeOf(file_), .sound = written.description};
    file_.commit();
  }

  void write(const std::function<void()>& action) {
    try {
      action();
    } catch (Error& error) {
      throwIfReaderLeft(file_);
      error.inFile(file_.name());
      throw;
    }
  }

  RdvInput& input_;
  const SoundOptions& options_;
  std::optional<Track> decoded_;
  const Context& context_;
  Report& report_;
  OutputFile file_;
  std::optional<SoundSink> sink_;  // is opened with the first frame, which gives its start
  PacketSpool early_;              // holds the packets that come before that frame
  Nanoseconds end_ = TimeSpan::kEarliest;
};

// Finds the highest sample rate and number of channels, for which lossy sound must be decoded an extra time.
Track analyseTrack(const RdvInput& input, const SoundOptions& options, const Context& context, const Report& report) {
  const ExportAnalysis analysis = analyseExport(report.input, input, options.input, SinkKind::kMkv, context);
  return analysis.trackStats.at(0).decoded;
}

}  // namespace

void exportSound(SoundOptions options, const Context& context, Report& report) {
  options.input = planEdit(report.input, options.input, context, report);
  TrackFilter& tracks = options.input.tracks;
  tracks.pointer = tracks.keys = tracks.others = false;
  RdvInput input(report.input, options.input, PixelMode::kListed, context);
  input.fillReport(report);
  requireOneTrack(input.metadata().tracks);
  const bool fileToFile = input.summary() != nullptr && isRereadable(report.input) &&
                          !isStandardOutput(report.output) && !isStream(report.output);
  report.skipped = options.skipExisting && fileToFile && !input.summary()->damage &&
                   isNoOlder(report.output, report.input) && !std::filesystem::is_empty(report.output);
  if (report.skipped) return;
  // The format of sound seldom changes, so a file is begun without a first pass, and is begun again if it does.
  const Report before = report;
  try {
    SoundPass(input, options, std::nullopt, context, report).run();
  } catch (const SoundFormatRises&) {
    if (!fileToFile) {
      throw Error(
          ErrorKind::kFailed,
          "the sample rate or the number of channels rises, which a pipe cannot follow; export from a file to a file");
    }
    report = before;
    RdvInput again(report.input, options.input, PixelMode::kListed, context);
    SoundPass(again, options, analyseTrack(again, options, context, report), context, report).run();
  }
}

}  // namespace rdv
