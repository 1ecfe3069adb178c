#include "pipeline/device_choice.h"

#include <algorithm>

namespace rdv {
namespace {

// Starting the driver, loading the kernels and pinning the pictures.
constexpr double kGpuStartSeconds = 0.4;

// In pixels a second.
constexpr double kCpuEncodeRatePerThread = 0.5e9;
constexpr double kCpuDecodeRatePerThread = 0.7e9;
constexpr double kCpuRateLimit = 6e9;      // of all threads together, set by the memory
constexpr double kGpuHostRate = 2.5e9;     // with pictures in host memory, which a thread copies once more
constexpr double kGpuResidentRate = 40e9;  // with pictures that stay on the device

}  // namespace

bool gpuFinishesFirst(const Work& work) {
  if (!work.pixels) return false;
  const bool encoding = work.direction == Direction::kEncode;
  const double perThread = encoding ? kCpuEncodeRatePerThread : kCpuDecodeRatePerThread;
  const double cpuRate = std::min(perThread * work.threads, kCpuRateLimit);
  const double gpuRate = encoding || work.delivery == Delivery::kHost ? kGpuHostRate : kGpuResidentRate;
  return kGpuStartSeconds + *work.pixels / gpuRate < *work.pixels / cpuRate;
}

}  // namespace rdv
