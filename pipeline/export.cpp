#include "pipeline/export.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <utility>

#include "core/parallel.h"
#include "pipeline/errors.h"
#include "pipeline/export_names.h"
#include "pipeline/observer.h"
#include "pipeline/read_back.h"
#include "pipeline/reading.h"
#include "pipeline/resuming.h"
#include "pipeline/time_shift.h"

namespace rdv {
namespace {

class Exporter final : public Consumer {
 public:
  Exporter(const ExportOptions& options, const Context& context, Report& report, const Metadata& metadata)
      : kind_(options.conversions.kind),
        whole_(options.input.selection.whole()),
        context_(context),
        report_(report),
        metadata_(metadata) {
    if (kind_ == SinkKind::kPng) sequence_ = NumberedName::parse(report.output);
    if (options.verify) readBack_.emplace(report.input, options.input, options.conversions, context);
  }

  void take(const Frame& frame) override {
    if (sink_ && (kind_ == SinkKind::kPng || frame.video->format != video_->format)) endFile();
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
    ++exported_.frames;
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
    report_.exported = exported_;
    if (isForSharing(kind_)) {
      report_.warnings.push_back(fmt::format(".{} is lossy: it is for sharing, and no exact copy", extensionOf(kind_)));
    }
    // The first comes last, so that it shows that the whole export is there.
    std::for_each(files_.rbegin(), files_.rend(), [](OutputFile& file) { file.commit(); });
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
    if (kind_ == SinkKind::kPng) {
      const std::string pattern =
          NumberedName::escaped(std::filesystem::path(report_.output).replace_extension()) + "-%05d.png";
      throw Error(Fault::kUsage, fmt::format("a PNG file holds one frame; -o {} writes a file for each{}", pattern,
                                             whole_ ? ", and --at or --frames chooses one" : ""))
          .inFile(report_.output);
    }
    if (files_.front().readablePath().empty()) {
      throw Error(Fault::kFailed,
                  "the size or pixel format changes here, and a stream cannot be split; "
                  "export to a file, or take the parts with --frames")
          .atFrame(frame.number);
    }
    std::string name = nameOfPart(report_.output, files_.size() + 1);
    if (context_.guard.isReserved(name)) {
      throw Error(Fault::kFailed,
                  "the size or pixel format changes here, and " + name + " is the output of another input")
          .atFrame(frame.number);
    }
    return name;
  }

  void beginFile(const Frame& frame) {
    const OutputFile& file =
        files_.emplace_back(nameFor(frame), Placement::kBeside, context_.guard, context_.interruption);
    video_ = frame.video;
    SinkSettings settings{kind_, *video_, metadata_, context_.resources.threads};
    if (frame.number > 0 || isForSharing(kind_)) {
      shift_ = TimeShift(-toNanoseconds(frame.time.pts, video_->timeBase));
      shift_.apply(settings.metadata.chapters);
      settings.metadata.wallClock = frame.wallClock;
    }
    inFile(file.name(), [&] { sink_ = std::make_unique<Sink>(file.descriptor(), settings); });
    const PictureFormat& format = video_->format;
    if (exported_.frames == 0) exported_ = {format.width, format.height, exportedPixelFormat(kind_, format)};
  }

