// The rdvbench tool. It measures the size and speed of each codec on each device, and checks each round trip.
// docs/rdvbench.md describes the method and the figures.

#include <fmt/core.h>

#include <algorithm>

#include "bench/flags.h"
#include "bench/report/json.h"
#include "bench/report/tables.h"
#include "bench/run.h"
#include "cli/report/print.h"
#include "cli/tool.h"
#include "gpu/codecs.h"
#include "gpu/runtime/device.h"
#include "media/ffmpeg/log.h"
#include "platform/text.h"
#include "platform/threads/worker_pool.h"

namespace rdv::bench {
namespace {

constexpr const char* kTool = "rdvbench";

// A codec that runs only on the CPU would go unmeasured if all the devices were GPUs.
void requireDeviceForEachCodec(const Flags& flags) {
  const auto isGpu = [](DeviceRequest request) { return request.kind == DeviceRequest::Kind::kCuda; };
  if (!std::ranges::all_of(flags.devices, isGpu)) return;
  for (const CodecEntry* codec : flags.plan.codecs)
    requireCodecRunsOn(flags.devices.front(), codec->id, ErrorKind::kUsage);
}

// Returns the devices to measure on, where an empty index is the CPU. "auto" is the CPU and, if it works and has
// something to run, the first GPU.
std::vector<CudaIndex> resolveDevices(const Flags& flags) {
  const bool cpuOnly =
      flags.plan.gpuPeers.empty() && std::ranges::all_of(flags.plan.codecs, runsOnlyOnCpu, &CodecEntry::id);
  std::vector<CudaIndex> devices;
  for (const DeviceRequest request : flags.devices) {
    if (request.kind == DeviceRequest::Kind::kCuda) {
      if (flags.plan.scalar) throw Error(ErrorKind::kUsage, "--plain runs only on the CPU");
      gpu::useDevice(request.index);
      devices.emplace_back(request.index);
      continue;
    }
    devices.emplace_back();
    if (request.kind == DeviceRequest::Kind::kCpu || flags.plan.scalar || cpuOnly) continue;
    try {
      gpu::useDevice(0);
      devices.emplace_back(0);
    } catch (const Error& error) {
      if (!flags.quiet) cli::printError(fmt::format("{}: measuring the CPU only: {}\n", kTool, error.what()));
    }
  }
  return devices;
}

void printResult(const ClipResult& result, const Flags& flags, bool onlyClip) {
  if (flags.json) {
    cli::printOut(toJson(result) + '\n');
  } else if (onlyClip || !flags.quiet) {
    cli::printOut(clipTables(result));
  }
  cli::flushOut();
  for (const std::string& warning : result.warnings) {
    cli::printError(fmt::format("{}: {}: warning: {}\n", kTool, printable(result.input), warning));
  }
  if (result.error) cli::printError(fmt::format("{}: {}\n", kTool, printable(result.error->what())));
}

int measureClips(Flags& flags) {
  const std::vector<std::string>& clips = flags.clips;
  if (clips.empty()) throw Error(ErrorKind::kUsage, "no clip is named");
  requireDeviceForEachCodec(flags);
  flags.plan.devices = resolveDevices(flags);
  const bool hasGpu = std::ranges::any_of(flags.plan.devices, &CudaIndex::has_value);
  if (!hasGpu && !flags.allPeers && !flags.plan.gpuPeers.empty()) {
    throw Error(ErrorKind::kFailed, flags.plan.gpuPeers.front().name + " runs only on a GPU");
  }
  int code = cli::kExitOk;
  std::vector<ClipResult> results;
  for (const std::string& clip : clips) {
    const ClipResult& result = results.emplace_back(runClip(clip, flags.plan));
    printResult(result, flags, clips.size() == 1);
    if (result.error && code != cli::kExitFailed) code = cli::exitCodeFor(result.error->kind());
  }
  if (!flags.json) cli::printOut(meanTable(results));
  return code;
}

void compareTransfers(Flags& flags) {
  const DeviceRequest request = flags.devices.front();
  if (flags.devices.size() > 1 || request.kind == DeviceRequest::Kind::kCpu) {
    throw Error(ErrorKind::kUsage, "--transfers runs on one GPU");
  }
  try {
    gpu::useDevice(request.index);
  } catch (const Error& error) {
    throw Error(ErrorKind::kFailed, "--transfers needs a GPU: " + error.cause());
  }
  flags.plan.devices = {request.index};
  std::vector<std::optional<std::string>> paths(flags.clips.begin(), flags.clips.end());
  if (paths.empty()) paths.emplace_back();
  for (const std::optional<std::string>& path : paths) {
    const TransferResult result = runTransfers(path, flags.plan);
    cli::printOut(flags.json ? toJson(result) + '\n' : transferTable(result));
    cli::flushOut();
  }
}

int run(int argc, const char* const* argv) {
  Flags flags = parseFlags(argc, argv);
  cli::printOut(flags.help);
  if (flags.version) cli::printOut(cli::versionText(kTool));
  if (!flags.help.empty() || flags.version) return cli::kExitOk;
  showMediaLog(flags.verbose);
  const PoolScope allCores(coreCount());  // This pool loads the clips. Each measurement makes its own.
  if (!flags.transfers) return measureClips(flags);
  compareTransfers(flags);
  return cli::kExitOk;
}

}  // namespace
}  // namespace rdv::bench

int main(int argc, char** argv) {
  return rdv::cli::runTool(rdv::bench::kTool, [&] { return rdv::bench::run(argc, argv); });
}
