#include "player/play/prefetcher.h"

#include <algorithm>

#include "core/error_handling.h"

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
constexpr size_t kBatchPictures = 64;
constexpr size_t kBatchBytes = size_t{1} << 20;
// A GPU reads the symbols of a `screen` batch side by side. Other codecs only lose time by copying and pinning more.
constexpr size_t kGpuScreenBatchBytes = size_t{32} << 20;
constexpr size_t kGpuPictureBytes = size_t{256} << 20;

}  // namespace

Prefetcher::Prefetcher(ByteSource& source, FrameTable& frameTable, PictureCache& cache, const RuntimeOptions& resources)
    : reader_(source, Tolerance::kFollow),
      frameTable_(frameTable),
      cache_(cache),
      resources_(resources),
      video_(std::make_shared<VideoDescription>(reader_.video())),
      codec_(reader_.codec()) {}

void Prefetcher::start(CudaIndex device, Wake wake) {
  device_ = resources_.scalar ? std::nullopt : device;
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
  const auto shots = static_cast<int>(std::clamp(budget() / video_->format.bytes(), kMinShots, kMaxShots));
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
    if (!decoded_ || *decoded_ < key->frame || *decoded_ >= plan->missing) reader_.seek(*key);
    readAndDecode(*plan);
  } catch (const Error& error) {
    decoded_.reset();
    if (isBadData(error)) {
      frameTable_.lose(error.frame().value_or(plan->missing), error.cause());
      // The file has changed since it was listed, if the failure lies elsewhere.
      if (error.frame() < key->frame) frameTable_.lose(plan->missing, error.cause());
      wake_();
    } else if (device_ && resources_.device.kind == DeviceRequest::Kind::kAuto) {
      device_.reset();
      decoder_.reset();
    } else {
      throw;
    }
  }
  return true;
}

std::optional<StoredFrame> Prefetcher::nextPicture() {
  while (std::optional<Record> record = reader_.next()) {
    const auto* frame = std::get_if<StoredFrame>(&*record);
    if (frame != nullptr && frame->packet.kind != FrameKind::kRepeat) return *frame;
  }
  return std::nullopt;
}

void Prefetcher::readAndDecode(const Plan& plan) {
  batch_.clear();
  for (int64_t last = -1;;) {
    const std::optional<StoredFrame> frame = nextPicture();
    if (last < plan.missing && (!frame || frame->number > plan.missing)) {
      throw Error(ErrorKind::kDamaged, "the file has changed while it played").atFrame(plan.missing);
    }
    if (!frame) break;
    if (frame->newDescription && (reader_.video() != *video_ || reader_.codec() != codec_)) {
      decodeBatch(plan);
      decoder_.reset();
      video_ = std::make_shared<VideoDescription>(reader_.video());
      codec_ = reader_.codec();
    }
    const Nanoseconds start = toNanoseconds(frame->time.pts, video_->timeBase) - frameTable_.origin();
    const Frame header{.number = frame->number, .video = video_, .start = start, .wallClock = frame->wallClock};
    last = frame->number;
    const size_t mostBytes = device_ && codec_ == CodecId::kScreen ? kGpuScreenBatchBytes : kBatchBytes;
    if (last >= plan.decodeTo || batch_.entries.size() + 1 == kBatchPictures ||
        batch_.bytes + frame->packet.data.size() >= mostBytes) {
      // The reader holds the last packet until its next call, so a large one is never copied.
      batch_.add(header, {});
      decodeBatch(plan, frame->packet);
      return;
    }
    batch_.add(header, frame->packet);
  }
  decodeBatch(plan);
}

void Prefetcher::decodeBatch(const Plan& plan, const std::optional<Packet>& last) {
  if (batch_.entries.empty()) return;
  if (!decoder_) {
    const PictureFormat& format = video_->format;
    decoder_ =
        makeDecoder(findCodec(codec_), device_,
                    {format, device_ ? Delivery::kDevice : Delivery::kHost, resources_.maxMemory, resources_.scalar,
                     std::clamp<size_t>(kGpuPictureBytes / format.bytes(), 2, size_t{2} * kMaxAhead)});
  }
  std::vector<Packet> packets = batch_.packets();
  if (last) packets.back() = *last;
  size_t done = 0;
  try {
    decoder_->decode(packets, [&](size_t index, const PictureView& picture) {
      keep(batch_.entries[index].frame, picture, plan);
      ++done;
    });
  } catch (Error& error) {
    throw error.atFrame(batch_.entries[std::min(done, packets.size() - 1)].frame.number);
  }
  decoded_ = batch_.entries.back().frame.number;
  batch_.clear();
}

void Prefetcher::keep(const Frame& frame, const PictureView& picture, const Plan& plan) {
  if (frame.number < plan.keepFrom || cache_.find(frame.number)) return;
  CachedPicture header{.picture = frame.number, .video = video_, .codec = codec_, .device = device_};
  if (int64_t zero = 0;
      frame.wallClock && !__builtin_sub_overflow(*frame.wallClock, frame.start / kNanosecondsPerMicrosecond, &zero)) {
    header.wallClock = zero;
  }
  cache_.put(maker_.make(std::move(header), picture, decoder_->tileDigests()));
  while (maker_.bytes() > budget() && cache_.dropOneOutside(plan.firstWanted, plan.lastWanted)) {
  }
  wake_();
}

}  // namespace rdv::player
