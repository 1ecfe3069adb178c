// The rdvdec tool. Its flags choose one job, which then runs on each .rdv file: export, verify, compare with a source,
// describe, list the frames or salvage. docs/commands.md describes it.

#include "cli/batch.h"
#include "cli/diff_flags.h"
#include "cli/edit_flags.h"
#include "cli/parse_options.h"
#include "cli/report/json.h"
#include "cli/report/print.h"
#include "cli/usage_hints.h"
#include "core/error_handling.h"
#include "core/strings.h"
#include "jobs/export/export.h"
#include "jobs/export/export_page.h"
#include "jobs/export/export_sound.h"
#include "jobs/inspect.h"
#include "jobs/salvage/salvage.h"
#include "jobs/verify/verify.h"
#include "platform/files/file_names.h"
#include "platform/text.h"

namespace rdv::cli {
namespace {

constexpr const char* kTool = "rdvdec";
constexpr const char* kUsage = R"(Usage: rdvdec INPUT... [-o FILE|DIR/|-] [OPTION...]
Exports, checks, compares or describes .rdv files, or folders of them.
The formats are mkv (the default), nut, mov, avi, apng, png, y4m, raw, html, wav and flac,
which are exact, and mp4, webm and gif, which are lossy and for sharing.)";
constexpr const char* kExamples = R"(  rdvdec demo.rdv -o demo.mkv           # FFV1, with its audio
  rdvdec --verify -r archive/
  rdvdec demo.rdv --cut 12-15 --max-idle 2 -o tutorial.mp4
  rdvdec demo.rdv --at 1:30 -o shot.png
)";

struct Flags {
  InputOptions input;
  ConversionOptions conversions;
  std::optional<std::string> output;
  std::optional<std::string> format;
  std::optional<std::string> against;
  bool withKeys = false;
  bool verify = false;
  bool framemd5 = false;
  bool timestamps = false;
  bool events = false;
  bool info = false;
  bool skipExisting = false;
};

// A web page is the one export that FFmpeg does not write, so it has no SinkKind.
bool isPageFormat(std::string_view name) { return name == "html" || name == "htm"; }

// Returns the name in lower case, or throws ErrorKind::kUsage with the names that exist.
std::string checkedFormat(std::string_view name) {
  std::string lower = lowerCase(name);
  try {
    if (!isPageFormat(lower) && !soundKindNamed(lower)) sinkKindNamed(name);
  } catch (const Error& error) {
    throw reworded(error, error.file(), error.cause() + ", html, wav, flac");
  }
  return lower;
}

void addFlags(CommandLine& line, Flags& flags, CommonFlags& common) {
  using Value = const std::string&;
  InputOptions& input = flags.input;
  line.option("-o,--output", "PATH", "export to this file or folder; the extension chooses the format",
              [&](Value v) { flags.output = v; });
  line.completeWithFiles();
  line.option("--format", "NAME", "choose the format by name; a pipe otherwise gets raw frames as nut",
              [&](Value v) { flags.format = checkedFormat(v); });
  line.completeWith("mkv nut mov avi apng png y4m raw mp4 webm gif html wav flac");
  line.option("--pix-fmt", "NAME", "convert the pixels, such as to yuv420p",
              [&](Value v) { flags.conversions.pixelFormat = parsePixelFormat(lowerCase(v)); });
  line.option("--fps", "RATE", "export at this constant frame rate, as video editors prefer",
              [&](Value v) { flags.conversions.rate = parseFrameRate(v); });
  line.option("--scale", "WxH", "fit an .mp4, .webm or .gif into this size; also 1280x or x720",
              [&](Value v) { flags.conversions.scale = parseScale(v); });
  addSelectionFlags(line, input, true);
  addEditFlags(line, input);
  line.option("--at", "TIME,...", "take the frames that show at these times",
              [&](Value v) { input.selection.at = parseTimes(v); });
  line.flag("--changed", "drop repeated frames, but keep the times of the others", input.changedOnly);
  addTrackFlags(line, input.tracks);
  line.option("--audio-track", "N", "export only this audio track, counted from 1",
              [&](Value v) { input.tracks.audioTrack = parseTrackNumber(v); });
  line.flag("--with-keys", "keep the recorded keys in an .html export", flags.withKeys);
  line.section("Checking and listing");
  line.flag("--verify", "check all checksums; with -o, also the export", flags.verify);
  line.option("--against", "SOURCE", "with --verify, compare with a source, or a folder of them",
              [&](Value v) { flags.against = v; });
  line.completeWithFiles();
  line.option("--raw", "WxH:PIX_FMT@FPS", "read that source as bare frames of this kind",
              [&](Value v) { input.raw = parseRawFormat(v); });
  line.flag("--framemd5", "print frame hashes, as FFmpeg does", flags.framemd5);
  line.flag("--timestamps", "print a line of JSON for each frame", flags.timestamps);
  line.flag("--events", "print a line of JSON for each mark and input event", flags.events);
  line.flag("--info", "describe the file, without decoding", flags.info);
  line.flag("--salvage", "recover the undamaged frames and sound of a damaged file", input.salvage);
  addBatchFlags(line, common, flags.skipExisting);
  for (const char* exporting :
       {"-o", "--format", "--pix-fmt", "--fps", "--scale", "--audio-track", "--skip-existing"}) {
    line.excludes(exporting, {"--against", "--framemd5", "--timestamps", "--events", "--info"});
  }
  line.excludes("--skip-existing", {"--at", "--salvage"});
  line.excludes("--audio-track", {"--no-audio"});
  line.excludes("--at", {"--from", "--to", "--frames", "--keep", "--cut", "--max-idle"});
  for (const char* unedited : {"--against", "--info", "--timestamps"}) excludeEdits(line, unedited);
  line.needs("--against", "--verify");
  line.needs("--raw", "--against");
  line.excludes("--against", {"--changed", "--salvage", "--framemd5"});
  line.excludes("--events", {"--verify", "--framemd5", "--timestamps", "--info", "--at", "--changed"});
  line.excludes("--with-keys", {"--no-keys", "--no-input"});
  line.excludes("--timestamps", {"--verify", "--framemd5"});
  line.excludes("--info", {"--verify", "--framemd5", "--timestamps", "--salvage", "--from", "--to", "--frames", "--at",
                           "--changed"});
}

