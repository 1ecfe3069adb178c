#include "bench/limits.h"

#include <algorithm>
#include <cstring>

#include "bench/gpu/probes.h"
#include "core/runtime/parallel.h"
#include "gpu/runtime/device.h"

namespace rdv::bench {
namespace {

double copiesPerSecond(TimeBudget budget, const std::function<void()>& copy) {
  constexpr double kMaxSeconds = 0.1;
  budget.seconds = std::min(budget.seconds, kMaxSeconds);
  copy();
  return measurePassRate(budget, [&] { return secondsFor(copy); }).median;
}

// Each thread has its own part of every frame, so that none waits for another between frames.
void copyEachOnHost(uint8_t* to, std::span<const uint8_t* const> blocks, size_t bytes) {
  const size_t parts = threadCount();
  parallelFor(parts, [&](size_t part) {
    const size_t first = bytes * part / parts;
    const size_t end = bytes * (part + 1) / parts;
    for (const uint8_t* from : blocks) std::memcpy(to + first, from + first, end - first);
  });
}

}  // namespace

double measureCopyLimit(const StagedClip& staged, TimeBudget budget) {
  const size_t bytes = staged.clip().video.format.bytes();
  std::vector<const uint8_t*> blocks;
  for (const PictureView& picture : staged.pictures()) blocks.push_back(picture.data[0]);
  const bool onDevice = staged.location() == FrameLocation::kDevice;
  const Block to = onDevice ? gpu::allocateDevice(bytes) : allocateHost(bytes);
  return static_cast<double>(blocks.size()) * copiesPerSecond(budget, [&] {
           onDevice ? gpu::copyEach(to.get(), blocks, bytes) : copyEachOnHost(to.get(), blocks, bytes);
         });
}

BusLimit measureBusLimit(const PictureFormat& format, TimeBudget budget) {
  constexpr size_t kBytes = size_t{64} << 20;
  size_t frameBytes = 0;
  for (int plane = 0; plane < format.planes(); ++plane)
    frameBytes += format.rowBytes(plane) * format.planeHeight(plane);
  const Block host = gpu::allocatePinned(kBytes);
  const Block device = gpu::allocateDevice(kBytes);
  const auto fps = [&](const Block& to, const Block& from) {
    const double copies = copiesPerSecond(budget, [&] { gpu::copyBytes(to.get(), from.get(), kBytes); });
    return copies * kBytes / static_cast<double>(frameBytes);
  };
  return {fps(device, host), fps(host, device)};
}

}  // namespace rdv::bench
