#include "embed/frame_reader.h"

#include <algorithm>
#include <cmath>

#include "embed/require.h"
#include "gpu/codecs.h"
#include "gpu/runtime/device.h"
#include "stream/gather_frames.h"
#include "stream/observer.h"

namespace rdv::embed {
namespace {

// A GPU decoder works on few frames at once, so that one frame comes soon and takes little memory. Once a call has
// asked for more frames of one group than that, it works on many.
constexpr size_t kFewFramesOnGpu = 8;
constexpr size_t kManyFramesOnGpu = 128;

// A reader that skips no more frames than this counts as reading in order.
constexpr int64_t kMaxStepInOrder = 32;

}  // namespace

FrameReader::FrameReader(Source source, RuntimeOptions options)
    : source_(std::move(source)),
      options_(std::move(options)),
      pool_(options_.threads),
      decoder_(*source_.bytes, Tolerance::kSalvage),
      summary_(decoder_.demuxer().summary()) {
  if (summary_.index.keys.empty()) throw Error(summary_.damage.value_or(Error(ErrorKind::kDamaged, "has no frame")));
}

// Freeing a decoder's memory must not start CUDA on another device.
FrameReader::~FrameReader() {
  spares_.reset();
  if (placement_ && placement_->device) gpu::selectDevice(*placement_->device);
}

const VideoDescription& FrameReader::describeFrame(int64_t number) const {
  return summary_.index.spanForFrame(number).video;
}

int64_t FrameReader::frameAt(double seconds) {
  constexpr double kMaxSeconds = 4e9;  // More would overflow as nanoseconds.
  require(std::abs(seconds) < kMaxSeconds, "the time is out of range");
  if (!locator_) locator_.emplace(*source_.bytes, summary_.index, options_.maxMemory);
  return locator_->frameAt(std::llround(seconds * kNanosecondTimeBase.den));
}

std::vector<int64_t> FrameReader::changedFrames() const {
  std::vector<int64_t> numbers;
  Demuxer demuxer(*source_.bytes, Tolerance::kSalvage);
  std::optional<Frame> before;
  int64_t due = 0;
  for (; due < summary_.index.frames; due = before->number + 1) {
    const std::optional<CodedFrame> coded = demuxer.skipTo(due);
    if (!coded) break;
    const Frame& frame = coded->frame;
    if (frame.number > due) numbers.push_back(due);
    if (!before || frame.digest != before->digest || frame.video != before->video) numbers.push_back(frame.number);
    before = frame;
  }
  if (due < summary_.index.frames) numbers.push_back(due);
  return numbers;
}

DecoderPlacement FrameReader::placementFor(SortedRequests requests, CudaIndex frameDevice) {
  const DeviceRequest request = options_.device;
  const CodecId codec = codecOf(requests.front().number);
  requireCodecRunsOn(request, codec);
  const CudaIndex device = runsOnlyOnCpu(codec)                         ? std::nullopt
                           : request.kind == DeviceRequest::Kind::kAuto ? frameDevice
                           : request.kind == DeviceRequest::Kind::kCuda ? CudaIndex(request.index)
                                                                        : std::nullopt;
  if (device || frameDevice) gpu::useDevice(device ? *device : *frameDevice);
  // A kernel cannot write to another device, so frames there are converted on the host.
  const bool staysOnDevice =
      device && device == frameDevice && std::ranges::all_of(requests, [&](const FrameRequest& one) {
        return canFillOnDevice(*one.destination, describeFrame(one.number));
      });
  return {device, staysOnDevice ? Delivery::kDevice : Delivery::kHost, options_.maxMemory};
}

bool FrameReader::goesOnAt(int64_t number) const {
  return lastRead_ && number >= *lastRead_ && number - *lastRead_ <= kMaxStepInOrder &&
         keyFor(number) == keyFor(*lastRead_);
}

void FrameReader::read(SortedRequests requests, DecoderPlacement placement) {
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

std::optional<PacketBatch> FrameReader::gather(SortedRequests requests, size_t maxBytes) {
  if (!gatherer_) gatherer_.emplace(*source_.bytes, Tolerance::kSalvage);
  return gatherFrames(*gatherer_, keyFor(requests.front().number), numbersOf(requests), maxBytes);
}

}  // namespace rdv::embed
