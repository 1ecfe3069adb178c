#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "bench/json.h"
#include "bench/run.h"
#include "bench/tables.h"
#include "cli/text.h"
#include "cli/tool.h"
#include "cli/values.h"
#include "gpu/device.h"
#include "media/log.h"
#include "media/peer.h"

namespace rdv::bench {
namespace {

constexpr const char* kTool = "rdvbench";
constexpr const char* kUsage = R"(Usage: rdvbench CLIP... [OPTION...]
Measures size and speed of each codec on each device, and checks each round trip.
A LIST is separated by commas.)";
constexpr const char* kExamples = R"(  rdvbench clips/*.mkv --peers
  rdvbench demo.mkv --device cpu -j 1,16
  rdvbench demo.mkv --device cuda --latency --json
)";

struct Flags {
  Plan plan{.efforts = {{"default", Effort::kDefault}}, .threads = {0}};
  std::vector<DeviceRequest> devices{DeviceRequest{}};
  bool peers = false;
  bool json = false;
  bool quiet = false;
  bool verbose = false;
  bool version = false;
  bool help = false;
};

template <class Item, class Parse>
cli::CommandLine::Setter listOf(std::vector<Item>& items, Parse parse) {
  return [&items, parse](const std::string& text) {
    items.clear();
    for (size_t start = 0, end = 0; end < text.size() || items.empty(); start = end + 1) {
      end = std::min(text.find(',', start), text.size());
      items.push_back(parse(std::string_view(text).substr(start, end - start)));
    }
  };
}

FrameRange parseRange(const std::string& text) {
  const std::vector<FrameRange> ranges = cli::parseFrames(text);
  if (ranges.size() != 1) throw Error(Fault::kUsage, "takes one range, not a list");
  return ranges.front();
}

void addFlags(cli::CommandLine& line, Flags& flags) {
  using Value = const std::string&;
  Plan& plan = flags.plan;
  line.option("-c,--codec", "LIST", "default: all",
              listOf(plan.codecs, [](std::string_view name) { return &findCodec(name); }));
  line.option("-e,--effort", "LIST", "of fast, default and max (default)",
              listOf(plan.efforts,
                     [](std::string_view name) { return std::pair(cli::lowerCase(name), cli::parseEffort(name)); }));
  line.option("--device", "LIST", "of cpu, cuda and cuda:N; auto is the CPU and the first GPU",
              listOf(flags.devices, cli::parseDevice));
  line.option("-j,--threads", "LIST", "such as 1,16; default: one for each core",
              listOf(plan.threads, cli::parseThreads));
  line.option("--frames", "A:B", "frames count from 0; B is not included",
              [&](Value v) { plan.frames = parseRange(v); });
  line.option("--seconds", "TIME", "the least time for each figure (1)",
              [&](Value v) { plan.seconds = toSeconds(cli::parseTime(v), kNanosecond); });
  line.flag("--latency", "also time calls of one frame", plan.latency);
  line.flag("--plain", "run the plain twins of the tuned routines, on the CPU", plan.plain);
  line.flag("--peers", "also measure FFmpeg's lossless codecs", flags.peers);
  line.flag("--json", "report each clip as a line of JSON", flags.json);
  line.flag("-q,--quiet", "leave out the tables of single clips", flags.quiet);
  line.flag("-v,--verbose", "also print FFmpeg's messages", flags.verbose);
  line.flag("--version", "print versions and the devices found", flags.version);
  line.flag("-h,--help", "", flags.help);
}

std::vector<CudaIndex> devicesOf(const Flags& flags) {
  std::vector<CudaIndex> devices;
  for (const DeviceRequest request : flags.devices) {
    if (request.kind == DeviceRequest::Kind::kCuda) {
      if (flags.plan.plain) throw Error(Fault::kUsage, "--plain runs only on the CPU");
      gpu::useDevice(request.index);
      devices.emplace_back(request.index);
      continue;
    }
    devices.emplace_back();
    if (request.kind == DeviceRequest::Kind::kCpu || flags.plan.plain) continue;
    try {
      gpu::useDevice(0);
      devices.emplace_back(0);
    } catch (const Error& error) {
      if (!flags.quiet) cli::printError(fmt::format("{}: measuring the CPU only: {}\n", kTool, error.what()));
    }
  }
  return devices;
}

void print(const ClipResult& result, const Flags& flags, bool alone) {
  if (flags.json) {
    cli::printOut(jsonOf(result) + '\n');
  } else if (alone || !flags.quiet) {
    cli::printOut(clipTables(result));
  }
  cli::flushOut();
  for (const std::string& warning : result.warnings) {
    cli::printError(fmt::format("{}: {}: warning: {}\n", kTool, cli::printable(result.input), warning));
  }
  if (result.error) cli::printError(fmt::format("{}: {}\n", kTool, cli::printable(result.error->what())));
}

int measure(const std::vector<std::string>& clips, const Flags& flags) {
  int code = cli::kExitOk;
  std::vector<ClipResult> results;
  for (const std::string& clip : clips) {
    const ClipResult& result = results.emplace_back(runClip(clip, flags.plan));
    print(result, flags, clips.size() == 1);
    if (result.error && code != cli::kExitFailed) code = cli::exitCodeOf(result.error->fault());
  }
  if (!flags.json) cli::printOut(meanTable(results));
  return code;
}

// The common flags take no lists, so they answer only this one.
void printVersion() {
  cli::CommandLine line(kUsage, kExamples);
  cli::CommonFlags common;
  const std::array arguments{kTool, "--version"};
  parseCommon(kTool, line, common, arguments.size(), arguments.data());
}

int run(int argc, const char* const* argv) {
  cli::CommandLine line(kUsage, kExamples);
  Flags flags;
  for (const CodecEntry& codec : codecs()) flags.plan.codecs.push_back(&codec);
  addFlags(line, flags);
  const std::vector<std::string> clips = line.parse(argc, argv);
  if (flags.help) cli::printOut(line.help());
  if (flags.version) printVersion();
  if (flags.help || flags.version) return cli::kExitOk;
  if (clips.empty()) throw Error(Fault::kUsage, "no clip is named");
  showMediaLog(flags.verbose);
  flags.plan.devices = devicesOf(flags);
  if (flags.peers) flags.plan.peers = peerNames();
  return measure(clips, flags);
}

}  // namespace
}  // namespace rdv::bench

int main(int argc, char** argv) {
  return rdv::cli::runTool(rdv::bench::kTool, [&] { return rdv::bench::run(argc, argv); });
}
