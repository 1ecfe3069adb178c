#include "bindings/gstreamer/lookahead.h"

#include <algorithm>
#include <utility>

#include "bindings/gstreamer/tracks/packet_samples.h"
#include "core/track/side_data_names.h"
#include "core/track/track_info.h"

namespace rdv::gst {
namespace {

// Sound is looked for among the frames that are this much earlier or later. FFmpeg's muxers allow the same distance.
constexpr Nanoseconds kMaxInterleave = 10 * kOneSecond;
// A decoder of lossy sound gets this much before the target of a seek.
constexpr Nanoseconds kPreRoll = kOneSecond / 2;
constexpr uint64_t kMaxBytesAhead = uint64_t{32} << 20;
constexpr size_t kMaxFramesAhead = 1 << 16;

uint64_t costOf(const TimedPacket& packet) { return sizeof packet + packet.data.size(); }

// Keeps a forged time so small that sums of a few cannot overflow.
Nanoseconds bounded(Nanoseconds time) { return std::clamp(time, INT64_MIN / 8, INT64_MAX / 8); }

}  // namespace

Lookahead::Lookahead(ByteSource& source, const std::vector<size_t>& tracks, Nanoseconds origin)
    : reader_(source, Tolerance::kSalvage), origin_(origin) {
  for (const size_t track : tracks) queues_[track];
  restart(true);
}

void Lookahead::restart(bool atFirstFrame) {
  for (auto& [number, queue] : queues_) {
    Track track = reader_.metadata().tracks.at(number);
    if (!atFirstFrame) eraseValue(track.parameters, parameter::kInitialPadding);
    if (track.kind == TrackKind::kAudio) queue.placer.emplace(track);
    queue.packets.clear();
  }
  frames_.clear();
  queuedBytes_ = 0;
  latestFrame_ = INT64_MIN;
  ended_ = false;
}

void Lookahead::seek(const Index& index, int64_t frame, Nanoseconds time) {
  const KeyPoint& key = index.keyForFrame(frame);
  const KeyPoint& tracksFrom =
      queues_.empty() ? key : index.keyForSeconds(toSeconds(time - kMaxInterleave, kNanosecondTimeBase));
  reader_.seek(key, tracksFrom);
  restart(tracksFrom == index.keys.front());
  passedFrame_ = frame;
  passedTime_ = time;
}

std::optional<Nanoseconds> Lookahead::startAfter(int64_t frame) {
  passedFrame_ = frame;
  while (!frames_.empty() && frames_.front().number <= frame) frames_.pop_front();
  while (frames_.empty()) {
    if (!readRecord()) return std::nullopt;
  }
  return frames_.front().time;
}

const TimedPacket* Lookahead::peek(size_t track, Nanoseconds time) {
  Queue& queue = queues_.at(track);
  const Nanoseconds horizon = bounded(time) + (queue.placer ? kMaxInterleave : 0);
  while (queue.packets.empty() && latestFrame_ <= horizon && readRecord()) continue;
  // The placer holds a second of sound back. If no more is in sight, the track ends or pauses here.
  if (queue.packets.empty() && queue.placer) {
    queue.placer->finish({}, [&](PlacedPacket&& sound) { addSound(std::move(sound)); });
  }
  return queue.packets.empty() ? nullptr : &queue.packets.front();
}

TimedPacket Lookahead::pop(size_t track) {
  std::deque<TimedPacket>& packets = queues_.at(track).packets;
  TimedPacket packet = std::move(packets.front());
  packets.pop_front();
  queuedBytes_ -= costOf(packet);
  return packet;
}

std::optional<Nanoseconds> Lookahead::earliestPending() const {
  std::optional<Nanoseconds> earliest;
  for (const auto& [number, queue] : queues_) {
    if (!queue.packets.empty()) earliest = std::min(earliest.value_or(INT64_MAX), queue.packets.front().start);
  }
  return earliest;
}

bool Lookahead::readRecord() {
  const uint64_t bytesAhead = frames_.empty() ? 0 : position() - frames_.front().offset;
  if (ended_ || std::max(bytesAhead, queuedBytes_) > kMaxBytesAhead || frames_.size() > kMaxFramesAhead) return false;
  std::optional<Record> record = reader_.next();
  ended_ = !record;
  if (ended_) return false;
  if (const auto* frame = std::get_if<StoredFrame>(&*record)) {
    latestFrame_ = bounded(toNanoseconds(frame->time.pts, reader_.video().timeBase) - origin_);
    latestFrameEnd_ = latestFrame_ + bounded(toNanoseconds(frame->time.duration, reader_.video().timeBase));
    if (frame->number > passedFrame_) frames_.push_back({frame->number, latestFrame_, position()});
  } else {
    addPacket(std::get<TrackPacket>(std::move(*record)));
  }
  return true;
}

void Lookahead::addPacket(TrackPacket packet) {
  const size_t number = packet.track;
  const auto found = queues_.find(number);
  if (found == queues_.end() || packet.data.empty()) return;
  const Track& track = reader_.metadata().tracks[number];
  if (std::optional<SoundPlacer>& placer = found->second.placer) {
    placer->push(measureSound(track, std::move(packet)), [&](PlacedPacket&& sound) { addSound(std::move(sound)); });
  } else if (const std::optional<Nanoseconds> time = timeOf(packet, track.timeBase)) {
    const Nanoseconds start = bounded(*time - origin_);
    const Nanoseconds end = start + bounded(toNanoseconds(std::max<int64_t>(packet.duration, 0), track.timeBase));
    enqueue(number, {std::move(packet.data), start, end, start, end});
  }
}

void Lookahead::addSound(PlacedPacket&& sound) {
  const auto timeOf = [&](int64_t position) { return bounded(sound.timeOf(position) - origin_); };
  enqueue(sound.packet.track,
          {std::move(sound.packet.data), timeOf(sound.position), timeOf(sound.position + sound.samples),
           timeOf(sound.audibleBegin()), timeOf(sound.audibleEnd()),
           sound.packet.discard || (sound.samples > 0 && !sound.audible())});
}

void Lookahead::enqueue(size_t track, TimedPacket packet) {
  if (packet.end < passedTime_ - kPreRoll) return;
  queuedBytes_ += costOf(packet);
  queues_.at(track).packets.push_back(std::move(packet));
}

}  // namespace rdv::gst
