// The rdvrec tool. It records the screen or a program's OpenGL frames, as a batch of one task. If it is given a
// command, it runs that during the recording and exits with its status. docs/recording.md describes it.

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>

#include "capture/audio/sound_server.h"
#include "cli/batch.h"
#include "cli/control_flags.h"
#include "cli/parse_options.h"
#include "cli/report/json.h"
#include "cli/report/print.h"
#include "cli/report/text.h"
#include "cli/signals.h"
#include "cli/usage_hints.h"
#include "gpu/codecs.h"
#include "jobs/record/record_gl.h"
#include "jobs/record/record_screen.h"
#include "jobs/record/rolling_writer.h"
#include "media/input/raw_format.h"
#include "platform/files/file_io.h"
#include "platform/text.h"

namespace rdv::cli {
namespace {

constexpr const char* kTool = "rdvrec";
constexpr const char* kUsage = R"(Usage: rdvrec [-o FILE|-] [OPTION...] [-- COMMAND...]
Records a screen or an OpenGL program exactly, until Ctrl-C or the command's end.
If the recording ends first, as with --duration, rdvrec waits for the command.
With --mark, --pause, --resume or --stop, it tells a recorder that is running.)";
constexpr const char* kExamples = R"(  rdvrec -o demo.rdv --select --audio
  xvfb-run rdvrec -o bug.rdv --last 1m --only-on-failure -- ./run-ui-tests
  rdvrec --mark "Logged in"
  rdvrec --gl --serve 7000 -- glxgears
)";
// When rdvrec runs a command, this exit code means that the recording failed and not the command. `env` and `timeout`
// use 125 in the same way.
constexpr int kExitRecordingFailed = 125;
constexpr double kMaxFrameRate = 1000;

struct Flags {
  RecordOptions record;
  std::optional<std::string> output;
  bool noCursor = false;
  bool noDamage = false;
  bool gl = false;
  bool list = false;
  bool onlyOnFailure = false;
  std::vector<net::ControlRequest> requests;  // for a running recorder
};

void addFlags(CommandLine& line, Flags& flags) {
  using Value = const std::string&;
  RecordOptions& record = flags.record;
  capture::ScreenOptions& screen = record.screen;
  line.option("-o,--output", "PATH", "write this file (default: rdvrec-DATE-TIME.rdv)",
              [&](Value v) { flags.output = v; });
  line.completeWithFiles();
  line.section("What to record");
  line.option("--backend", "NAME", "capture through x11, portal or wlroots; auto follows the desktop",
              [&](Value v) { screen.backend = parseBackend(v); });
  line.flag("--remember", "keep and reuse the choice in the desktop's dialog", screen.remember);
  line.option("--display", "NAME", "record this X11 display (default: $DISPLAY)", [&](Value v) { screen.display = v; });
  line.option("--monitor", "NAME", "record one monitor, by its name or number (default: the whole screen)",
              [&](Value v) { screen.monitor = v; });
  line.option("--window", "ID", "record one X11 window, even where it is covered",
              [&](Value v) { screen.window = parseWindow(v); });
  line.option("--region", "WxH+X+Y", "record this part of the screen",
              [&](Value v) { screen.region = parseRegion(v); });
  line.flag("--select", "drag a region, or click a window", screen.select);
  line.flag("--list", "list the monitors, windows and audio sources", flags.list);
  line.flag("--gl", "record the command's OpenGL frames, not the screen", flags.gl);
  line.section("How to record");
  line.option("--fps", "RATE", "take this many frames a second (default: 30, or with --gl all)", [&](Value v) {
    record.rate = parseFrameRate(v);
    if (toSeconds(1, *record.rate) > kMaxFrameRate) throw Error(ErrorKind::kUsage, "is at most 1000");
  });
  line.option("--duration", "TIME", "stop after this long: 90, 1:30, 2m", [&](Value v) {
    record.duration = parseTime(v);
    if (record.duration == 0) throw Error(ErrorKind::kUsage, "must be more than 0");
  });
  line.option("--last", "TIME", "keep only the latest stretch of about this length", [&](Value v) {
    record.keptLength = parseTime(v);
    if (record.keptLength == 0) throw Error(ErrorKind::kUsage, "must be more than 0");
  });
  line.flag("--only-on-failure", "keep the file only if the command fails", flags.onlyOnFailure);
  line.option("--input", "pointer|all", "also record the pointer's events; all adds the keys", [&](Value v) {
    if (v != "pointer" && v != "all") throw Error(ErrorKind::kUsage, "must be pointer or all");
    record.input = v == "all" ? capture::InputKinds::kPointerAndKeys : capture::InputKinds::kPointer;
  });
  line.completeWith("pointer all");
  line.flag("--no-cursor", "leave the cursor out", flags.noCursor);
  line.flag("--no-damage", "read all pixels each time, if changes are missed", flags.noDamage);
  line.repeatable("--audio", "[SOURCE]", "record sound from PulseAudio or PipeWire; repeat it for more tracks",
                  [&](Value v) { record.audio.push_back(v.empty() ? "default" : v); });
  line.option("--serve", "[ADDRESS:]PORT", "let rdvplay watch live (default address: loopback)",
              [&](Value v) { record.serve = net::parseListenAddress(v); });
  line.flag("--with-keys", "let the viewers see the recorded keys", record.servesKeys);
  addEncoderFlags(line, record.encoder);
  line.needs("--with-keys", "--serve");
  line.needs("--with-keys", "--input");
  line.excludes("--input", {"--gl"});
  line.excludes("--gl", {"--backend", "--remember"});
  line.excludes("--monitor", {"--window", "--region", "--select"});
  line.excludes("--window", {"--region", "--select"});
  line.excludes("--region", {"--select"});
  line.excludes("--gl", {"--display", "--monitor", "--window", "--region", "--select", "--no-damage"});
}

