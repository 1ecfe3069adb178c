#include "api/reader.h"

#include "gpu/runtime/device.h"
#include "pipeline/values.h"

namespace rdv::api {
namespace {

RuntimeOptions resourcesOf(const char* options) {
  RuntimeOptions resources;
  parseOptions(options, resources,
               {{"max-memory", [&](const std::string& value) { resources.maxMemory = parseSize(value); }}});
  return resources;
}

}  // namespace

Reader::Reader(const std::string& path, const char* options)
    : resources_(resourcesOf(options)), arena_(resources_.threads), file_(path, resources_.maxMemory) {}

Reader::~Reader() {
  if (device_) gpu::selectDevice(*device_);
}

void Reader::read(int64_t number, rdv_frame& frame) {
  const PictureFormat& stored = file_.formatSpanOf(number).video.format;
  require(frame.width == stored.width && frame.height == stored.height, "the size is not that of the frame");
  const MutablePictureView to = planes_.viewOf(frame);
  PlaneFormat& format = planes_.formatOf(frame);
  const CudaIndex holder = holderOf(frame);
  const DeviceRequest request = resources_.device;
  const CudaIndex device = request.kind == DeviceRequest::Kind::kAuto   ? holder
                           : request.kind == DeviceRequest::Kind::kCuda ? CudaIndex(request.index)
                                                                        : std::nullopt;
  if (device || holder) gpu::useDevice(device ? *device : *holder);
  if (device) device_ = device;
  const bool direct = holder && format.liesAs(stored);
  const auto take = [&](const Frame& decoded) {
    if (direct) {
      planes_.copy(decoded.picture, to);
    } else if (holder) {
      const MutablePictureView staging = planes_.staging();
      format.unpack(stored, decoded.picture, staging);
      planes_.copy(staging, to);
    } else {
      format.unpack(stored, decoded.picture, to);
    }
    frame.time = decoded.time.pts;
    frame.duration = decoded.time.duration;
    const bool key = file_.survey().index.keyForFrame(number).frame == number;
    frame.flags = (frame.flags & RDV_ON_DEVICE) | RDV_TIMED | (key ? RDV_KEY : 0);
  };
  arena_.run([&] { file_.read(number, device, direct && device ? Delivery::kDevice : Delivery::kHost, take); });
}

}  // namespace rdv::api