bool hasConversions(const Flags& flags) {
  return flags.conversions.pixelFormat || flags.conversions.rate || flags.conversions.scale;
}

// Returns the format to export to, from --format or else from the output's name.
std::string exportFormat(const Flags& flags) {
  if (flags.format) return *flags.format;
  if (!flags.output || isFolderName(*flags.output)) return "mkv";
  const std::string extension = fileExtension(*flags.output);
  if (!extension.empty()) return checkedFormat(extension.substr(1));
  if (isStandardOutput(*flags.output) || isStream(*flags.output)) return "nut";
  throw Error(ErrorKind::kUsage, "has no extension; add one such as .mkv, or give --format").inFile(*flags.output);
}

bool writesRdv(const Flags& flags) {
  return flags.output && !flags.format && hasRdvExtension(*flags.output) && !isFolderName(*flags.output);
}

// Throws ErrorKind::kUsage for a forgotten -o, and for work on .rdv files that is rdvenc's to do.
void refuseMistakes(const Flags& flags, const std::vector<std::string>& inputs,
                    std::span<const char* const> arguments) {
  const InputOptions& input = flags.input;
  if (!flags.output && !flags.info && !flags.framemd5 && !flags.timestamps && !flags.events && !flags.against) {
    refuseOutputAsInput(inputs, [&](const std::string& name) {
      return sinkKindOfPath(name) || soundKindOfPath(name) || fileExtension(name) == ".html" ||
             (input.salvage && hasRdvExtension(name));
    });
  }
  if (!writesRdv(flags)) return;
  const bool picksOrConverts = input.changedOnly || !input.selection.contiguous() || hasConversions(flags);
  if (!input.salvage && !picksOrConverts) {
    throw Error(ErrorKind::kUsage,
                "it is rdvenc that cuts and recodes .rdv files: " + commandText("rdvenc", arguments));
  }
  if (picksOrConverts || flags.verify || !input.keepsAllFrames() || input.tracks != TrackFilter()) {
    throw Error(ErrorKind::kUsage, "only --salvage alone writes an .rdv file; rdvenc cuts and recodes them");
  }
}

void refuseIf(bool given, const std::string& reason) {
  if (given) throw Error(ErrorKind::kUsage, reason);
}

// Sets the batch up to write the sound alone.
void planSound(const Flags& flags, const std::string& format, Batch& batch) {
  const InputOptions& input = flags.input;
  refuseIf(
      hasConversions(flags) || input.changedOnly || flags.withKeys || !input.tracks.audio,
      "--pix-fmt, --fps, --changed, --with-keys and --no-audio do not apply to ." + format + ", which is only sound");
  refuseIf(
      !input.selection.contiguous(),
      "." + format + " cannot follow --at or a list of frames, which have no sound; --from and --to choose a part");
  refuseIf(flags.verify, "--verify does not apply to ." + format + "; without -o it checks the recording");
  assignOutputs(batch.tasks, flags.output, "." + format);
  batch.job = std::bind_front(exportSound, SoundOptions{input, *soundKindNamed(format), flags.skipExisting});
  if (input.salvage) batch.job = std::bind_front(salvageExport, batch.job, !input.keepsAllFrames());
}

// Sets the batch up to write web pages. They hold the recording as it is stored, so they cannot pick or convert frames.
void planPage(const Flags& flags, Batch& batch) {
  const InputOptions& input = flags.input;
  refuseIf(hasConversions(flags),
           "--pix-fmt and --fps do not apply to .html, which holds the frames as they are stored");
  refuseIf(
      input.changedOnly || !input.selection.contiguous(),
      ".html holds one unbroken part, which --from, --to or --frames A:B choose; --at, --changed and lists do not");
  refuseIf(flags.verify, "--verify does not apply to .html, whose frames are always checked, here and as they play");
  refuseIf(
      input.salvage && (!input.keepsAllFrames() || input.tracks != TrackFilter()),
      "--salvage exports only whole recordings to .html; salvage to an .rdv file first, and export a part of that");
  assignOutputs(batch.tasks, flags.output, ".html");
  batch.job = std::bind_front(exportPage, PageOptions{input, flags.skipExisting, flags.withKeys});
  if (input.salvage) batch.job = std::bind_front(salvageExport, batch.job, false);
}

