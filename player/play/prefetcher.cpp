#include "player/play/prefetcher.h"

#include <algorithm>

#include "core/error_handling.h"
#include "stream/observer.h"

namespace rdv::player {
namespace {

constexpr size_t kHostCacheBytes = size_t{384} << 20;
constexpr size_t kDeviceCacheBytes = size_t{768} << 20;
// These bound the number of pictures that a plan counts on fitting into the cache.
constexpr size_t kMinCapacity = 4;
constexpr size_t kMaxCapacity = 64;
constexpr int kMaxAhead = 16;  // pictures decoded ahead of the focus
// Stepping back has to decode from the key frame, so it caches up to this many pictures on the way.
constexpr int kMaxCachedGoingBack = 512;

// The focus is checked only between batches, so these keep a batch short. They limit the bytes of its packets, and
// those of its pictures on the GPU.
constexpr size_t kBatchBytes = size_t{1} << 20;
constexpr size_t kGpuPictureBytes = size_t{256} << 20;

}  // namespace

Prefetcher::Prefetcher(ByteSource& source, FrameTable& frameTable, PictureCache& cache, const RuntimeOptions& options)
    : decoder_(source, Tolerance::kFollow),
      frameTable_(frameTable),
      cache_(cache),
      options_(options),
      pictureBytes_(decoder_.demuxer().reader().video().format.bytes()) {}

void Prefetcher::useDevice(CudaIndex device) {
  device_ = device;
  const auto make = [this](CodecId codec, DecoderSettings settings) {
    settings.scalar = options_.scalar;
    settings.maxFrames = std::clamp<size_t>(kGpuPictureBytes / settings.format.bytes(), 2, size_t{2} * kMaxAhead);
    return makeDecoder(codec, device_, settings);
  };
  decoder_.setOptions({.delivery = device ? Delivery::kDevice : Delivery::kHost,
                       .maxMemory = options_.maxMemory,
                       .makeDecoder = make,
                       .batchBytes = kBatchBytes});
}

void Prefetcher::start(CudaIndex device, WakeCallback wake) {
  useDevice(options_.scalar ? std::nullopt : device);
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
  return std::min(device_ ? kDeviceCacheBytes : kHostCacheBytes, options_.maxMemory / 2);
}

std::optional<Prefetcher::Plan> Prefetcher::planFor(Focus focus) const {
  // The wanted pictures must fit even if no two of them share a tile.
  const auto capacity = static_cast<int>(std::clamp(budget() / pictureBytes_, kMinCapacity, kMaxCapacity));
  const bool eitherWay = focus.next == Focus::Next::kEitherWay;
  const int ahead = focus.next == Focus::Next::kNone ? 0 : std::min(capacity / 2, eitherWay ? 2 : kMaxAhead);
  std::vector<int64_t> wanted = frameTable_.picturesFrom(focus.picture, ahead);
  wanted.insert(wanted.begin(), focus.picture);
  Plan plan{.firstWanted = focus.picture, .lastWanted = wanted.back()};
  for (const int64_t picture : frameTable_.picturesFrom(focus.picture, eitherWay ? -capacity / 2 : 0)) {
    wanted.push_back(plan.firstWanted = picture);
  }
  const auto missing = std::ranges::find_if(wanted, [&](int64_t picture) { return !cache_.find(picture); });
  if (missing == wanted.end()) return std::nullopt;
  plan.missing = *missing;
  const bool back = plan.missing < focus.picture;
  const std::vector<int64_t> before = frameTable_.picturesFrom(plan.missing, back ? -kMaxCachedGoingBack : -capacity);
  plan.keepFrom = before.empty() ? plan.missing : before.back();
  plan.decodeTo = back ? plan.missing : plan.lastWanted;
  return plan;
}

// Runs one round. Returns false if there is nothing to do.
bool Prefetcher::advance() {
  const std::optional<Focus> focus = cache_.focus();
  const std::optional<Plan> plan = focus ? planFor(*focus) : std::nullopt;
  const std::optional<KeyPoint> key = plan ? frameTable_.keyForPicture(plan->missing) : std::nullopt;
  if (!key) return false;
  try {
    const bool noFallback = !device_ || options_.requiresGpu();
    if (!tryOnGpu(noFallback, options_.onGpuFallback, [&] { decodeTowards(*plan, *key); })) useDevice({});
  } catch (const Error& error) {
    if (!isBadData(error)) throw;
    frameTable_.markUndecodable(error.frame().value_or(plan->missing), error.cause());
    // A failure before the key frame means that the file has changed since it was indexed. The wanted picture is then
    // given up too, or it would be tried for ever.
    if (error.frame() < key->frame) frameTable_.markUndecodable(plan->missing, error.cause());
    wake_();
  }
  return true;
}

// Decodes only one batch, since the focus may have moved by its end.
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
  Observer cacheObserver(nullptr, [&](const Frame& frame) { addToCache(frame, plan); });
  decoder_.seek(key, plan.missing);
  if (!decoder_.decodeBatch(plan.decodeTo, wanted, cacheObserver) && !reached) throw changedFile();
}

void Prefetcher::addToCache(const Frame& frame, const Plan& plan) {
  if (cache_.find(frame.number)) return;
  const BatchDecoder& decoder = decoder_.batchDecoder();
  const Nanoseconds start = toNanoseconds(frame.time.pts, frame.video->timeBase) - frameTable_.origin();
  CachedPicture header{.number = frame.number, .video = frame.video, .codec = decoder.codec(), .device = device_};
  if (int64_t timeZero = 0;
      frame.wallClock && !__builtin_sub_overflow(*frame.wallClock, start / kNanosecondsPerMicrosecond, &timeZero)) {
    header.wallClock = timeZero;
  }
  cache_.put(copier_.make(std::move(header), frame.picture, decoder.tileDigests()));
  while (copier_.bytes() > budget() && cache_.evictOneOutside(plan.firstWanted, plan.lastWanted)) {
  }
  wake_();
}

}  // namespace rdv::player
