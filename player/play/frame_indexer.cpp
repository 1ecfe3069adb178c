#include "player/play/frame_indexer.h"

namespace rdv::player {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kGrowingPoll{40};
constexpr milliseconds kSettledPoll{500};
constexpr milliseconds kPipePatience{200};  // before looking whether to stop
constexpr milliseconds kTellingPeriod{10};
// No recording has this much before its first key frame, and /dev/zero has no end.
constexpr uint64_t kMaxOpeningBytes = uint64_t{256} << 20;

void sleepFor(milliseconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
}

}  // namespace

size_t FrameIndexer::Opening::read(uint64_t offset, std::span<uint8_t> into) {
  for (;;) {
    const size_t count = spool_.read(offset, into);
    if (count > 0 || !waits_ || offset > kMaxOpeningBytes) return count;
    if (spool_.piped() ? !spool_.fetch(kPipePatience) : spool_.settled()) return spool_.read(offset, into);
    if (!spool_.piped()) std::this_thread::sleep_for(kGrowingPoll);
  }
}

FrameIndexer::FrameIndexer(SpooledSource& spool, uint64_t maxMemory, uint64_t pipeWindowBytes)
    : spool_(spool),
      pipeWindowBytes_(pipeWindowBytes),
      source_(spool),
      reader_(source_, Tolerance::kFollow),
      index_(finishOpening()),
      frameTable_(index_, maxMemory) {}

// Returns the index of a finished file. Reads stop waiting first, since the search reads up to the file's end.
std::optional<Index> FrameIndexer::finishOpening() {
  source_.end();
  return spool_.piped() ? std::nullopt : reader_.storedIndex();
}

void FrameIndexer::start(Wake wake) {
  wake_ = wake;
  worker_.start([this](const std::stop_token& stop) { index_ ? scanByIndex(stop) : scanInOrder(stop); },
                std::move(wake));
}

std::optional<StoredFrame> FrameIndexer::nextFrame(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    try {
      const std::optional<Record> record = reader_.next();
      if (!record) break;
      if (const auto* packet = std::get_if<TrackPacket>(&*record)) {
        const Track& track = reader_.metadata().tracks[packet->track];
        if (track.kind == TrackKind::kAudio) frameTable_.addSound(*packet, track.timeBase);
        continue;
      }
      passLossesOn();
      return std::get<StoredFrame>(*record);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kUnfinished) throw;
      if (index_ || !awaitMore(stop)) {
        passLossesOn();
        frameTable_.setEnded(true, !index_);
        return std::nullopt;
      }
    }
  }
  passLossesOn();
  frameTable_.setEnded(true, false);
  return std::nullopt;
}

void FrameIndexer::scanInOrder(const std::stop_token& stop) {
  while (const std::optional<StoredFrame> frame = nextFrame(stop)) {
    frameTable_.add(*frame, reader_.video().timeBase);
    tell(false);
  }
}

void FrameIndexer::scanByIndex(const std::stop_token& stop) {
  for (int64_t from = 0; !stop.stop_requested();) {
    const std::optional<StoredFrame> frame = nextFrame(stop);
    if (!frame || frame->packet.kind == FrameKind::kKey) {
      const std::optional<KeyPoint> key = frameTable_.nextToRead(from, frame ? frame->number : INT64_MAX);
      if (!key) return;
      from = key->frame;
      if (!frame || frame->number != from) {
        tell(true);
        reader_.seek(*key);
        continue;
      }
    }
    frameTable_.add(*frame, reader_.video().timeBase);
    tell(false);
  }
}

// False if no more can come.
bool FrameIndexer::awaitMore(const std::stop_token& stop) {
  if (spool_.piped()) {
    tell(true);
    spool_.forgetBefore(frameTable_.makeRoom(spool_.size().value_or(0), pipeWindowBytes_, stop));
    return spool_.fetch(kPipePatience);
  }
  const bool settled = spool_.settled();
  if (settled) passLossesOn();
  frameTable_.setEnded(settled, settled);
  tell(true);
  sleepFor(settled ? kSettledPoll : kGrowingPoll, stop);
  return true;
}

void FrameIndexer::passLossesOn() {
  const std::vector<Loss>& losses = reader_.losses();
  for (; lossesPassed_ < losses.size(); ++lossesPassed_) frameTable_.add(losses[lossesPassed_]);
}

void FrameIndexer::tell(bool now) {
  const Moment moment = std::chrono::steady_clock::now();
  if (!now && moment - told_ < kTellingPeriod) return;
  const Extent extent = frameTable_.extent();
  if (extent == toldOf_) return;
  told_ = moment;
  toldOf_ = extent;
  wake_();
}

}  // namespace rdv::player