// Sets the batch up to write files: a salvaged .rdv file, or an export.
void planOutput(const Flags& flags, Batch& batch) {
  if (writesRdv(flags)) {
    assignOutputs(batch.tasks, flags.output, ".rdv");
    batch.job = salvageFile;
    return;
  }
  const std::string format = exportFormat(flags);
  refuseIf(flags.conversions.scale &&
               (isPageFormat(format) || soundKindNamed(format) || !isForSharing(sinkKindNamed(format))),
           "--scale is only for .mp4, .webm and .gif, since every other export is exact");
  if (isPageFormat(format)) return planPage(flags, batch);
  if (soundKindNamed(format)) return planSound(flags, format, batch);
  const SinkKind kind = sinkKindNamed(format);
  if (flags.withKeys && kind != SinkKind::kMkv)
    throw Error(ErrorKind::kUsage, "--with-keys needs .html or .mkv, since no other export can hold keys");
  assignOutputs(batch.tasks, flags.output, (kind == SinkKind::kPng ? "-%05d." : ".") + std::string(extensionOf(kind)));
  // The folder in a pattern for numbered images, such as "shots/%05d.png", is created if it is missing.
  if (Task& task = batch.tasks.front(); kind == SinkKind::kPng && flags.output && NumberedName::parse(*flags.output)) {
    task.makeFolder = task.output.find('/') != std::string::npos;
  }
  ExportOptions options{flags.input, flags.conversions, flags.verify, flags.skipExisting};
  options.conversions.kind = kind;
  options.conversions.checkScale();
  batch.job = std::bind_front(exportFile, options);
  if (flags.input.salvage) batch.job = std::bind_front(salvageExport, batch.job, !flags.input.keepsAllFrames());
}

// Sets the batch up for --against, which names one source or a folder of them.
void planComparison(const Flags& flags, const CommonFlags& common, Batch& batch) {
  if (!isFolderName(*flags.against)) {
    batch.job = std::bind_front(verifyAgainst, *flags.against, flags.input);
    return;
  }
  const FolderRule rule{flags.input.raw ? whyNotRawVideo : whyNotVideo, "video", common.recursive};
  batch.job = [&flags, sources = pairWithSources(batch.tasks, *flags.against, rule)](const Context& context,
                                                                                     Report& report) {
    verifyAgainst(sources.at(report.input), flags.input, context, report);
  };
}

Batch planBatch(const Flags& flags, const CommonFlags& common, std::vector<Task> tasks) {
  Batch batch{.tasks = std::move(tasks), .printsResults = flags.framemd5 || flags.timestamps || flags.events};
  if (flags.info) {
    batch.job = [](const Context&, Report& report) { describeFile(report); };
  } else if (flags.framemd5) {
    batch.job = [&](const Context& context, Report& report) { printFrameMd5(flags.input, context, report, printOut); };
  } else if (flags.timestamps) {
    batch.job = [&](const Context& context, Report& report) {
      listFrames(flags.input, context, report, [](const Frame& frame) { printOut(frameJson(frame)); });
    };
  } else if (flags.events) {
    batch.job = [&](const Context& context, Report& report) {
      listEvents(flags.input, context, report,
                 [](const Event& event, int64_t frame) { printOut(eventJson(event, frame)); });
    };
  } else if (flags.against) {
    planComparison(flags, common, batch);
  } else if (flags.verify && !flags.output && !flags.format && !hasConversions(flags) && !flags.skipExisting) {
    batch.job = std::bind_front(verifyFile, flags.input);
  } else {
    planOutput(flags, batch);
  }
  if (!flags.input.salvage) batch.job = std::bind_front(suggestSalvage, batch.job);
  return batch;
}

int run(int argc, const char* const* argv) {
  CommandLine line(kUsage, kExamples, ArgumentKind::kRdvFiles);
  Flags flags;
  CommonFlags common;
  addFlags(line, flags, common);
  DiffOptions diff;
  addDiffFlags(line, diff);
  const auto inputs = parseCommon(kTool, line, common, argc, argv);
  if (!inputs) return kExitOk;
  if (!diff.other.empty()) return runBatch(kTool, common, planDiff(diff, flags.input, *inputs, flags.output));
  refuseMistakes(flags, *inputs, {argv + 1, argv + argc});
  return runBatch(
      kTool, common,
      planBatch(flags, common, tasksForFilesAndFolders(*inputs, {whyNotRdv, ".rdv file", common.recursive})));
}

}  // namespace
}  // namespace rdv::cli

int main(int argc, char** argv) {
  return rdv::cli::runTool(rdv::cli::kTool, [&] { return rdv::cli::run(argc, argv); });
}
