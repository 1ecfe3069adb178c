#include "pipeline/devices.h"

#include <tbb/global_control.h>

#include "core/error.h"
#include "core/parallel.h"
#include "pipeline/device_choice.h"

namespace rdv {
namespace {

using Control = tbb::global_control;

template <class Coder, class Make>
Placed<Coder> place(DeviceRequest request, bool gpuIsFaster, const Make& make) {
  if (request.kind == DeviceRequest::Kind::kCuda) return {make(request.index), request.index};
  if (request.kind == DeviceRequest::Kind::kAuto && gpuIsFaster) {
    try {
      return {make(request.index), request.index};
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kFailed) throw;
    }
  }
  return {make(std::nullopt), std::nullopt};
}

Work workOf(Direction direction, DeviceRequest request, Delivery delivery, const PictureFormat& format,
            std::optional<double> frames) {
  Work work{.direction = direction, .delivery = delivery, .threads = threadCount(), .jobs = request.jobs};
  if (frames) work.pixels = *frames * format.width * format.height;
  return work;
}

}  // namespace

std::string deviceName(CudaIndex device) { return device ? "cuda:" + std::to_string(*device) : "cpu"; }

Placed<Encoder> placeEncoder(const CodecEntry& codec, DeviceRequest request, const EncoderSettings& settings,
                             std::optional<double> frames) {
  const Work work = workOf(Direction::kEncode, request, Delivery::kHost, settings.format, frames);
  return place<Encoder>(request, codec.gpuEncoder != nullptr && gpuFinishesFirst(work),
                        [&](CudaIndex device) { return makeEncoder(codec, device, settings); });
}

Placed<Decoder> placeDecoder(const CodecEntry& codec, DeviceRequest request, const DecoderSettings& settings,
                             std::optional<double> frames) {
  const Work work = workOf(Direction::kDecode, request, settings.delivery, settings.format, frames);
  return place<Decoder>(request, codec.gpuDecoder != nullptr && gpuFinishesFirst(work),
                        [&](CudaIndex device) { return makeDecoder(codec, device, settings); });
}

ThreadLimit::ThreadLimit(int threads) {
  if (threads > 0) control_ = std::make_shared<Control>(Control::max_allowed_parallelism, threads);
}

}  // namespace rdv
