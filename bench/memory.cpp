#include "bench/memory.h"

#include <malloc.h>

#include <algorithm>
#include <fstream>
#include <string>

#include "bench/gpu/probes.h"
#include "gpu/runtime/device.h"

namespace rdv::bench {
namespace {

std::optional<uint64_t> statusBytes(std::string_view field) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(field)) return std::stoull(line.substr(field.size())) << 10;
  }
  return std::nullopt;
}

bool restartPeak() {
  malloc_trim(0);  // or a codec could reuse, unseen, what the one before has freed
  std::ofstream control("/proc/self/clear_refs");
  control << "5" << std::flush;
  return control.good() && statusBytes("VmHWM:");
}

uint64_t rise(uint64_t before, uint64_t after) { return std::max(after, before) - before; }

}  // namespace

MemoryGauge::MemoryGauge(CudaIndex device) : hasPeak_(restartPeak()), hostBefore_(statusBytes("VmRSS:")) {
  if (device) deviceBefore_ = gpu::usedDeviceBytes();
}

std::optional<uint64_t> MemoryGauge::hostBytes(uint64_t ownBytes) const {
  const std::optional<uint64_t> peak = statusBytes(hasPeak_ ? "VmHWM:" : "VmRSS:");
  if (!peak || !hostBefore_) return std::nullopt;
  return rise(*hostBefore_ + ownBytes, *peak);
}

std::optional<uint64_t> MemoryGauge::deviceBytes() const {
  if (!deviceBefore_) return std::nullopt;
  return rise(*deviceBefore_, gpu::usedDeviceBytes());
}

}  // namespace rdv::bench
