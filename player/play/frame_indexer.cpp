#include "player/play/frame_indexer.h"

#include "core/track/track_info.h"

namespace rdv::player {
namespace {

using std::chrono::milliseconds;

// An unfinished file is checked for growth this often, and less often once its writer seems to be gone.
constexpr milliseconds kGrowingPoll{40};
constexpr milliseconds kSettledPoll{500};
constexpr milliseconds kPipeTimeout{200};  // A wait for a pipe ends after this long, so that the thread can stop.
constexpr milliseconds kNotifyPeriod{10};  // the shortest time between two wakes, while frames keep coming
// Opening stops waiting for bytes beyond this offset. No recording has this much before its first key frame, and an
// input such as /dev/zero has no end.
constexpr uint64_t kMaxOpeningBytes = uint64_t{256} << 20;

void sleepFor(milliseconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
}

}  // namespace

size_t FrameIndexer::WaitingSource::read(uint64_t offset, std::span<uint8_t> into) {
  for (;;) {
    const size_t count = spool_.read(offset, into);
    if (count > 0 || !waits_ || offset > kMaxOpeningBytes) return count;
    if (spool_.piped() ? !spool_.fetch(kPipeTimeout) : spool_.settled()) return spool_.read(offset, into);
    if (!spool_.piped()) std::this_thread::sleep_for(kGrowingPoll);
  }
}

FrameIndexer::FrameIndexer(SpooledSource& spool, uint64_t maxMemory, uint64_t pipeWindowBytes)
    : spool_(spool),
      pipeWindowBytes_(pipeWindowBytes),
      source_(spool),
      reader_(source_, Tolerance::kFollow),
      index_(finishOpening()),
      frameTable_(index_, maxMemory),
      annotations_(frameTable_, reader_.metadata(), index_, maxMemory),
      subtitles_(frameTable_, reader_.metadata()) {}

// Returns the index if the file is finished. Looking for it reads up to the file's end, so reads must stop waiting for
// more bytes first.
std::optional<Index> FrameIndexer::finishOpening() {
  source_.stopWaiting();
  return spool_.piped() ? std::nullopt : reader_.storedIndex();
}

void FrameIndexer::start(WakeCallback wake) {
  wake_ = wake;
  worker_.start([this](const std::stop_token& stop) { index_ ? scanByIndex(stop) : scanInOrder(stop); },
                std::move(wake));
}

// Returns the next frame, and waits for one if the recording may grow. Other tracks and losses on the way are
// noted. Returns nothing at the end, or when asked to stop.
std::optional<StoredFrame> FrameIndexer::nextFrame(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    try {
      const std::optional<Record> record = reader_.next();
      if (!record) break;
      if (const auto* packet = std::get_if<TrackPacket>(&*record)) {
        const Track& track = reader_.metadata().tracks[packet->track];
        if (track.kind == TrackKind::kAudio) frameTable_.addSound(*packet, track.timeBase);
        if (isInputTrack(track)) annotations_.add(*packet);
        subtitles_.add(*packet);
        continue;
      }
      forwardLosses();
      return std::get<StoredFrame>(*record);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kUnfinished) throw;
      if (index_ || !awaitMore(stop)) {
        forwardLosses();
        frameTable_.setEnded(true, !index_);
        return std::nullopt;
      }
    }
  }
  forwardLosses();
  frameTable_.setEnded(true, false);
  return std::nullopt;
}

void FrameIndexer::scanInOrder(const std::stop_token& stop) {
  while (const std::optional<StoredFrame> frame = nextFrame(stop)) {
    frameTable_.add(*frame, reader_.video().timeBase);
    annotations_.add(*frame, reader_.video().timeBase);
    notify(false);
  }
}

// Reads the file group by group. At each key frame the table says which group is needed next, which may take a seek.
void FrameIndexer::scanByIndex(const std::stop_token& stop) {
  for (int64_t from = 0; !stop.stop_requested();) {
    const std::optional<StoredFrame> frame = nextFrame(stop);
    if (!frame || frame->packet.kind == FrameKind::kKey) {
      const std::optional<KeyPoint> key = frameTable_.nextToRead(from, frame ? frame->number : INT64_MAX);
      if (!key) return;
      from = key->frame;
      if (!frame || frame->number != from) {
        notify(true);
        reader_.seek(*key);
        continue;
      }
    }
    frameTable_.add(*frame, reader_.video().timeBase);
    notify(false);
  }
}

// Waits briefly for more bytes. Returns false if no more can come.
bool FrameIndexer::awaitMore(const std::stop_token& stop) {
  if (spool_.piped()) {
    notify(true);
    spool_.forgetBefore(frameTable_.makeRoom(spool_.size().value_or(0), pipeWindowBytes_, stop));
    annotations_.forgetDiscarded();
    subtitles_.forgetDiscarded();
    return spool_.fetch(kPipeTimeout);
  }
  const bool settled = spool_.settled();
  if (settled) forwardLosses();
  frameTable_.setEnded(settled, settled);
  notify(true);
  sleepFor(settled ? kSettledPoll : kGrowingPoll, stop);
  return true;
}

void FrameIndexer::forwardLosses() {
  const std::vector<Loss>& losses = reader_.losses();
  for (; lossesForwarded_ < losses.size(); ++lossesForwarded_) frameTable_.add(losses[lossesForwarded_]);
}

// Wakes the main thread if there is anything new. Unless `force` is set, it does so at most once in kNotifyPeriod.
void FrameIndexer::notify(bool force) {
  const TimePoint now = std::chrono::steady_clock::now();
  if (!force && now - notifiedAt_ < kNotifyPeriod) return;
  const Extent extent = frameTable_.extent();
  if (extent == notifiedExtent_ && annotations_.revision() == notifiedRevision_) return;
  notifiedAt_ = now;
  notifiedExtent_ = extent;
  notifiedRevision_ = annotations_.revision();
  wake_();
}

}  // namespace rdv::player
