#include "bench/run.h"

#include <fmt/core.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include "bench/measure.h"
#include "bench/timing.h"
#include "gpu/device.h"
#include "media/pixels.h"
#include "pipeline/devices.h"
#include "pipeline/errors.h"

namespace rdv::bench {
namespace {

int threadCount(int asked) { return asked > 0 ? asked : tbb::info::default_concurrency(); }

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

void runCodecs(const Stage& stage, CudaIndex device, int threads, const Plan& plan, ClipResult& result) {
  const ThreadLimit limit(threads);
  tbb::task_arena arena(threads);
  for (const CodecEntry* codec : plan.codecs) {
    for (const auto& [name, effort] : plan.efforts) {
      const Trial trial{effort, device, plan.plain, plan.latency, plan.seconds};
      addRow(result, {std::string(codec->name), name, deviceName(device), nameOf(stage.place()), threads, plan.plain},
             [&] { return arena.execute([&] { return measureCodec(*codec, stage, trial); }); });
    }
  }
}

void runCpu(const Clip& clip, const Plan& plan, ClipResult& result) {
  const Stage stage(clip, Place::kHost);
  for (const int threads : plan.threads) runCodecs(stage, std::nullopt, threadCount(threads), plan, result);
}

void runGpu(const Clip& clip, int device, const Plan& plan, ClipResult& result) {
  gpu::useDevice(device);
  const int threads = threadCount(plan.threads.back());
  runCodecs(Stage(clip, Place::kDevice), device, threads, plan, result);

  const size_t firstPinned = result.rows.size();
  runCodecs(Stage(clip, Place::kPinned), device, threads, plan, result);
  const BusSpeed bus = measureBus();
  const PictureFormat& format = clip.video.format;
  double frameBytes = 0;
  for (int plane = 0; plane < format.planes(); ++plane) {
    frameBytes += static_cast<double>(format.rowBytes(plane) * format.planeHeight(plane));
  }
  for (Row& row : std::span(result.rows).subspan(firstPinned)) {
    row.encode.busShare = row.encode.fps * frameBytes / bus.toDevice;
    row.decode.busShare = row.decode.fps * frameBytes / bus.toHost;
  }
}

void runPeer(const Clip& clip, const std::string& name, const Plan& plan, ClipResult& result) {
  try {
    for (const int asked : plan.threads) {
      const int threads = threadCount(asked);
      addRow(result, {name, "", deviceName(std::nullopt), nameOf(Place::kHost), threads},
             [&] { return measurePeer(name, clip, threads, plan.seconds); });
    }
  } catch (const Error& error) {
    // What another project's codec cannot do is no failure of this run.
    result.warnings.push_back("left out " + error.cause());
  }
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

}  // namespace rdv::bench
