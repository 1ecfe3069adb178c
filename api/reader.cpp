#include "api/reader.h"

#include <algorithm>
#include <cmath>

#include "api/arguments.h"
#include "gpu/codecs.h"
#include "gpu/runtime/device.h"
#include "platform/parse_values.h"
#include "stream/observer.h"
#include "stream/rgb_converter.h"

namespace rdv::api {
namespace {

// A GPU decoder works on this many frames at once, so that one frame comes soon and takes little memory.
constexpr size_t kFramesOnGpu = 8;

// Returns the layout to which the frame is to be converted, or nothing if it must come exactly as it is stored.
std::optional<RgbLayout> requestedRgbLayout(const rdv_frame& frame) {
  return (frame.flags & RDV_CONVERT) != 0 ? findRgbLayout(frame.pix_fmt) : std::nullopt;
}

}  // namespace

RuntimeOptions Reader::parseOptions(const char* options) {
  RuntimeOptions parsed;
  api::parseOptions(options, parsed,
                    {{"max-memory", [&](const std::string& value) { parsed.maxMemory = parseSize(value); }}});
  return parsed;
}

Reader::Reader(std::unique_ptr<ByteSource> source, RuntimeOptions options)
    : options_(std::move(options)),
      pool_(options_.threads),
      source_(std::move(source)),
      decoder_(*source_, Tolerance::kSalvage),
      summary_(decoder_.demuxer().summary()),
      tracks_(*source_, decoder_.demuxer().reader().metadata()) {
  if (summary_.index.keys.empty()) throw Error(summary_.damage.value_or(Error(ErrorKind::kDamaged, "has no frame")));
}

// Freeing a decoder's memory must not start CUDA on another device.
Reader::~Reader() {
  if (placement_ && placement_->first) gpu::selectDevice(*placement_->first);
}

rdv_info Reader::info() const {
  rdv_info info{.struct_size = sizeof(rdv_info),
                .frames = summary_.index.frames,
                .seconds = summary_.index.duration(),
                .finished = summary_.damage ? 0 : 1};
  tracks_.describe(info);
  return info;
}

const VideoDescription& Reader::describeFrame(int64_t number) const {
  return summary_.index.spanForFrame(number).video;
}

int64_t Reader::frameAt(double seconds) {
  constexpr double kMaxSeconds = 4e9;  // More would overflow as nanoseconds.
  require(std::abs(seconds) < kMaxSeconds, "the time is out of range");
  if (!locator_) locator_.emplace(*source_, summary_.index, options_.maxMemory);
  return locator_->frameAt(std::llround(seconds * kNanosecondTimeBase.den));
}

void Reader::seekPackets(int64_t frame) {
  summary_.index.requireFrame(frame);
  tracks_.seek(frame == 0 ? KeyPoint() : summary_.index.keyForFrame(frame));
}

CudaIndex Reader::checkRequests(std::span<const Request> requests) {
  CudaIndex frameDevice;
  for (const Request& request : requests) {
    const auto& [number, frame] = request;
    const PictureFormat& stored = describeFrame(number).format;
    require(frame->width == stored.width && frame->height == stored.height, "the size is not that of the frame");
    planes_.viewOf(*frame);
    const CudaIndex earlier = std::exchange(frameDevice, deviceOf(*frame));
    require(&request == requests.data() || earlier == frameDevice,
            "the frames do not all lie in the same kind of memory");
  }
  return frameDevice;
}

void Reader::placeDecoder(DecoderPlacement placement) {
  if (placement_ == placement) return;
  const auto make = [device = placement.first](CodecId codec, DecoderSettings settings) {
    settings.maxFrames = kFramesOnGpu;
    return makeDecoder(codec, device, settings);
  };
  decoder_.setOptions(
      {.delivery = placement.second, .maxMemory = options_.maxMemory, .makeDecoder = make, .runtime = pool_.runtime()});
  placement_ = placement;
}

void Reader::read(std::vector<Request> requests) {
  if (requests.empty()) return;
  const CudaIndex frameDevice = checkRequests(requests);
  const DeviceRequest request = options_.device;
  const CudaIndex device = request.kind == DeviceRequest::Kind::kAuto   ? frameDevice
                           : request.kind == DeviceRequest::Kind::kCuda ? CudaIndex(request.index)
                                                                        : std::nullopt;
  if (device || frameDevice) gpu::useDevice(device ? *device : *frameDevice);
  // Frames stay on the device unless one of them must be repacked or converted, which the CPU does.
  const bool stayOnDevice = device && frameDevice && std::ranges::all_of(requests, [&](const Request& one) {
                              return planes_.formatOf(*one.second).hasSamePlanesAs(describeFrame(one.first).format) &&
                                     !requestedRgbLayout(*one.second);
                            });
  placeDecoder({device, stayOnDevice ? Delivery::kDevice : Delivery::kHost});

  std::ranges::sort(requests);
  std::vector<int64_t> numbers;
  for (const auto& [number, frame] : requests) {
    if (numbers.empty() || numbers.back() != number) numbers.push_back(number);
  }
  auto next = requests.begin();
  Observer filler(nullptr, [&](const Frame& decoded) {
    for (; next != requests.end() && next->first == decoded.number; ++next) fill(*next->second, decoded);
  });
  decoder_.decodeFrames(numbers, filler);
}

void Reader::fill(rdv_frame& frame, const Frame& decoded) {
  const MutablePictureView planes = planes_.viewOf(frame);
  PlaneFormat& format = planes_.formatOf(frame);
  const PictureFormat& stored = decoded.video->format;
  const bool onDevice = (frame.flags & RDV_ON_DEVICE) != 0;
  if (onDevice && format.hasSamePlanesAs(stored) && !requestedRgbLayout(frame)) {
    planes_.copy(decoded.picture, planes);
  } else {
    const MutablePictureView host = onDevice ? planes_.staging() : planes;
    const RuntimeScope scope(pool_.runtime());
    // Where both give the same bytes, the converter is quicker than unpacking.
    const std::optional<RgbLayout> layout = findRgbLayout(frame.pix_fmt);
    if (layout && (requestedRgbLayout(frame) || onlyReordersSamples(stored.layout, *layout))) {
      if (!rgbConverter_ || !rgbConverter_->isFor(*decoded.video, *layout))
        rgbConverter_.emplace(*decoded.video, *layout);
      rgbConverter_->convert(decoded.picture, decoder_.batchDecoder().tileDigests(), host.data[0], host.stride[0]);
    } else {
      format.unpack(stored, decoded.picture, host);
    }
    if (onDevice) planes_.copy(host, planes);
  }
  frame.time = decoded.time.pts;
  frame.duration = decoded.time.duration;
  const bool key = summary_.index.keyForFrame(decoded.number).frame == decoded.number;
  frame.flags = (frame.flags & (RDV_ON_DEVICE | RDV_CONVERT)) | RDV_TIMED | (key ? RDV_KEY : 0);
}

}  // namespace rdv::api