// Answers --list. If only the display or only the sound server can be reached, it still lists what that has.
int printListing(const Flags& flags, bool json) {
  std::optional<Error> failure;
  capture::Listing listing;
  std::vector<capture::AudioSourceName> sources;
  try {
    listing = capture::listScreen(flags.record.screen);
    if (!json && !listing.note.empty()) printError(fmt::format("{}: {}\n", kTool, listing.note));
  } catch (Error& error) {
    failure = error.inFile(capture::screenName(flags.record.screen));
  }
  try {
    sources = capture::SoundServer().sources();
  } catch (const Error& error) {
    if (!json) printError(fmt::format("{}: {}\n", kTool, error.what()));
  }
  printOut(json ? listingJson(listing, sources) : listingText(listing, sources));
  if (failure) throw Error(*failure);
  return kExitOk;
}

// Both --last and --only-on-failure take back what was written, which a stream cannot do.
void requireFileIfNeeded(const Flags& flags, const std::string& output) {
  if ((flags.record.keptLength || flags.onlyOnFailure) && (isStandardOutput(output) || isStream(output))) {
    throw Error(ErrorKind::kUsage, fmt::format("{} needs a file as the output, and not a pipe or a device",
                                               flags.onlyOnFailure ? "--only-on-failure" : "--last"));
  }
}

// Removes the recording, unless the command has moved it away.
void removeRecording(const std::string& path, const FileStatus& recorded, bool quiet) {
  const std::optional<FileStatus> now = statusOf(path, STDOUT_FILENO);
  if (!now || now->st_dev != recorded.st_dev || now->st_ino != recorded.st_ino) return;
  if (unlink(canonicalPath(path).c_str()) != 0) throw systemError("remove", errno).inFile(path);
  if (!quiet) printError(fmt::format("{}: the command has succeeded, so {} is removed\n", kTool, printable(path)));
}

