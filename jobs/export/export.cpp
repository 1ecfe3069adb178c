#include "jobs/export/export.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "core/advice.h"
#include "core/error_handling.h"
#include "core/runtime/parallel.h"
#include "core/track/side_data_names.h"
#include "jobs/export/export_pass.h"
#include "jobs/recheck_output.h"
#include "pipeline/edit/plan_edit.h"
#include "pipeline/read/read_with_report.h"
#include "platform/text.h"
#include "stream/observer.h"

namespace rdv {
namespace {

// Few screens show more than 60 frames a second, and browsers stutter on far more. A GIF has a limit of its own.
void warnOfHighRate(const ConversionOptions& options, Report& report) {
  constexpr double kHighRate = 90;
  if (!isForSharing(options.kind) || options.kind == SinkKind::kGif || options.rate) return;
  if (report.frames < 2 || report.duration <= 0) return;
  const double rate = static_cast<double>(report.frames) / report.duration;
  if (rate <= kHighRate) return;
  report.warnings.push_back(fmt::format("the export has {:.0f} frames a second, which a browser may not keep up with{}",
                                        rate, advise(Advice::kLowerExportRate)));
}

bool isHdr(const VideoDescription& video) {
  constexpr uint8_t kPq = 16;  // as H.273 numbers the transfer functions
  constexpr uint8_t kHlg = 18;
  return video.colour.transfer == kPq || video.colour.transfer == kHlg;
}

void addSharingNotes(SinkKind kind, std::span<const VideoDescription> videos, Report& report) {
  if (!isForSharing(kind)) return;
  report.notes.push_back(fmt::format(".{} is lossy: it is for sharing, and no exact copy", extensionOf(kind)));
  if (std::ranges::none_of(videos, isHdr)) return;
  report.warnings.emplace_back(
      "the HDR pictures are not tone-mapped, so they look pale where a player does not do that; .mkv keeps them "
      "exactly");
}

// Returns whether the output is one image or a choice of images. Nobody expects sound or chapters in those, so leaving
// them out needs no warning.
bool exportsStills(const ExportOptions& options, const std::string& output) {
  return options.conversions.kind == SinkKind::kPng &&
         (!options.input.selection.contiguous() || !NumberedName::parse(output));
}

void checkVerifiable(const ExportOptions& options, const Report& report) {
  if (isForSharing(options.conversions.kind)) {
    throw Error(ErrorKind::kUsage, nameOf(Setting::kVerification) + " cannot hold a lossy export against its source")
        .inFile(outputName(report.output));
  }
  if (!isRereadable(report.input) || isStandardOutput(report.output) || isStream(report.output)) {
    throw Error(ErrorKind::kUsage,
                nameOf(Setting::kExportVerification) + " needs an input and an output that can be read again");
  }
}

// Chooses one palette for all frames, which lets a GIF store only what changes. That takes a pass of its own, which a
// pipe does not allow.
std::optional<Palette> choosePaletteFor(const std::string& path, const InputOptions& options,
                                        const Conversion& conversion, const Context& context, const Report& report) {
  RdvInput input(path, videoOnly(options), PixelMode::kDelivered, context);
  PaletteMaker maker(conversion, context.runtimeOptions.threads);
  int64_t frames = 0;
  Observer observer(nullptr, [&](const Frame& frame) {
    if (!frame.repeat) maker.add(*frame.video, frame.picture);
    context.progress(report, Step::kChoosingColours, ++frames);
  });
  ignoringBadData([&] { input.read(observer); });
  return maker.finish();
}

// Returns the options with which to decode the frames to export. They spare the decoder the frames that a constant rate
// drops. That delays each frame until the next has been read, so it is not done for a pipe, which may be live.
InputOptions decodingOptions(const std::string& path, const ExportOptions& options) {
  InputOptions input = options.input;
  if (!isStream(path) && !input.salvage && !input.changedOnly) input.shownRate = options.conversions.constantRate();
  return input;
}

class ExportJob {
 public:
  // `path` is where the input can be read, which for a pipe may be a temporary copy.
  ExportJob(std::string path, RdvInput& input, ExportOptions options, const Context& context, Report& report)
      : path_(std::move(path)), input_(input), options_(std::move(options)), context_(context), report_(report) {
    const std::vector<uint8_t>* crop = findValue(input.metadata().videoSideData, side_data::kCropping);
    ConversionOptions& conversions = options_.conversions;
    if (crop != nullptr && isForSharing(conversions.kind)) {
      conversions.crop = side_data::valueOf<CropEdges>(*crop);
    }
  }