  void endFile() {
    write([](Sink& sink) { sink.finish(); });
    if (const auto repacking = sink_->repacking()) addOnce(report_.notes, *repacking);
    for (const std::string& line : sink_->takeWarnings()) addOnce(report_.warnings, line);
    sink_.reset();
    OutputFile& file = files_.back();
    if (readBack_) {
      file.sync();
      readBack_->check(file.readablePath(), file.name(), video_->format);
    }
    file.close();
    std::error_code unreadable;
    const uint64_t bytes = std::filesystem::file_size(file.readablePath(), unreadable);
    if (!unreadable) exported_.bytes = exported_.bytes.value_or(0) + bytes;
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

  SinkKind kind_;
  bool whole_;  // no frames were chosen
  const Context& context_;
  Report& report_;
  const Metadata& metadata_;
  std::optional<NumberedName> sequence_;
  std::optional<ReadBack> readBack_;
  std::deque<OutputFile> files_;  // that wait for their names
  std::unique_ptr<Sink> sink_;
  std::shared_ptr<const VideoDescription> video_;  // of the sink
  TimeShift shift_;
  Exported exported_;
  std::vector<TrackPacket> early_;  // before the first frame
};

// Few screens show more than 60 frames a second, and browsers stutter on far more. A GIF has a limit of its own.
void warnOfHighRate(const ConversionOptions& options, Report& report) {
  constexpr double kHighRate = 90;
  if (!isForSharing(options.kind) || options.kind == SinkKind::kGif || options.rate) return;
  if (report.frames < 2 || report.duration <= 0) return;
  const double rate = static_cast<double>(report.frames) / report.duration;
  if (rate <= kHighRate) return;
  report.warnings.push_back(fmt::format(
      "the export has {:.0f} frames a second, which a browser may not keep up with; --fps 60 lowers that", rate));
}

bool isRegular(const std::string& path) { return path != "-" && !isStream(path); }

// Nobody expects sound or chapters of these, so leaving them out needs no warning.
bool takesStills(const ExportOptions& options, const std::string& output) {
  return options.conversions.kind == SinkKind::kPng &&
         (!options.input.selection.contiguous() || !NumberedName::parse(output));
}

void checkVerifiable(const ExportOptions& options, const Report& report) {
  if (isForSharing(options.conversions.kind)) {
    throw Error(Fault::kUsage, "--verify cannot hold a lossy export against its source")
        .inFile(outputName(report.output));
  }
  if (!isRegular(report.input) || isStandardOutput(report.output) || isStream(report.output)) {
    throw Error(Fault::kUsage, "--verify with -o needs an input and an output that can be read again");
  }
}

bool isNoOlder(const std::string& output, const std::string& input) {
  namespace fs = std::filesystem;
  std::error_code noOutput;
  std::error_code noInput;
  const bool newer = fs::last_write_time(output, noOutput) >= fs::last_write_time(input, noInput);
  return !noOutput && !noInput && newer && fs::is_regular_file(output, noOutput);
}

struct Part {
  std::string name;
  PictureFormat format;  // before any conversion
};

// The files of an earlier export, or none unless all are there. An export gets its name only when it is complete.
std::vector<Part> partsMade(const RdvInput& input, const ConversionOptions& conversions, const Report& report) {
  const std::optional<Survey>& survey = input.survey();
  if (!survey || survey->flaw || isStandardOutput(report.output)) return {};
  const bool converted = conversions.pixelFormat || isForSharing(conversions.kind);
  std::vector<Part> parts;
  for (const Segment& segment : survey->index.segments) {
    const PictureFormat& now = segment.video.format;
    if (!parts.empty()) {
      const PictureFormat& was = parts.back().format;
      if (converted ? was.width == now.width && was.height == now.height : was == now) continue;
    }
    parts.push_back({parts.empty() ? report.output : nameOfPart(report.output, parts.size() + 1), now});
    if (!isNoOlder(parts.back().name, report.input)) return {};
  }
  return parts;
}

// One palette for all frames lets a GIF store only what changes, but takes a pass of its own.
std::optional<Palette> paletteOf(const InputOptions& options, const Context& context, const Report& report) {
  if (!isRegular(report.input)) return std::nullopt;
  RdvInput input(report.input, videoOnly(options), Pixels::kDelivered, context);
  if (!input.survey() || input.survey()->index.segments.size() != 1) return std::nullopt;
  PaletteMaker maker(input.firstVideo(), context.resources.threads);
  int64_t frames = 0;
  Observer observer(nullptr, [&](const Frame& frame) {
    if (!frame.repeat) maker.add(frame.picture);
    context.progress(report, "choosing colours", ++frames);
  });
  try {
    input.read(observer);
  } catch (const Error& error) {
    if (!isBadData(error)) throw;  // the export itself will tell of it
  }
  return maker.finish();
}

bool alreadyMade(const RdvInput& input, ExportOptions options, const Context& context, Report& report) {
  std::vector<Part> parts = partsMade(input, options.conversions, report);
  if (parts.empty()) return false;
  if (!options.verify) return std::ranges::none_of(parts, [](auto& p) { return std::filesystem::is_empty(p.name); });
  // Or damage in the input would be blamed on the export, which may be the only whole copy.
  Observer checker(nullptr, [](const Frame& /*frame*/) {});
  RdvInput(report.input, videoOnly(options.input), Pixels::kChecked, context).read(checker);
  ConversionOptions& conversions = options.conversions;
  if (conversions.indexed()) conversions.palette = paletteOf(options.input, context, report);
  return passesAgain(context, report, [&] {
    ReadBack readBack(report.input, options.input, conversions, context);
    for (auto& [name, format] : parts) {
      format.layout.name = conversions.pixelFormat.value_or(format.layout.name);
      readBack.check(name, name, format);
    }
    inFile(report.output, [&] { readBack.finish(); });
  });
}

}  // namespace

void exportFile(ExportOptions options, const Context& context, Report& report) {
  if (options.verify) checkVerifiable(options, report);
  const bool stills = takesStills(options, report.output);
  if (stills) options.input.tracks = Tracks::kNone;
  RdvInput input(report.input, options.input, Pixels::kDelivered, context);
  input.describeIn(report);
  report.skipped = options.skipExisting && alreadyMade(input, options, context, report);
  if (report.skipped) return;
  context.guard.check(report.output);
  if (options.conversions.indexed()) options.conversions.palette = paletteOf(options.input, context, report);
  Metadata metadata = input.metadata();
  if (stills) metadata.chapters.clear();
  Exporter exporter(options, context, report, metadata);
  Conversions conversions(options.conversions, context.resources.threads, metadata, exporter);
  const auto finish = [&] {
    for (const std::string& note : conversions.finish()) report.notes.push_back(note);
    exporter.finish();
    warnOfHighRate(options.conversions, report);
  };
  try {
    // The decoder or the export's encoder keeps two cores busy, so pictures that wait would only take memory.
    readInto(input, &conversions, "exporting", context, report, threadCount() > 2 ? overlapped : inTurn);
  } catch (const Error& error) {
    const bool keep = error.fault() == Fault::kUnfinished || (options.input.salvage && isBadData(error));
    if (keep && error.file() == inputName(report.input) && report.frames > 0) {
      finish();
      throw withRemark(error, keptIn(report.frames, report.output));
    }
    if (error.fault() == Fault::kDamaged && !options.input.salvage && error.file() == inputName(report.input)) {
      throw withRemark(error, "--salvage keeps all that is whole");
    }
    throw;
  }
  finish();
}

}  // namespace rdv
