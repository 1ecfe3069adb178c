#include "pipeline/device_chooser.h"

#include <cmath>

#include "core/runtime/parallel.h"

namespace rdv {
namespace {

// All figures were measured with whole commands and the default codec, on an H200 and 16 Xeon threads.
constexpr double kGpuStartSeconds = 0.45;
constexpr double kThreadExponent = 0.8;  // N threads are as fast as N to this power cores.

// Holds the nanoseconds that one unit of Content takes.
struct Cost {
  double core;
  double gpu;
};
constexpr Cost kEncodedPixel{1.75, 0.06};
constexpr Cost kDecodedPixel{0.09, 0.017};
constexpr Cost kDownloadedPixel{0.09, 0.1};  // A GPU's pictures must cross the bus to reach the host.
constexpr Cost kByte{45, 1.5};

}  // namespace

std::optional<Content> Content::guess(std::optional<double> frames, const PictureFormat& format) {
  if (!frames) return std::nullopt;
  return Content{.pixels = *frames / 2 * format.width * format.height};
}

std::optional<Content> Content::ofFile(std::optional<double> frames, const FileSummary& file) {
  const Index& index = file.index;
  if (!frames || index.frames == 0) return std::nullopt;
  Content content;
  // The index does not say how many of the bytes are sound.
  bool onlyScreen = index.trackPackets.empty();
  for (const FormatSpan& span : index.spans) {
    content.pixels += static_cast<double>(span.frames) * span.video.format.width * span.video.format.height;
    onlyScreen = onlyScreen && span.codec == CodecId::kScreen;
  }
  const auto total = static_cast<double>(index.frames);
  content.pixels *= (1 - static_cast<double>(index.repeats) / total) * *frames / total;
  if (onlyScreen) content.screenBytes = static_cast<double>(file.bytes) * *frames / total;
  return content;
}

bool gpuFinishesFirst(const Workload& work) {
  if (!work.content) return false;
  const Cost& pixel = work.direction == Direction::kEncode ? kEncodedPixel
                      : work.delivery == Delivery::kHost   ? kDownloadedPixel
                                                           : kDecodedPixel;
  const auto seconds = [&](double Cost::*device) {
    return (work.content->pixels * pixel.*device + work.content->screenBytes * kByte.*device) / 1e9;
  };
  const double onCpu = seconds(&Cost::core) / std::pow(work.threads, kThreadExponent);
  return kGpuStartSeconds / static_cast<double>(work.jobs) + seconds(&Cost::gpu) < onCpu;
}

void DeviceChooser::choose(Direction direction, Delivery delivery, const std::function<void(CudaIndex)>& make) {
  const DeviceRequest request = options_.device;
  const Workload work{direction, delivery, content_, threadCount(), request.jobs};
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
    choose(Direction::kEncode, Delivery::kHost,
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
    choose(Direction::kDecode, settings.delivery,
           [&](CudaIndex device) { decoder = makeDecoder(codec, device, settings); });
    return decoder;
  };
}

}  // namespace rdv
