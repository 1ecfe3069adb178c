#include "player/play/prefetcher.h"

#include <algorithm>

#include "core/error_handling.h"
#include "stream/observer.h"

namespace rdv::player {
namespace {

constexpr size_t kHostShelfBytes = size_t{384} << 20;
constexpr size_t kDeviceShelfBytes = size_t{768} << 20;
constexpr size_t kMinShots = 4;
constexpr size_t kMaxShots = 64;
constexpr int kMaxAhead = 16;
// Stepping back has to decode from the key frame, so it keeps all that may fit.
constexpr int kKeptGoingBack = 512;

// The focus is looked at again after each batch.
constexpr size_t kBatchBytes = size_t{1} << 20;
constexpr size_t kGpuPictureBytes = size_t{256} << 20;

}  // namespace

Prefetcher::Prefetcher(ByteSource& source, FrameTable& frameTable, PictureCache& cache, const RuntimeOptions& resources)
    : decoder_(source, Tolerance::kFollow),
      frameTable_(frameTable),
      cache_(cache),
      resources_(resources),
      pictureBytes_(decoder_.demuxer().reader().video().format.bytes()) {}

void Prefetcher::useDevice(CudaIndex device) {
  device_ = device;
  const auto make = [this](CodecId codec, DecoderSettings settings) {
    settings.scalar = resources_.scalar;
    settings.maxFrames = std::clamp<size_t>(kGpuPictureBytes / settings.format.bytes(), 2, size_t{2} * kMaxAhead);
    return makeDecoder(codec, device_, settings);
  };
  decoder_.setOptions({.delivery = device ? Delivery::kDevice : Delivery::kHost,
                       .maxMemory = resources_.maxMemory,
                       .makeDecoder = make,
                       .batchBytes = kBatchBytes});
}

void Prefetcher::start(CudaIndex device, Wake wake) {
  useDevice(resources_.scalar ? std::nullopt : device);
  wake_ = wake;
  worker_.start(
      [this](const std::stop_token& stop) {
        while (cache_.awaitFocus(stop)) {
          while (!stop.stop_requested() && advance()) {
          }
        }
      },
      std::move(wake));
}

size_t Prefetcher::budget() const {
  return std::min(device_ ? kDeviceShelfBytes : kHostShelfBytes, resources_.maxMemory / 2);
}

std::optional<Prefetcher::Plan> Prefetcher::planFor(Focus focus) const {
  // What is wanted must fit even if no two pictures share a tile.
  const auto shots = static_cast<int>(std::clamp(budget() / pictureBytes_, kMinShots, kMaxShots));
  const bool eitherWay = focus.next == Focus::Next::kEitherWay;
  const int ahead = focus.next == Focus::Next::kNone ? 0 : std::min(shots / 2, eitherWay ? 2 : kMaxAhead);
  std::vector<int64_t> wanted = frameTable_.picturesFrom(focus.picture, ahead);
  wanted.insert(wanted.begin(), focus.picture);
  Plan plan{.firstWanted = focus.picture, .lastWanted = wanted.back()};
  for (const int64_t picture : frameTable_.picturesFrom(focus.picture, eitherWay ? -shots / 2 : 0)) {
    wanted.push_back(plan.firstWanted = picture);
  }
  const auto missing = std::ranges::find_if(wanted, [&](int64_t picture) { return !cache_.find(picture); });
  if (missing == wanted.end()) return std::nullopt;
  plan.missing = *missing;
  const bool back = plan.missing < focus.picture;
  const std::vector<int64_t> before = frameTable_.picturesFrom(plan.missing, back ? -kKeptGoingBack : -shots);
  plan.keepFrom = before.empty() ? plan.missing : before.back();
  plan.decodeTo = back ? plan.missing : plan.lastWanted;
  return plan;
}

// False if there is nothing to do.
bool Prefetcher::advance() {
  const std::optional<Focus> focus = cache_.focus();
  const std::optional<Plan> plan = focus ? planFor(*focus) : std::nullopt;
  const std::optional<KeyPoint> key = plan ? frameTable_.keyOf(plan->missing) : std::nullopt;
  if (!key) return false;
  try {
    const bool gpuIsOptional = device_ && !resources_.requiresGpu();
    if (!tryOnGpu(!gpuIsOptional, resources_.onGpuFallback, [&] { decodeTowards(*plan, *key); })) useDevice({});
  } catch (const Error& error) {
    if (!isBadData(error)) throw;
    frameTable_.lose(error.frame().value_or(plan->missing), error.cause());
    // The file has changed since it was listed, if the failure lies elsewhere.
    if (error.frame() < key->frame) frameTable_.lose(plan->missing, error.cause());
    wake_();
  }
  return true;
}

// It decodes only one batch, since the focus may have moved by then.
void Prefetcher::decodeTowards(const Plan& plan, const KeyPoint& key) {
  const auto changedFile = [&] {
    return Error(ErrorKind::kDamaged, "the file has changed while it played").atFrame(plan.missing);
  };
  bool reached = false;
  const auto wanted = [&](const Frame& frame) {
    pictureBytes_ = frame.video->format.bytes();
    const bool isPicture = frame.kind != FrameKind::kRepeat;
    reached = reached || (frame.number == plan.missing && isPicture);
    if (frame.number >= plan.missing && !reached) throw changedFile();
    return isPicture && frame.number >= plan.keepFrom;
  };
  Observer keeper(nullptr, [&](const Frame& frame) { keep(frame, plan); });
  decoder_.seek(key, plan.missing);
  if (!decoder_.decodeBatch(plan.decodeTo, wanted, keeper) && !reached) throw changedFile();
}

void Prefetcher::keep(const Frame& frame, const Plan& plan) {
  if (cache_.find(frame.number)) return;
  const BatchDecoder& decoder = decoder_.batchDecoder();
  const Nanoseconds start = toNanoseconds(frame.time.pts, frame.video->timeBase) - frameTable_.origin();
  CachedPicture header{.picture = frame.number, .video = frame.video, .codec = decoder.codec(), .device = device_};
  if (int64_t zero = 0;
      frame.wallClock && !__builtin_sub_overflow(*frame.wallClock, start / kNanosecondsPerMicrosecond, &zero)) {
    header.wallClock = zero;
  }
  cache_.put(maker_.make(std::move(header), frame.picture, decoder.tileDigests()));
  while (maker_.bytes() > budget() && cache_.dropOneOutside(plan.firstWanted, plan.lastWanted)) {
  }
  wake_();
}

}  // namespace rdv::player
