#include "player/sound/sound_track.h"

#include <algorithm>

namespace rdv::player {
namespace {

// All constants are in samples. A packet is looked for this far before and after the frame of the same time.
constexpr int64_t kMaxLead = 2 * kSoundRate;
constexpr int64_t kMaxLag = 5 * kSoundRate;
// Decoding starts this much early, since most codecs need the packets before the wanted one.
constexpr int64_t kPreroll = kSoundRate / 4;
// Timestamps are rounded and jitter. A piece that starts within this distance of the last one's end is joined to it.
constexpr int64_t kJitter = kSoundRate / 40;
// This much is kept behind the last read, for playing again after a pause.
constexpr int64_t kHistory = 2 * kSoundRate;

}  // namespace

SoundTrack::SoundTrack(ByteSource& source, const FrameTable& frameTable)
    : reader_(source, Tolerance::kFollow), frameTable_(frameTable) {}

void SoundTrack::choose(uint32_t track) {
  decoder_ = std::make_unique<AudioDecoder>(reader_.metadata().tracks.at(track));
  track_ = track;
  completeFrom_.reset();
}

int64_t SoundTrack::toSamples(int64_t ticks, Rational timeBase) const {
  constexpr Nanoseconds kHalfSample = kOneSecond / kSoundRate / 2;
  return rescaleDown(toNanoseconds(ticks, timeBase) - frameTable_.origin() + kHalfSample, kNanosecondTimeBase, kSample);
}

// Seeks, unless the sample is already decoded or reading on reaches it as quickly.
void SoundTrack::seekNear(int64_t sample) {
  const std::optional<KeyPoint> key = frameTable_.keyForTime(toNanoseconds(sample - kMaxLead, kSample));
  if (!key || (completeFrom_ && *completeFrom_ <= sample && key->offset <= reader_.position())) return;
  reader_.seek(*key);
  decoder_->restart();
  pieces_.clear();
  completeFrom_ = sample;
  videoReached_ = 0;
}

// Reads one record, and decodes it if it is audio that sample `wanted` or a later one needs. Returns false at the end
// of the file.
bool SoundTrack::readRecord(int64_t wanted) {
  const std::optional<Record> record = reader_.next();
  if (!record) return false;
  if (const auto* frame = std::get_if<StoredFrame>(&*record)) {
    videoReached_ = toSamples(frame->time.pts, reader_.video().timeBase);
    return true;
  }
  const auto& packet = std::get<TrackPacket>(*record);
  if (packet.track != track_) return true;
  const Rational timeBase = reader_.metadata().tracks[track_].timeBase;
  const int64_t length = rescaleDown(toNanoseconds(packet.duration, timeBase), kNanosecondTimeBase, kSample);
  if (packet.pts && toSamples(*packet.pts, timeBase) + length < wanted - kPreroll) {
    completeFrom_ = std::max(completeFrom_.value_or(wanted), wanted);
    return true;
  }
  for (SoundBlock& block : decoder_->decode(packet)) {
    const int64_t next = pieces_.empty() ? videoReached_ : pieces_.back().end();
    const int64_t stated = block.pts ? toSamples(*block.pts, timeBase) : next;
    pieces_.push_back(
        {!pieces_.empty() && std::abs(stated - next) <= kJitter ? next : stated, std::move(block.values)});
  }
  while (pieces_.size() > 1 && pieces_.front().end() < wanted - kHistory) {
    completeFrom_ = std::max(completeFrom_.value_or(0), pieces_.front().end());
    pieces_.pop_front();
  }
  return true;
}

void SoundTrack::read(int64_t first, std::span<float> values) {
  const int64_t end = first + std::ssize(values) / kSoundChannels;
  try {
    seekNear(first);
    while ((pieces_.empty() || pieces_.back().end() < end) && videoReached_ < end + kMaxLag && readRecord(first)) {
    }
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kUnfinished) throw;
  }
  std::ranges::fill(values, 0.0F);
  for (const Piece& piece : pieces_) {
    const int64_t from = std::max(first, piece.first);
    const int64_t to = std::min(end, piece.end());
    if (from >= to) continue;
    std::copy_n(&piece.values[(from - piece.first) * kSoundChannels], (to - from) * kSoundChannels,
                &values[(from - first) * kSoundChannels]);
  }
}

}  // namespace rdv::player
