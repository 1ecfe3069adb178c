#include "pipeline/device_choice.h"

#include <algorithm>

namespace rdv {
namespace {

// Measured with whole commands and the default codec, on an H100 and 16 Xeon threads.
// Starting the driver and loading the kernels, which a batch does once, and then pinning a job's pictures.
constexpr double kCudaStartSeconds = 0.3;
constexpr double kJobStartSeconds = 0.15;

// In pixels a second.
struct Rates {
  double cpuPerThread;
  double cpuLimit;  // of all threads together, set by the memory and by reading or writing the frames
  double gpu;
};
constexpr Rates kEncoding{0.35e9, 2.4e9, 2.2e9};
constexpr Rates kChecking{1.6e9, 13e9, 30e9};
constexpr Rates kExporting{0.9e9, 1.0e9, 0.9e9};

}  // namespace

bool gpuFinishesFirst(const Work& work) {
  if (!work.pixels) return false;
  const Rates& rates = work.direction == Direction::kEncode ? kEncoding
                       : work.delivery == Delivery::kHost   ? kExporting
                                                            : kChecking;
  const double cpuRate = std::min(rates.cpuPerThread * work.threads, rates.cpuLimit);
  const double start = kCudaStartSeconds / static_cast<double>(work.jobs) + kJobStartSeconds;
  return start + *work.pixels / rates.gpu < *work.pixels / cpuRate;
}

}  // namespace rdv
