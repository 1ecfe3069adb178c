#include "jobs/record/viewer_feed.h"

#include <utility>

namespace rdv {
namespace {

constexpr size_t kMaxInboxBytes = size_t{128} << 20;
// Every viewer gets every key frame, so one that keeps reconnecting must not cause them without a pause.
constexpr std::chrono::milliseconds kMinKeyInterval{100};

}  // namespace

ViewerFeed::ViewerFeed(const net::Address& address, const Metadata& metadata, std::function<void()> askForKey)
    : askForKey_(std::move(askForKey)),
      trackCount_(metadata.tracks.size()),
      server_(address, metadata, [this] { noteKeyRequest(); }) {
  thread_.start([this](const std::stop_token& stop) { run(stop); });
}

void ViewerFeed::send(const PacketBatch& batch) {
  const std::lock_guard lock(mutex_);
  if (inboxBytes_ > kMaxInboxBytes) {
    inbox_.clear();
    inboxBytes_ = 0;
    overflowed_ = true;
  }
  inbox_.push_back(batch);
  inboxBytes_ += batch.bytes + batch.entries.size() * sizeof(PacketBatch::Entry);
  woken_.notify_one();
}

void ViewerFeed::noteKeyRequest() {
  const std::lock_guard lock(mutex_);
  keyRequested_ = true;
  woken_.notify_one();
}

void ViewerFeed::run(const std::stop_token& stop) {
  for (bool last = false; !last;) {
    std::unique_lock lock(mutex_);
    const auto hasWork = [this] { return !inbox_.empty() || keyRequested_; };
    keyNeeded_ ? woken_.wait_until(lock, stop, nextKey_, hasWork) : woken_.wait(lock, stop, hasWork);
    last = stop.stop_requested();
    const std::vector<PacketBatch> batches = std::exchange(inbox_, {});
    inboxBytes_ = 0;
    keyNeeded_ = std::exchange(keyRequested_, false) || keyNeeded_;
    const bool overflowed = std::exchange(overflowed_, false);
    lock.unlock();

    if (overflowed) {
      transcoder_.abandon();
      route_ = Route::kAwaitingKey;
      recorderAsked_ = false;  // The key frame that was asked for may be among the lost packets.
    }
    if (route_ == Route::kTranscoded && !server_.hasViewers()) route_ = Route::kDirect;
    bool untranscoded = false;
    for (const PacketBatch& batch : batches) untranscoded = forward(batch) || untranscoded;
    // If transcoding falls behind, the viewers get only the newest of the frames that have queued up.
    if (untranscoded && route_ == Route::kTranscoded) transcode(false);
    if (keyNeeded_ && Clock::now() >= nextKey_) provideKey();
    if (route_ != Route::kDirect && transcoder_.keyFrameIsCheap()) askRecorder();
  }
}

bool ViewerFeed::forward(const PacketBatch& batch) {
  for (const PacketBatch::Entry& entry : batch.entries) {
    if (entry.track) {
      if (entry.track->track < trackCount_) server_.send(*entry.track);
      continue;
    }
    const Packet packet = batch.packetOf(entry);
    frame_ = {batch.codec, entry.frame.video, {}, entry.frame.time, entry.frame.wallClock, entry.frame.extras};
    transcoder_.add(batch.codec, frame_.video->format, packet);
    if (packet.kind == FrameKind::kKey) {
      route_ = Route::kDirect;
      keyNeeded_ = recorderAsked_ = false;
    }
    if (route_ == Route::kDirect) sendFrame(packet);
  }
  return batch.video != nullptr;
}

void ViewerFeed::provideKey() {
  keyNeeded_ = false;
  if (transcoder_.keyFrameIsCheap()) return askRecorder();
  route_ = Route::kTranscoded;
  transcode(true);
  nextKey_ = Clock::now() + kMinKeyInterval;
}

void ViewerFeed::askRecorder() {
  if (!std::exchange(recorderAsked_, true)) askForKey_();
}

void ViewerFeed::transcode(bool key) {
  try {
    transcoder_.encodeNewest(key, [this](const Packet& packet) { sendFrame(packet); });
  } catch (const std::exception&) {
    // A lack of memory here must not end the recording. The viewers go on at its next key frame.
    transcoder_.abandon();
    route_ = Route::kAwaitingKey;
  }
}

void ViewerFeed::sendFrame(const Packet& packet) {
  net::LiveFrame frame = frame_;
  frame.packet = packet;
  server_.send(frame);
}

}  // namespace rdv