int record(Flags& flags, const CommonFlags& common, const std::vector<std::string>& commandWords) {
  if (flags.gl && commandWords.empty())
    throw Error(ErrorKind::kUsage, "--gl needs a command, as in rdvrec --gl -- glxgears");
  if (flags.onlyOnFailure && commandWords.empty())
    throw Error(ErrorKind::kUsage, "--only-on-failure needs a command, as in rdvrec --only-on-failure -- ./run-tests");
  refuseOtherFormatName(flags.output);
  RecordOptions& options = flags.record;
  if (options.keptLength) {
    std::optional<Nanoseconds>& interval = options.encoder.keyInterval;
    interval = std::min(interval.value_or(kDefaultKeyInterval), keyIntervalForKeeping(*options.keptLength));
  }
  requireCodecRunsOn(common.runtime.device, options.encoder.codec->id, ErrorKind::kUsage);
  options.screen.cursor = !flags.noCursor;
  options.screen.damage = !flags.noDamage;
  options.onServing = [](const std::string& address) {
    printError(fmt::format("{}: to watch, run rdvplay with RDV_ADDRESS={}\n", kTool, address));
  };
  if (options.input && capture::chooseBackend(options.screen) != capture::Backend::kX11)
    throw Error(ErrorKind::kFailed, "--input needs X11, since a Wayland desktop does not show input to other programs");
  if (options.screen.select && !common.quiet && capture::chooseBackend(options.screen) == capture::Backend::kX11)
    printError("Drag a region, or click a window. Escape cancels.\n");

  const std::string name = fmt::format("rdvrec-{:%Y-%m-%d-%H%M%S}.rdv", fmt::localtime(std::time(nullptr)));
  // The default name stands in for an input while the output is chosen, so that "-o DIR/" works as in the other tools.
  Batch batch{tasksForFiles({name})};
  assignOutputs(batch.tasks, flags.output, ".rdv");
  Task& task = batch.tasks.front();
  requireFileIfNeeded(flags, task.output);
  task.input = flags.gl ? commandWords.front() : capture::screenName(options.screen);
  capture::Command command(commandWords, isStandardOutput(task.output));
  bool commandChecked = false;         // until this is set, the batch itself reports the command's failure
  std::optional<FileStatus> recorded;  // set once the file is finished
  batch.job = [&](const Context& context, Report& report) {
    command.check();
    commandChecked = true;
    (flags.gl ? recordGl : recordScreen)(options, command, context, report);
    recorded = statusOf(report.recorder.value_or(RecorderStatus()).finishedPath, STDOUT_FILENO);
  };
  batch.sharesTerminal = command.given();
  int code = kExitOk;
  try {
    code = runBatch(kTool, common, batch);
  } catch (const BrokenPipe&) {
    code = kExitBrokenPipe;
  }
  if (!command.given()) return code;
  if (commandChecked && command.failure())
    printError(fmt::format("{}: {}\n", kTool, printable(command.failure()->what())));
  if (code == kExitOk && !command.running() && !command.status()) {
    printError(
        fmt::format("{}: a signal ended the recording before {} was started\n", kTool, printable(command.name())));
  }
  awaitCommand(command, [&] {
    if (common.quiet) return;
    printError(fmt::format("{}: the recording is over; waiting for {} to end\n", kTool, printable(command.name())));
  });
  const int status = command.status().value_or(kExitRecordingFailed);
  if (flags.onlyOnFailure && status == 0 && recorded)
    removeRecording(task.output, *recorded, common.quiet || common.json);
  return status == 0 && code != kExitOk ? kExitRecordingFailed : status;
}

int run(int argc, const char* const* argv) {
  const auto* const dashes = std::find(argv, argv + argc, std::string_view("--"));
  CommandLine line(kUsage, kExamples, ArgumentKind::kCommand);
  Flags flags;
  CommonFlags common{.readsFiles = false};
  addFlags(line, flags);
  addControlFlags(line, flags.requests);
  const auto others = parseCommon(kTool, line, common, static_cast<int>(dashes - argv), argv);
  if (!others) return kExitOk;
  if (!others->empty()) {
    throw Error(ErrorKind::kUsage,
                fmt::format("unexpected '{}'; name the output with -o, and put a command after --", others->front()));
  }
  if (!flags.requests.empty()) {
    tellRecorder(flags.requests, dashes != argv + argc);
    return kExitOk;
  }
  return flags.list ? printListing(flags, common.json)
                    : record(flags, common, {std::min(dashes + 1, argv + argc), argv + argc});
}

}  // namespace
}  // namespace rdv::cli

int main(int argc, char** argv) {
  return rdv::cli::runTool(rdv::cli::kTool, [&] { return rdv::cli::run(argc, argv); });
}
