#include "player/play/frame_indexer.h"

#include "container/format/closing.h"

namespace rdv::player {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kGrowingPoll{40};
constexpr milliseconds kSettledPoll{500};
constexpr milliseconds kPipePatience{200};  // before looking whether to stop
constexpr milliseconds kTellingPeriod{10};
// No recording has this much before its first key frame, and /dev/zero has no end.
constexpr uint64_t kMostOpeningBytes = uint64_t{256} << 20;

void sleepFor(milliseconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
}

}  // namespace

size_t Scanner::Opening::read(uint64_t offset, std::span<uint8_t> into) {
  for (;;) {
    const size_t count = reel_.read(offset, into);
    if (count > 0 || !waits_ || offset > kMostOpeningBytes) return count;
    if (reel_.piped() ? !reel_.fetch(kPipePatience) : reel_.settled()) return reel_.read(offset, into);
    if (!reel_.piped()) std::this_thread::sleep_for(kGrowingPoll);
  }
}

Scanner::Scanner(Reel& reel, uint64_t maxMemory, uint64_t pipeWindowBytes)
    : reel_(reel),
      pipeWindowBytes_(pipeWindowBytes),
      source_(reel),
      reader_(source_, Tolerance::kFollow),
      index_(reel.piped() ? std::nullopt : container::findIndex(reel)),
      catalog_(index_, maxMemory) {
  source_.end();
}

void Scanner::start(Wake wake) {
  wake_ = wake;
  worker_.start([this](const std::stop_token& stop) { index_ ? scanByIndex(stop) : scanInOrder(stop); },
                std::move(wake));
}

std::optional<StoredFrame> Scanner::nextFrame(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    try {
      const std::optional<Record> record = reader_.next();
      if (!record) break;
      if (const auto* packet = std::get_if<TrackPacket>(&*record)) {
        const Track& track = reader_.metadata().tracks[packet->track];
        if (track.kind == TrackKind::kAudio) catalog_.addSound(*packet, track.timeBase);
        continue;
      }
      passLossesOn();
      return std::get<StoredFrame>(*record);
    } catch (const Error& error) {
      if (error.fault() != Fault::kUnfinished) throw;
      if (index_ || !awaitMore(stop)) {
        passLossesOn();
        catalog_.setEnded(true, !index_);
        return std::nullopt;
      }
    }
  }
  passLossesOn();
  catalog_.setEnded(true, false);
  return std::nullopt;
}

void Scanner::scanInOrder(const std::stop_token& stop) {
  while (const std::optional<StoredFrame> frame = nextFrame(stop)) {
    catalog_.add(*frame, reader_.video().timeBase);
    tell(false);
  }
}

void Scanner::scanByIndex(const std::stop_token& stop) {
  for (int64_t from = 0; !stop.stop_requested();) {
    const std::optional<StoredFrame> frame = nextFrame(stop);
    if (!frame || frame->packet.kind == FrameKind::kKey) {
      const std::optional<KeyPoint> key = catalog_.nextToRead(from, frame ? frame->number : INT64_MAX);
      if (!key) return;
      from = key->frame;
      if (!frame || frame->number != from) {
        tell(true);
        reader_.seek(*key);
        continue;
      }
    }
    catalog_.add(*frame, reader_.video().timeBase);
    tell(false);
  }
}

// False if no more can come.
bool Scanner::awaitMore(const std::stop_token& stop) {
  if (reel_.piped()) {
    tell(true);
    reel_.forgetBefore(catalog_.makeRoom(reel_.size().value_or(0), pipeWindowBytes_, stop));
    return reel_.fetch(kPipePatience);
  }
  const bool settled = reel_.settled();
  if (settled) passLossesOn();
  catalog_.setEnded(settled, settled);
  tell(true);
  sleepFor(settled ? kSettledPoll : kGrowingPoll, stop);
  return true;
}

void Scanner::passLossesOn() {
  const std::vector<Loss>& losses = reader_.losses();
  for (; lossesPassed_ < losses.size(); ++lossesPassed_) catalog_.add(losses[lossesPassed_]);
}

void Scanner::tell(bool now) {
  const Moment moment = std::chrono::steady_clock::now();
  if (!now && moment - told_ < kTellingPeriod) return;
  const Extent extent = catalog_.extent();
  if (extent == toldOf_) return;
  told_ = moment;
  toldOf_ = extent;
  wake_();
}

}  // namespace rdv::player