  void run() {
    input_.fillReport(report_);
    report_.skipped = options_.skipExisting && canKeepOutput();
    if (report_.skipped) return;
    context_.guard.check(report_.output);
    const std::vector<VideoDescription> videos = planConversions();
    readWithReport(input_, &forward_, Step::kExporting, context_, report_,
                   [this](Input& /*input*/, Consumer& consumer) {
                     const std::vector<ExportOptions> passes = planPasses();
                     if (passes.size() == 1) return runPass(input_, options_, consumer);
                     for (const ExportOptions& options : passes) {
                       RdvInput part(path_, decodingOptions(path_, options), PixelMode::kDelivered, context_);
                       runPass(part, options, consumer);
                       part.fillReport(report_);
                     }
                   });
    report_.verified = options_.verify;
    addSharingNotes(options_.conversions.kind, videos, report_);
    files_.commit();
    warnOfHighRate(options_.conversions, report_);
    if (inputError_) throw withRemark(*inputError_, describeKeptFrames(report_.frames, report_.output));
  }

 private:
  // Forwards frames and packets to the current pass, so that one progress count can span all passes.
  struct Forward final : Consumer {
    void take(const Frame& frame) override { next->take(frame); }
    void take(const TrackPacket& packet) override { next->take(packet); }
    Consumer* next = nullptr;
  };

  // Chooses the canvas and the palette, where the export has them and the input can be read ahead. Returns the
  // descriptions that it has found, or else that of the first frame.
  std::vector<VideoDescription> planConversions() {
    ConversionOptions& conversions = options_.conversions;
    const bool sharing = isForSharing(conversions.kind);
    // The canvas of a pipe is that of its first picture, also if its tracks had it copied to a file.
    const bool readsAhead = sharing ? isRereadable(report_.input) : conversions.indexed() && isRereadable(path_);
    if (!readsAhead || !input_.summary()) return {input_.firstVideo()};
    std::vector<VideoDescription> videos = findDescriptions(path_, input_, options_.input, context_);
    if (sharing) conversions.canvas = conversions.canvasFor(videos);
    if (conversions.indexed() && (sharing || videos.size() == 1)) {
      const Conversion conversion{.pixelFormat = "pal8", .canvas = conversions.canvas, .crop = conversions.crop};
      conversions.palette = choosePaletteFor(path_, options_.input, conversion, context_, report_);
    }
    return videos;
  }

  // Returns the options of each pass. There is only one unless tracks or chapters must be cut for each file.
  [[nodiscard]] std::vector<ExportOptions> planPasses() const {
    std::vector<ExportOptions> passes;
    const bool mayCut = input_.summary() && needsPassPerPart(input_) && options_.conversions.kind != SinkKind::kPng;
    for (const ExportPart& part : mayCut ? findParts(path_, input_, options_, context_) : std::vector<ExportPart>()) {
      passes.emplace_back(options_).input = part.input;
    }
    return passes.empty() ? std::vector{options_} : passes;
  }

  void runPass(RdvInput& input, const ExportOptions& options, Consumer& counter) {
    ExportPass pass(path_, input, options, files_, context_, report_);
    forward_.next = &pass.consumer();
    try {
      // With two threads, the decoder or the export's encoder keeps both busy, so reading ahead would only cost memory.
      (threadCount() > 2 ? readOverlapped : readInTurn)(input, counter);
    } catch (const Error& error) {
      const bool keep = error.kind() == ErrorKind::kUnfinished || (options.input.salvage && isBadData(error));
      if (error.file() != inputName(path_) || report_.frames == 0) throw;
      if (!keep) {
        pass.keepImages();
        throw;
      }
      inputError_ = error;
    }
    pass.finish();
  }

