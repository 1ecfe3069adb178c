#include "pipeline/device_chooser.h"

#include <algorithm>

#include "core/runtime/parallel.h"

namespace rdv {
namespace {

// All figures were measured with whole commands and the default codec, on an H100 and 16 Xeon threads.
//
// A run pays once for starting the driver and loading the kernels, and each job pays for pinning its pictures.
constexpr double kCudaStartSeconds = 0.3;
constexpr double kJobStartSeconds = 0.15;

// Holds throughputs in pixels a second.
struct Throughput {
  double cpuPerThread;
  double cpuLimit;  // for all threads together, limited by memory bandwidth and by reading or writing the frames
  double gpu;
};
constexpr Throughput kEncoding{0.35e9, 2.4e9, 2.2e9};
constexpr Throughput kChecking{1.6e9, 13e9, 30e9};
constexpr Throughput kExporting{0.9e9, 1.0e9, 0.9e9};

}  // namespace

bool gpuFinishesFirst(const Workload& work) {
  if (!work.pixels) return false;
  const Throughput& rates = work.direction == Direction::kEncode ? kEncoding
                            : work.delivery == Delivery::kHost   ? kExporting
                                                                 : kChecking;
  const double cpuRate = std::min(rates.cpuPerThread * work.threads, rates.cpuLimit);
  const double start = kCudaStartSeconds / static_cast<double>(work.jobs) + kJobStartSeconds;
  return start + *work.pixels / rates.gpu < *work.pixels / cpuRate;
}

void DeviceChooser::choose(Direction direction, Delivery delivery, const PictureFormat& format,
                           const std::function<void(CudaIndex)>& make) {
  const DeviceRequest request = options_.device;
  Workload work{.direction = direction, .delivery = delivery, .threads = threadCount(), .jobs = request.jobs};
  if (frames_) work.pixels = *frames_ * format.width * format.height;
  const bool triesGpu =
      options_.requiresGpu() || (request.kind == DeviceRequest::Kind::kAuto && gpuFinishesFirst(work));
  const bool onGpu = triesGpu && tryOnGpu(options_.requiresGpu(), options_.onGpuFallback, [&] { make(request.index); });
  if (!onGpu) make(std::nullopt);
  device_ = onGpu ? CudaIndex(request.index) : std::nullopt;
  hasChosen_ = true;
}

EncoderFactory DeviceChooser::encoders() {
  return [this](CodecId codec, EncoderSettings settings) {
    settings.scalar = options_.scalar;
    std::unique_ptr<Encoder> encoder;
    choose(Direction::kEncode, Delivery::kHost, settings.format,
           [&](CudaIndex device) { encoder = makeEncoder(codec, device, settings); });
    // After a start on the CPU the job's pictures are not in pinned memory, so a later format stays on the CPU too.
    if (!device_) options_.device.kind = DeviceRequest::Kind::kCpu;
    return encoder;
  };
}

DecoderFactory DeviceChooser::decoders() {
  return [this](CodecId codec, DecoderSettings settings) {
    settings.scalar = options_.scalar;
    std::unique_ptr<Decoder> decoder;
    choose(Direction::kDecode, settings.delivery, settings.format,
           [&](CudaIndex device) { decoder = makeDecoder(codec, device, settings); });
    return decoder;
  };
}

}  // namespace rdv
