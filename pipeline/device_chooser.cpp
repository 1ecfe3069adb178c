#include "pipeline/device_chooser.h"

#include <cmath>
#include <cstdlib>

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
constexpr Cost kEncodedPixel{2.7, 0.06};
constexpr Cost kDecodedPixel{0.11, 0.017};
constexpr Cost kDownloadedPixel{0.09, 0.1};  // A GPU's pictures must cross the bus to reach the host.
constexpr Cost kByte{42, 1.5};

// `screen` takes about this many bytes for each pixel that filmShare counts.
constexpr double kFilmBytesPerPixel = 0.45;

// Returns the share of the first plane that looks like film. It samples runs of words, and counts those in which many
// bytes have changed and are a small step from those of the word to their left. The steps in text are large.
double filmShare(const PictureFormat& format, const PictureView& earlier, const PictureView& later) {
  constexpr int kMaxSmallStep = 8;
  constexpr int kRowStep = 16;
  constexpr int kRunWords = 64;
  const int wordBytes = format.layout.planes[0].wordBytes;
  int runs = 0;
  int filmRuns = 0;
  for (int y = 0; y < format.planeHeight(0); y += kRowStep) {
    const uint8_t* row = later.row(0, y);
    const uint8_t* before = earlier.row(0, y);
    for (int first = 1; first + kRunWords <= format.planeWidth(0); first += kRunWords, ++runs) {
      int smallSteps = 0;
      for (int at = first * wordBytes; at < (first + kRunWords) * wordBytes; ++at) {
        const int step = std::abs(row[at] - row[at - wordBytes]);
        smallSteps += step != 0 && step <= kMaxSmallStep && row[at] != before[at] ? 1 : 0;
      }
      if (smallSteps * 16 > kRunWords * wordBytes) ++filmRuns;
    }
  }
  return runs == 0 ? 0 : static_cast<double>(filmRuns) / runs;
}

}  // namespace

Content Content::ofSample(double frames, const PictureFormat& format, const PictureView& earlier,
                          const PictureView& later) {
  const double film = filmShare(format, earlier, later);
  const double pixels = frames * format.width * format.height;
  return {.pixels = pixels * (1 + film) / 2, .screenBytes = pixels * film * kFilmBytesPerPixel};
}

std::optional<Content> Content::guess(std::optional<double> frames, const PictureFormat& format) {
  if (!frames) return std::nullopt;
  return Content{.pixels = *frames / 2 * format.width * format.height};
}

std::optional<Content> Content::ofFile(std::optional<double> frames, const FileSummary& file) {
  const Index& index = file.index;
  if (!frames || index.frames == 0) return std::nullopt;
  Content content;
  double cpuOnlyPixels = 0;
  // The index does not say how many of the bytes are sound.
  bool onlyScreen = index.trackPackets.empty();
  for (const FormatSpan& span : index.spans) {
    const double pixels = static_cast<double>(span.frames) * span.video.format.width * span.video.format.height;
    content.pixels += pixels;
    if (runsOnlyOnCpu(span.codec)) cpuOnlyPixels += pixels;
    onlyScreen = onlyScreen && span.codec == CodecId::kScreen;
  }
  if (cpuOnlyPixels > 0) content.cpuOnlyShare = cpuOnlyPixels / content.pixels;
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
  const double pixels =
      work.content->pixels * (work.direction == Direction::kEncode ? 1 : 1 - work.content->cpuOnlyShare);
  const auto seconds = [&](double Cost::*device) {
    return (pixels * pixel.*device + work.content->screenBytes * kByte.*device) / 1e9;
  };
  const double onCpu = seconds(&Cost::core) / std::pow(work.threads, kThreadExponent);
  return kGpuStartSeconds / static_cast<double>(work.jobs) + seconds(&Cost::gpu) < onCpu;
}

void DeviceChooser::choose(CodecId codec, Direction direction, Delivery delivery,
                           const std::function<void(CudaIndex)>& make) {
  const DeviceRequest request = options_.device;
  const Workload work{direction, delivery, content_, threadCount(), request.jobs};
  const bool triesGpu = options_.requiresGpu() ||
                        (request.kind == DeviceRequest::Kind::kAuto && !runsOnlyOnCpu(codec) && gpuFinishesFirst(work));
  const bool onGpu = triesGpu && tryOnGpu(options_.requiresGpu(), options_.onGpuFallback, [&] { make(request.index); });
  if (!onGpu) make(std::nullopt);
  device_ = onGpu ? CudaIndex(request.index) : std::nullopt;
  hasChosen_ = true;
}

EncoderFactory DeviceChooser::encoders() {
  return [this](CodecId codec, EncoderSettings settings) {
    settings.scalar = options_.scalar;
    std::unique_ptr<Encoder> encoder;
    choose(codec, Direction::kEncode, Delivery::kHost,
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
    choose(codec, Direction::kDecode, settings.delivery,
           [&](CudaIndex device) { decoder = makeDecoder(codec, device, settings); });
    return decoder;
  };
}

}  // namespace rdv
