#include "pipeline/export.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "core/parallel.h"
#include "pipeline/compare.h"
#include "pipeline/export_names.h"
#include "pipeline/reading.h"
#include "pipeline/time_shift.h"

namespace rdv {
namespace {

// The .rdv file decoded a second time, to hold the exported files against.
class ReadBack {
 public:
  ReadBack(const std::string& path, const InputOptions& options, const Context& context)
      : context_(context),
        original_(path, options, Pixels::kDelivered, context),
        comparison_(original_, path, Likeness::kVisible, true) {}

  void check(const OutputFile& file, SinkKind kind, const PictureFormat& format) {
    InputOptions options{.tracks = Tracks::kNone};
    if (kind == SinkKind::kRaw) options.raw = {format.width, format.height, exportedPixelFormat(kind, format), {1, 1}};
    try {
      openMedia(file.readablePath(), options, context_)->read(comparison_);
    } catch (const Error& error) {
      throw renamed(error, file.readablePath(), file.name());
    }
  }

  void finish() { comparison_.finish(); }

 private:
  const Context& context_;
  RdvInput original_;
  Comparison comparison_;
};

class Exporter final : public Consumer {
 public:
  Exporter(const ExportOptions& options, const Context& context, Report& report, Metadata metadata)
      : options_(options), context_(context), report_(report), metadata_(std::move(metadata)) {
    if (options.kind == SinkKind::kPng) sequence_ = NumberedName::parse(report.output);
    if (!options.verify) return;
    InputOptions again = options.input;
    again.tracks = Tracks::kNone;
    readBack_.emplace(report.input, again, context);
  }

  void take(const Frame& frame) override {
    if (sink_ && (options_.kind == SinkKind::kPng || frame.video->format != video_->format)) endFile();
    if (!sink_) beginFile(frame);
    // These come first, since the sink makes room for those that start before 0.
    for (const TrackPacket& packet : std::exchange(early_, {})) take(packet);
    if (frame.video != video_ && *frame.video != *video_) {
      addOnce(report_.warnings, "the colours, aspect or timing change midway; the export describes them as they began");
    }
    const Rational from = frame.video->timeBase;
    const Rational to = video_->timeBase;
    const FrameTime time{shift_.apply(rescaleDown(frame.time.pts, from, to), to),
                         rescaleDown(frame.time.duration, from, to)};
    write([&](Sink& sink) { sink.write(frame.picture, time); });
  }

  void take(const TrackPacket& packet) override {
    if (!sink_) {
      early_.push_back(packet);
      return;
    }
    TrackPacket moved = packet;
    shift_.apply(moved, metadata_.tracks[packet.track]);
    write([&](Sink& sink) { sink.write(moved); });
  }

  void finish() {
    endFile();
    if (readBack_) inFile(report_.output, [&] { readBack_->finish(); });
    report_.verified = readBack_.has_value();
    for (OutputFile& file : files_) file.commit();
    if (files_.size() < 2) return;
    report_.warnings.push_back(fmt::format("the size or pixel format changes, so the export is split: {}, then {}{}",
                                           report_.output, files_[1].name(),
                                           files_.size() > 2 ? " to " + files_.back().name() : ""));
  }

 private:
  static void addOnce(std::vector<std::string>& lines, const std::string& line) {
    if (std::ranges::find(lines, line) == lines.end()) lines.push_back(line);
  }

  [[nodiscard]] std::string nameFor(const Frame& frame) const {
    if (sequence_) return sequence_->with(frame.number);
    if (files_.empty()) return report_.output;
    if (options_.kind == SinkKind::kPng) {
      throw Error(Fault::kUsage, "a PNG file holds one frame; choose it with --frames or --at, or write f%05d.png")
          .inFile(report_.output);
    }
    if (files_.front().readablePath().empty()) {
      throw Error(Fault::kFailed,
                  "the size or pixel format changes here, and a stream cannot be split; "
                  "export to a file, or take the parts with --frames")
          .atFrame(frame.number);
    }
    return nameOfPart(report_.output, files_.size() + 1);
  }

  void beginFile(const Frame& frame) {
    const OutputFile& file =
        files_.emplace_back(nameFor(frame), Placement::kBeside, context_.guard, context_.interruption);
    video_ = frame.video;
    SinkSettings settings{options_.kind, *video_, metadata_, context_.resources.threads};
    if (frame.number > 0) {
      shift_ = TimeShift(-toNanoseconds(frame.time.pts, video_->timeBase));
      shift_.apply(settings.metadata.chapters);
      settings.metadata.wallClock = frame.wallClock;
    }
    inFile(file.name(), [&] { sink_ = std::make_unique<Sink>(file.descriptor(), settings); });
  }

  void endFile() {
    write([](Sink& sink) { sink.finish(); });
    if (const auto repacking = sink_->repacking()) addOnce(report_.notes, *repacking);
    for (const std::string& line : sink_->takeWarnings()) addOnce(report_.warnings, line);
    sink_.reset();
    OutputFile& file = files_.back();
    if (readBack_) {
      file.sync();
      readBack_->check(file, options_.kind, video_->format);
    }
    file.close();
    if (!sequence_) return;
    file.commit();
    files_.pop_back();
  }

  template <class Action>
  void write(const Action& action) {
    try {
      action(*sink_);
    } catch (Error& error) {
      if (sink_->readerLeft()) throw BrokenPipe();
      throw error.inFile(files_.back().name());
    }
  }

  const ExportOptions& options_;
  const Context& context_;
  Report& report_;
  Metadata metadata_;
  std::optional<NumberedName> sequence_;
  std::optional<ReadBack> readBack_;
  std::deque<OutputFile> files_;  // that wait for their names
  std::unique_ptr<Sink> sink_;
  std::shared_ptr<const VideoDescription> video_;  // of the sink
  TimeShift shift_;
  std::vector<TrackPacket> early_;  // before the first frame
};

}  // namespace

void exportFile(const ExportOptions& options, const Context& context, Report& report) {
  if (options.verify &&
      (report.input == "-" || isStream(report.input) || isStandardOutput(report.output) || isStream(report.output))) {
    throw Error(Fault::kUsage, "--verify with -o needs an input and an output that can be read again");
  }
  RdvInput input(report.input, options.input, Pixels::kDelivered, context);
  context.guard.check(report.output);
  Exporter exporter(options, context, report, input.metadata());
  try {
    // FFV1 keeps two cores busy by itself, so pictures that wait for it would only take memory.
    const bool overlap = options.kind != SinkKind::kMkv || threadCount() > 2;
    readInto(input, &exporter, "exporting", context, report, overlap ? overlapped : inTurn);
  } catch (const Error& error) {
    const bool keep = error.fault() == Fault::kUnfinished || (options.input.salvage && isBadData(error));
    if (keep && error.file() == inputName(report.input) && report.frames > 0) {
      exporter.finish();
      throw withRemark(error, keptIn(report.frames, report.output));
    }
    if (error.fault() == Fault::kDamaged && !options.input.salvage && error.file() == inputName(report.input)) {
      throw withRemark(error, "--salvage keeps all that is whole");
    }
    throw;
  }
  exporter.finish();
}

}  // namespace rdv
