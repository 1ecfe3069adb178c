#include "api/reader.h"

#include <algorithm>
#include <cmath>

#include "api/arguments.h"
#include "gpu/runtime/device.h"
#include "platform/parse_values.h"
#include "stream/gather_frames.h"
#include "stream/observer.h"

namespace rdv::api {
namespace {

// A GPU decoder works on few frames at once, so that one frame comes soon and takes little memory. Once a call has
// asked for more frames of one group than that, it works on many.
constexpr size_t kFewFramesOnGpu = 8;
constexpr size_t kManyFramesOnGpu = 128;

// A reader that skips no more frames than this counts as reading in order.
constexpr int64_t kMaxStepInOrder = 32;

}  // namespace

RuntimeOptions Reader::parseOptions(const char* options) {
  RuntimeOptions parsed;
  api::parseOptions(options, parsed,
                    {{"max-memory", [&](const std::string& value) { parsed.maxMemory = parseSize(value); }}});
  return parsed;
}

Reader::Reader(std::string name, std::unique_ptr<ByteSource> source, RuntimeOptions options)
    : name_(std::move(name)),
      options_(std::move(options)),
      pool_(options_.threads),
      source_(std::move(source)),
      decoder_(*source_, Tolerance::kSalvage),
      summary_(decoder_.demuxer().summary()),
      tracks_(*source_, decoder_.demuxer().reader().metadata()) {
  if (summary_.index.keys.empty()) throw Error(summary_.damage.value_or(Error(ErrorKind::kDamaged, "has no frame")));
}

// Freeing a decoder's memory must not start CUDA on another device.
Reader::~Reader() {
  spares_.reset();
  if (placement_ && placement_->device) gpu::selectDevice(*placement_->device);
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

DecoderPlacement Reader::placementFor(SortedRequests requests, CudaIndex frameDevice) {
  const DeviceRequest request = options_.device;
  const CudaIndex device = request.kind == DeviceRequest::Kind::kAuto   ? frameDevice
                           : request.kind == DeviceRequest::Kind::kCuda ? CudaIndex(request.index)
                                                                        : std::nullopt;
  if (device || frameDevice) gpu::useDevice(device ? *device : *frameDevice);
  // A kernel cannot write to another device, so frames there are converted on the host.
  const bool staysOnDevice =
      device && device == frameDevice && std::ranges::all_of(requests, [&](const FrameRequest& one) {
        return filler_.canFillOnDevice(*one.frame, describeFrame(one.number));
      });
  return {device, staysOnDevice ? Delivery::kDevice : Delivery::kHost, options_.maxMemory};
}

bool Reader::goesOnAt(int64_t number) const {
  return lastRead_ && number >= *lastRead_ && number - *lastRead_ <= kMaxStepInOrder &&
         keyFor(number) == keyFor(*lastRead_);
}

void Reader::read(SortedRequests requests, DecoderPlacement placement) {
  if (placement.device) {
    gpu::selectDevice(*placement.device);
    const bool many = requests.size() > kFewFramesOnGpu || (placement_ && placement_->framesOnGpu == kManyFramesOnGpu);
    placement.framesOnGpu = many ? kManyFramesOnGpu : kFewFramesOnGpu;
  }
  if (placement_ != placement) decoder_.setOptions(placement.options(pool_.runtime()));
  placement_ = placement;
  const std::vector<int64_t> numbers = numbersOf(requests);
  Observer consumer(nullptr,
                    [&](const Frame& decoded) { serveRequests(requests, decoded, filler_, decoder_.batchDecoder()); });
  decoder_.decodeFrames(numbers, consumer);
}

std::optional<PacketBatch> Reader::gather(SortedRequests requests, size_t maxBytes) {
  if (!gatherer_) gatherer_.emplace(*source_, Tolerance::kSalvage);
  return gatherFrames(*gatherer_, keyFor(requests.front().number), numbersOf(requests), maxBytes);
}

}  // namespace rdv::api
