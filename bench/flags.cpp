#include "bench/flags.h"

#include <fmt/core.h>

#include <charconv>

#include "bench/ffmpeg_peer.h"
#include "cli/command_line.h"
#include "cli/parse_options.h"
#include "core/strings.h"

namespace rdv::bench {
namespace {

constexpr const char* kUsage = R"(Usage: rdvbench CLIP... [OPTION...]
       rdvbench --transfers [CLIP...] [OPTION...]
Measures size and speed of each codec on each device, and checks each round trip.
A LIST is separated by commas.)";
constexpr const char* kExamples = R"(  rdvbench clips/*.mkv --peers
  rdvbench demo.mkv --device cpu -j 1,16
  rdvbench demo.mkv --device cuda --latency --json
  rdvbench --transfers
)";

// Returns a setter that replaces `items` by the parsed items of a list with commas.
template <class Item, class Parse>
cli::CommandLine::Setter listSetter(std::vector<Item>& items, Parse parse) {
  return [&items, parse](const std::string& text) {
    items.clear();
    for (const std::string_view item : splitAt(text, ',')) items.push_back(parse(item));
  };
}

FrameRange parseRange(const std::string& text) {
  const std::vector<FrameRange> ranges = parseFrames(text);
  if (ranges.size() != 1) throw Error(ErrorKind::kUsage, "takes one range, not a list");
  return ranges.front();
}

int parseRepeats(const std::string& text) {
  int repeats = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, repeats).ptr != end || repeats < 1) {
    throw Error(ErrorKind::kUsage, fmt::format("'{}' is not a whole number from 1 up", text));
  }
  return repeats;
}

void addPeer(Plan& plan, const std::string& name) {
  std::string known;
  for (const std::string& peer : ffmpegPeerNames()) {
    if (peer == name) return plan.peers.push_back(peer);
    known += (known.empty() ? "" : ", ") + peer;
  }
  for (const GpuPeer& peer : gpu::nvcomp::peers()) {
    if (peer.name == name) return plan.gpuPeers.push_back(peer);
    known += ", " + peer.name;
  }
  throw Error(ErrorKind::kUsage, fmt::format("unknown peer '{}'; this build has: {}", name, known));
}

void addFlags(cli::CommandLine& line, Flags& flags) {
  using Value = const std::string&;
  Plan& plan = flags.plan;
  line.option("-c,--codec", "LIST", "default: all but archive, which is slow",
              listSetter(plan.codecs, [](std::string_view name) { return &findCodec(name); }));
  line.option("-e,--effort", "LIST", "of fast, default and max (default)", listSetter(plan.efforts, parseEffort));
  line.option("--device", "LIST", "of cpu, cuda and cuda:N; auto is the CPU and the first GPU",
              listSetter(flags.devices, parseDevice));
  line.option("-j,--threads", "LIST", "such as 1,16; default: one for each core",
              listSetter(plan.threads, parseThreads));
  line.option("--frames", "A:B", "frames count from 0; B is not included",
              [&](Value v) { plan.frames = parseRange(v); });
  line.option("--seconds", "TIME", "the least time for each figure (1)",
              [&](Value v) { plan.budget.seconds = toSeconds(parseTime(v), kNanosecondTimeBase); });
  line.option("--repeats", "N", "the measurements that share that time (3)",
              [&](Value v) { plan.budget.repeats = parseRepeats(v); });
  line.flag("--latency", "also time calls of one frame", plan.latency);
  line.flag("--plain", "run the scalar code instead of the SIMD code, on the CPU", plan.scalar);
  line.flag("--peers", "also measure FFmpeg's lossless codecs, and nvCOMP if it is built in", flags.allPeers);
  line.option("--peer", "LIST", "only those peers, such as x264rgb,ffv1", [&](Value v) {
    for (const std::string_view name : splitAt(v, ',')) addPeer(plan, lowerCase(name));
  });
  line.flag("--transfers", "only compare the ways to overlap GPU copies and kernels", flags.transfers);
  line.flag("--json", "report each clip as a line of JSON", flags.json);
  line.flag("-q,--quiet", "leave out the tables of single clips", flags.quiet);
  line.flag("-v,--verbose", "also print FFmpeg's messages", flags.verbose);
  line.flag("--version", "print versions and the devices found", flags.version);
  line.excludes("--peer", {"--peers"});
  line.excludes("--transfers", {"--codec", "--effort", "--latency", "--plain", "--peers", "--peer"});
}

}  // namespace

Flags parseFlags(int argc, const char* const* argv) {
  cli::CommandLine line(kUsage, kExamples);
  Flags flags;
  for (const CodecEntry& codec : gpuCodecs()) flags.plan.codecs.push_back(&codec);
  addFlags(line, flags);
  flags.clips = line.parse(argc, argv);
  flags.help = line.help();
  if (flags.allPeers) {
    flags.plan.peers = ffmpegPeerNames();
    flags.plan.gpuPeers = gpu::nvcomp::peers();
  }
  return flags;
}

}  // namespace rdv::bench
