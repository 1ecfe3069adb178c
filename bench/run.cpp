#include "bench/run.h"

#include <fmt/core.h>

#include "bench/limits.h"
#include "bench/timing.h"
#include "cli/parse_options.h"
#include "core/error_handling.h"
#include "gpu/codecs.h"
#include "gpu/runtime/device.h"
#include "media/pixel/pixel_formats.h"
#include "platform/threads/worker_pool.h"

namespace rdv::bench {
namespace {

int resolveThreadCount(int requested) { return requested > 0 ? requested : coreCount(); }

const char* locationName(FrameLocation location) {
  return location == FrameLocation::kHost ? "host" : location == FrameLocation::kPinned ? "pinned" : "device";
}

void addRow(ClipResult& result, const Setup& setup, const std::function<ResultRow()>& measure) {
  try {
    result.rows.push_back(measure());
    result.rows.back().setup = setup;
  } catch (const Error& error) {
    throw reworded(error, result.input, fmt::format("{} on {}: {}", setup.codec, setup.device, error.cause()));
  }
}

// A peer's failure is only a warning, since it is no fault of ours.
void addPeerRow(ClipResult& result, const Setup& setup, const std::function<ResultRow()>& measure) {
  try {
    addRow(result, setup, measure);
  } catch (const Error& error) {
    result.warnings.push_back("left out " + error.cause());
  }
}

// Measures the limit that applies where the frames are, and adds it to the result. Returns a function that fills in a
// row's shares of that limit.
std::function<ResultRow(ResultRow)> measureLimit(const StagedClip& staged, CudaIndex device, int threads,
                                                 const TimeBudget& budget, ClipResult& result) {
  if (staged.location() == FrameLocation::kPinned) {
    const BusLimit bus = measureBusLimit(staged.clip().video.format, budget);
    result.limits.push_back({.kind = "upload", .device = deviceName(device), .fps = bus.toDevice});
    result.limits.push_back({.kind = "download", .device = deviceName(device), .fps = bus.toHost});
    return [bus](ResultRow row) {
      row.encode.busShare = row.encode.fps.median / bus.toDevice;
      row.decode.busShare = row.decode.fps.median / bus.toHost;
      return row;
    };
  }
  const double fps = measureCopyLimit(staged, budget);
  result.limits.push_back({"copy", deviceName(device), device ? std::nullopt : std::optional(threads), fps});
  return [fps](ResultRow row) {
    for (Speed* speed : {&row.encode, &row.decode}) speed->copyShare = speed->fps.median / fps;
    return row;
  };
}

// Measures each of our codecs at each effort, and nvCOMP's too if the frames are in device memory.
void runCodecs(const StagedClip& staged, CudaIndex device, int threads, const Plan& plan, ClipResult& result) {
  const auto addShares = measureLimit(staged, device, threads, plan.budget, result);
  for (const CodecEntry* codec : plan.codecs) {
    if (device && runsOnlyOnCpu(codec->id)) continue;
    for (const Effort effort : plan.efforts) {
      const std::string name(effortName(effort));
      const MeasureOptions options{effort, device, plan.scalar, plan.latency, plan.budget};
      addRow(
          result,
          {std::string(codec->name), name, deviceName(device), locationName(staged.location()), threads, plan.scalar},
          [&] { return addShares(measureCodec(*codec, staged, options)); });
    }
  }
  if (staged.location() != FrameLocation::kDevice) return;
  for (const GpuPeer& peer : plan.gpuPeers) {
    const MeasureOptions options{.device = device, .latency = plan.latency, .budget = plan.budget};
    addPeerRow(result, {peer.name, "", deviceName(device), locationName(staged.location()), threads},
               [&] { return addShares(measureGpuPeer(peer, staged, options)); });
  }
}

void withThreads(int threads, const std::function<void()>& work) {
  const PoolScope pool(threads);
  work();
}

void runCpu(const Clip& clip, const Plan& plan, ClipResult& result) {
  const StagedClip staged(clip, FrameLocation::kHost);
  for (const int requested : plan.threads) {
    const int threads = resolveThreadCount(requested);
    withThreads(threads, [&] { runCodecs(staged, std::nullopt, threads, plan, result); });
  }
}

void runGpu(const Clip& clip, int device, const Plan& plan, ClipResult& result) {
  const int threads = resolveThreadCount(plan.threads.back());
  withThreads(threads, [&] {
    gpu::useDevice(device);
    for (const FrameLocation location : {FrameLocation::kDevice, FrameLocation::kPinned})
      runCodecs(StagedClip(clip, location), device, threads, plan, result);
  });
}

void runPeer(const Clip& clip, const std::string& name, const Plan& plan, ClipResult& result) {
  for (const int requested : plan.threads) {
    const int threads = resolveThreadCount(requested);
    addPeerRow(result, {name, "", deviceName(std::nullopt), locationName(FrameLocation::kHost), threads},
               [&] { return measureFfmpegPeer(name, clip, threads, plan.budget); });
  }
}

TestPicture loadTransferPicture(const std::optional<std::string>& path, FrameRange frames) {
  if (!path) return makeSmoothPicture(kTransferWidth, kTransferHeight);
  const Clip clip = loadClip(*path, frames);
  return makeTiledPicture(clip.video.format, clip.pictures[clip.pictures.size() / 2].view(), kTransferWidth,
                          kTransferHeight);
}

void runAll(const Plan& plan, ClipResult& result) {
  const Clip clip = loadClip(result.input, plan.frames);
  result.format = clip.video.format;
  result.frames = clip.pictures.size();
  result.changedFrames = clip.changed.size();
  result.duration = clip.duration();
  result.rawBytes = result.frames * rawFrameBytes(clip.video.format);
  result.warnings = clip.warnings;
  for (const CudaIndex device : plan.devices) {
    if (device) {
      runGpu(clip, *device, plan, result);
    } else {
      runCpu(clip, plan, result);
    }
  }
  for (const std::string& peer : plan.peers) runPeer(clip, peer, plan, result);
}

}  // namespace

ClipResult runClip(const std::string& path, const Plan& plan) {
  ClipResult result{.input = path};
  result.seconds = secondsFor([&] {
    try {
      runAll(plan, result);
    } catch (Error& error) {
      result.error = error.inFile(path);
    }
  });
  return result;
}

TransferResult runTransfers(const std::optional<std::string>& path, const Plan& plan) {
  TransferResult result;
  try {
    const TestPicture image = loadTransferPicture(path, plan.frames);
    withThreads(resolveThreadCount(plan.threads.back()), [&] {
      gpu::useDevice(*plan.devices.front());
      result = measureTransfers(image, plan.budget, gpu::makeSliceEncoder);
    });
  } catch (Error& error) {
    if (path) error.inFile(*path);
    throw;
  }
  result.input = path.value_or("");
  result.device = deviceName(plan.devices.front());
  return result;
}

}  // namespace rdv::bench
