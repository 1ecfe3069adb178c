#include "bench/memory_gauge.h"

#include <malloc.h>

#include <algorithm>
#include <fstream>
#include <string>

#include "bench/gpu/probes.h"
#include "gpu/runtime/device.h"

namespace rdv::bench {
namespace {

// Reads a field of /proc/self/status, which is in KiB. VmRSS is the resident memory, and VmHWM is its peak.
std::optional<uint64_t> readStatusBytes(std::string_view field) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(field)) return std::stoull(line.substr(field.size())) << 10;
  }
  return std::nullopt;
}

// Resets VmHWM to the present resident memory, which writing "5" to clear_refs does. Returns whether that worked.
bool resetPeak() {
  malloc_trim(0);  // Otherwise a codec could reuse, unseen, what the one before has freed.
  std::ofstream control("/proc/self/clear_refs");
  control << "5" << std::flush;
  return control.good() && readStatusBytes("VmHWM:");
}

uint64_t rise(uint64_t before, uint64_t after) { return std::max(after, before) - before; }

}  // namespace

MemoryGauge::MemoryGauge(CudaIndex device) : hasPeak_(resetPeak()), hostBefore_(readStatusBytes("VmRSS:")) {
  if (device) deviceBefore_ = gpu::usedDeviceBytes();
}

std::optional<uint64_t> MemoryGauge::hostBytes(uint64_t ownBytes) const {
  const std::optional<uint64_t> peak = readStatusBytes(hasPeak_ ? "VmHWM:" : "VmRSS:");
  if (!peak || !hostBefore_) return std::nullopt;
  return rise(*hostBefore_ + ownBytes, *peak);
}

std::optional<uint64_t> MemoryGauge::deviceBytes() const {
  if (!deviceBefore_) return std::nullopt;
  return rise(*deviceBefore_, gpu::usedDeviceBytes());
}

}  // namespace rdv::bench