  // Returns whether the files of an earlier export can stay. An export gets its name only when it is complete, so one
  // that is no older than the input is up to date.
  bool canKeepOutput() {
    if (!input_.summary() || input_.summary()->damage || isStandardOutput(report_.output)) return false;
    const std::vector<ExportPart> parts = findParts(path_, input_, options_, context_);
    for (size_t i = 0; i < parts.size(); ++i) {
      if (!isNoOlder(partName(i), path_) || (!options_.verify && std::filesystem::is_empty(partName(i)))) return false;
    }
    if (parts.empty() || !options_.verify) return !parts.empty();
    // The input is checked first. Otherwise its damage would be blamed on the export, which may be the only good copy.
    Observer checker(nullptr, [](const Frame& /*frame*/) {});
    RdvInput(path_, videoOnly(options_.input), PixelMode::kChecked, context_).read(checker);
    planConversions();
    return recheckOutput(context_, report_, [&] { verifyEarlierExport(parts); });
  }

  void verifyEarlierExport(const std::vector<ExportPart>& parts) {
    const std::vector<ExportOptions> passes = planPasses();
    size_t part = 0;
    for (const ExportOptions& options : passes) {
      const RdvInput input(path_, options.input, PixelMode::kListed, context_);
      const ExportAnalysis analysis = analyseExport(path_, input, options.input, options.conversions.kind, context_);
      ReadBack readBack(path_, options.input, options.conversions, analysis.trackStats, context_);
      for (const size_t end = passes.size() == 1 ? parts.size() : part + 1; part < end; ++part) {
        readBack.check(partName(part), partName(part), parts[part].video.format);
      }
      inFile(partName(part - 1), [&] { readBack.finish(report_); });
    }
  }

  [[nodiscard]] std::string partName(size_t part) const {
    return part == 0 ? report_.output : partFileName(report_.output, part + 1);
  }

  std::string path_;
  RdvInput& input_;
  ExportOptions options_;
  const Context& context_;
  Report& report_;
  ExportFiles files_{options_.conversions.kind, options_.input.selection.whole(), context_, report_};
  Forward forward_;
  std::optional<Error> inputError_;
};

// Returns whether to copy a pipe to a temporary file first, because only a first pass over its tracks can tell how to
// export them without loss.
bool needsSpooling(const RdvInput& input, const ExportOptions& options, const std::string& output) {
  return !input.summary() && needsPassPerPart(input) && holdsTracks(options.conversions.kind) &&
         options.input.selection.whole() && !isStandardOutput(output) && !isStream(output);
}

}  // namespace

bool isNoOlder(const std::string& output, const std::string& input) {
  namespace fs = std::filesystem;
  std::error_code noOutput;
  std::error_code noInput;
  const bool newer = fs::last_write_time(output, noOutput) >= fs::last_write_time(input, noInput);
  return !noOutput && !noInput && newer && fs::is_regular_file(output, noOutput);
}

void exportFile(ExportOptions options, const Context& context, Report& report) {
  if (options.verify) checkVerifiable(options, report);
  options.input = planEdit(report.input, options.input, context, report);
  options.input.marksAsChapters = true;
  if (isForSharing(options.conversions.kind)) options.input.tracks.keys = false;
  const bool stills = exportsStills(options, report.output);
  if (stills) options.input.tracks = TrackFilter::none();
  RdvInput input(report.input, decodingOptions(report.input, options), PixelMode::kDelivered, context);
  if (needsSpooling(input, options, report.output)) {
    context.guard.check(report.output);
    const std::string path = input.spool();
    try {
      RdvInput spooled(path, decodingOptions(path, options), PixelMode::kDelivered, context);
      ExportJob(path, spooled, std::move(options), context, report).run();
    } catch (const Error& error) {
      throw withFinalName(error, path, inputName(report.input));
    }
    return;
  }
  ExportJob(report.input, input, std::move(options), context, report).run();
  if (!stills) return;
  for (const std::string_view unexpected : {part::kTimes, part::kTags, part::kDispositions}) {
    std::erase(report.unverifiedParts, unexpected);
  }
}

}  // namespace rdv
