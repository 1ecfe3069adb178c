#include "cli/tool.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <span>

#include "capture/backend.h"
#include "cli/edit_flags.h"
#include "cli/flag_advice.h"
#include "cli/parse_options.h"
#include "cli/report/print.h"
#include "cli/token.h"
#include "container/index.h"
#include "gpu/runtime/device.h"
#include "jobs/export/export_page.h"
#include "media/ffmpeg/log.h"
#include "platform/files/file_io.h"
#include "platform/text.h"

namespace rdv::cli {
namespace {

std::string codecNames() {
  std::string names;
  for (const CodecEntry& codec : codecs()) {
    names += names.empty() ? fmt::format("{} (the default)", codec.name) : fmt::format(", {}", codec.name);
  }
  return names;
}

// If a standard descriptor is closed, the next file opened would take its number and receive messages. So /dev/null
// takes its place, opened write-only for input and read-only for output, so that every use of it still fails.
void fillStandardDescriptors() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
      return;
  }
}

}  // namespace

std::string versionText(const std::string& tool) {
  std::string text = fmt::format("{} {}\nformat version {}\ncodecs:", tool, RDV_VERSION, kFormatVersion);
  for (const CodecEntry& codec : codecs()) text += fmt::format(" {}", codec.name);
  text += "\nscreen capture:";
  for (const capture::Backend backend : capture::kBackends) {
    if (capture::isBuilt(backend)) text += fmt::format(" {}", capture::backendName(backend));
  }
  text +=
      fmt::format("\n{}\nbrowser player: {}\ndevices:\n  cpu\n", mediaLibraryVersion(), findBarePage() ? "yes" : "no");
  const gpu::Inventory inventory = gpu::findDevices();
  for (const gpu::DeviceInfo& device : inventory.devices) {
    text += fmt::format("  cuda:{}  {}, {}\n", device.index, device.name, formatByteCount(device.memoryBytes));
  }
  return inventory.devices.empty() ? text + fmt::format("  no cuda: {}\n", inventory.whyNone) : text;
}

int exitCodeFor(ErrorKind kind) {
  if (kind == ErrorKind::kFailed) return kExitFailed;
  return kind == ErrorKind::kUsage ? kExitUsage : kExitBadData;
}

std::optional<std::vector<std::string>> parseCommon(const std::string& tool, CommandLine& line, CommonFlags& flags,
                                                    int argc, const char* const* argv) {
  RuntimeOptions& runtime = flags.runtime;
  line.section("General");
  line.option("--device", "NAME", "code on this device: auto (the default), cpu, cuda or cuda:N",
              [&](const std::string& value) { runtime.device = parseDevice(value); });
  line.completeWith("auto cpu cuda");
  line.option("-j,--threads", "N", "use this many threads (default: one for each core)",
              [&](const std::string& value) { runtime.threads = parseThreads(value); });
  if (flags.readsFiles) {
    line.option("--max-memory", "SIZE", "let an .rdv decoder take this much memory (default: 4G)",
                [&](const std::string& value) { runtime.maxMemory = parseSize(value); });
  }
  line.flag("-f,--force", "overwrite existing files", flags.force);
  line.flag("--json", "report each file as a line of JSON", flags.json);
  line.flag("-q,--quiet", "print only errors and warnings", flags.quiet);
  line.flag("-v,--verbose", "also print FFmpeg's messages, and why a GPU was given up", flags.verbose);
  line.flag("--plain", "", runtime.scalar);
  bool version = false;
  line.flag("--version", "print versions and the devices found", version);

  // Tokens are erased from argv itself, because the process list shows that memory.
  for (const char* argument : std::span(argv, argc)) flags.token += extractToken(const_cast<char*>(argument));
  std::vector<std::string> inputs = line.parse(argc, argv);
  if (const std::string help = line.help(); !help.empty() || version) {
    printOut(help.empty() ? versionText(tool) : help);
    return std::nullopt;
  }
  if (inputs.empty() && !flags.defaultInput.empty()) {
    flags.token = extractToken(flags.defaultInput.data());
    // NOLINTNEXTLINE(readability-redundant-string-cstr): the text ends at the zeros that have replaced the token.
    inputs.emplace_back(flags.defaultInput.c_str());
  }
  if (inputs.empty() && flags.readsFiles) throw Error(ErrorKind::kUsage, "no input is named");
  showMediaLog(flags.verbose);
  return inputs;
}

void addEncoderFlags(CommandLine& line, EncoderOptions& options) {
  using Value = const std::string&;
  line.section("Encoding");
  line.option("-c,--codec", "NAME", codecNames(), [&](Value v) { options.codec = &findCodec(v); });
  std::string names;
  for (const CodecEntry& codec : codecs()) names += fmt::format("{} ", codec.name);
  line.completeWith(names);
  line.option("-e,--effort", "LEVEL", "trade time for size: fast, default or max",
              [&](Value v) { options.effort = parseEffort(v); });
  line.completeWith("fast default max");
  line.option("--keyint", "TIME", "make a key frame at least this often, which limits what damage costs",
              [&](Value v) { options.keyInterval = parseTime(v); });
  line.option("--seek-time", "TIME", "add key frames so that reaching any frame takes about this long",
              [&](Value v) { options.seekTime = parseTime(v); });
}

void addBatchFlags(CommandLine& line, CommonFlags& flags, bool& skipExisting) {
  line.section("Many files");
  line.flag("-r,--recursive", "descend into folders, keeping the tree", flags.recursive);
  line.flag("--skip-existing", "skip inputs whose output is already made, to resume a batch", skipExisting);
  line.excludes("--skip-existing", {"--from", "--to", "--frames", "--no-keys", "--no-input"});
  excludeEdits(line, "--skip-existing");
  line.option("--at-once", "N", "work on this many files at once (default: whatever is fastest)",
              [&](const std::string& value) { flags.parallelJobs = parseThreads(value); });
}

int runTool(const std::string& tool, const std::function<int()>& body) {
  fillStandardDescriptors();
  setFrontEndWording(flagWording());
  showMediaLog(false);
  try {
    const int code = body();
    flushOut();
    return code;
  } catch (const BrokenPipe&) {
    return kExitBrokenPipe;
  } catch (const Error& error) {
    const std::string hint = error.kind() == ErrorKind::kUsage ? fmt::format(" (see {} --help)", tool) : "";
    printError(fmt::format("{}: {}{}\n", tool, printable(error.what()), hint));
    return exitCodeFor(error.kind());
  } catch (const std::exception& error) {
    printError(fmt::format("{}: {}\n", tool, printable(error.what())));
    return kExitFailed;
  }
}

}  // namespace rdv::cli
