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

int threadCount(int asked) { return asked > 0 ? asked : coreCount(); }

const char* nameOf(Place place) {
  return place == Place::kHost ? "host" : place == Place::kPinned ? "pinned" : "device";
}

void addRow(ClipResult& result, const Setup& setup, const std::function<Row()>& measure) {
  try {
    result.rows.push_back(measure());
    result.rows.back().setup = setup;
  } catch (const Error& error) {
    throw reworded(error, result.input, fmt::format("{} on {}: {}", setup.codec, setup.device, error.cause()));
  }
}

// What another project's codec cannot do is no failure of this run.
void addPeerRow(ClipResult& result, const Setup& setup, const std::function<Row()>& measure) {
  try {
    addRow(result, setup, measure);
  } catch (const Error& error) {
    result.warnings.push_back("left out " + error.cause());
  }
}

// Measures the limit that holds for the stage's memory, and returns what gives a row its shares of it.
std::function<Row(Row)> measureLimit(const Stage& stage, CudaIndex device, int threads, const Budget& budget,
                                     ClipResult& result) {
  if (stage.place() == Place::kPinned) {
    const BusLimit bus = busLimit(stage.clip().video.format, budget);
    result.limits.push_back({.kind = "upload", .device = deviceName(device), .fps = bus.toDevice});
    result.limits.push_back({.kind = "download", .device = deviceName(device), .fps = bus.toHost});
    return [bus](Row row) {
      row.encode.busShare = row.encode.fps.median / bus.toDevice;
      row.decode.busShare = row.decode.fps.median / bus.toHost;
      return row;
    };
  }
  const double fps = copyLimit(stage, budget);
  result.limits.push_back({"copy", deviceName(device), device ? std::nullopt : std::optional(threads), fps});
  return [fps](Row row) {
    for (Speed* speed : {&row.encode, &row.decode}) speed->copyShare = speed->fps.median / fps;
    return row;
  };
}

void runStage(const Stage& stage, CudaIndex device, int threads, const Plan& plan, ClipResult& result) {
  const auto withShares = measureLimit(stage, device, threads, plan.budget, result);
  for (const CodecEntry* codec : plan.codecs) {
    for (const Effort effort : plan.efforts) {
      const std::string name(effortName(effort));
      const Trial trial{effort, device, plan.scalar, plan.latency, plan.budget};
      addRow(result, {std::string(codec->name), name, deviceName(device), nameOf(stage.place()), threads, plan.scalar},
             [&] { return withShares(measureCodec(*codec, stage, trial)); });
    }
  }
  if (stage.place() != Place::kDevice) return;
  for (const GpuPeer& peer : plan.gpuPeers) {
    const Trial trial{.device = device, .latency = plan.latency, .budget = plan.budget};
    addPeerRow(result, {peer.name, "", deviceName(device), nameOf(stage.place()), threads},
               [&] { return withShares(measureGpuPeer(peer, stage, trial)); });
  }
}

void withThreads(int threads, const std::function<void()>& work) {
  const PoolScope pool(threads);
  work();
}

void runCpu(const Clip& clip, const Plan& plan, ClipResult& result) {
  const Stage stage(clip, Place::kHost);
  for (const int asked : plan.threads) {
    const int threads = threadCount(asked);
    withThreads(threads, [&] { runStage(stage, std::nullopt, threads, plan, result); });
  }
}

void runGpu(const Clip& clip, int device, const Plan& plan, ClipResult& result) {
  const int threads = threadCount(plan.threads.back());
  withThreads(threads, [&] {
    gpu::useDevice(device);
    for (const Place place : {Place::kDevice, Place::kPinned})
      runStage(Stage(clip, place), device, threads, plan, result);
  });
}

void runPeer(const Clip& clip, const std::string& name, const Plan& plan, ClipResult& result) {
  for (const int asked : plan.threads) {
    const int threads = threadCount(asked);
    addPeerRow(result, {name, "", deviceName(std::nullopt), nameOf(Place::kHost), threads},
               [&] { return measurePeer(name, clip, threads, plan.budget); });
  }
}

Still transferStill(const std::optional<std::string>& path, FrameRange frames) {
  if (!path) return smoothStill(kTransferWidth, kTransferHeight);
  const Clip clip = loadClip(*path, frames);
  return repeatedStill(clip.video.format, clip.pictures[clip.pictures.size() / 2].view(), kTransferWidth,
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
    const Still still = transferStill(path, plan.frames);
    withThreads(threadCount(plan.threads.back()), [&] {
      gpu::useDevice(*plan.devices.front());
      result = measureTransfers(still, plan.budget, gpu::makeSliceEncoder);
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
