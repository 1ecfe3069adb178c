#include "media/tracks/track_cutter.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "media/audio/sound_cutter.h"
#include "media/ffmpeg/side_data_names.h"

namespace rdv {
namespace {

// The span in ticks, without overflow at its open ends.
std::pair<int64_t, int64_t> ticksOf(TimeSpan span, Rational timeBase) {
  return {rescaleNearest(span.begin, kNanosecond, timeBase), rescaleNearest(span.end, kNanosecond, timeBase)};
}

// For subtitles and data, whose packets stand alone. One that lasts across an end of the span is shortened.
class CueCutter final : public TrackCutter {
 public:
  CueCutter(Rational from, Rational to) : from_(from), to_(to) {}

  void push(TrackPacket packet, TimeSpan span, const PacketCallback& callback) override {
    rescale(packet, from_, to_);
    const auto [begin, end] = ticksOf(span, to_);
    start_ = std::clamp(packet.pts.value_or(packet.dts.value_or(start_)), TimeSpan::kEarliest, TimeSpan::kLatest);
    const int64_t stop = start_ + std::clamp<int64_t>(packet.duration, 0, TimeSpan::kLatest - 1);
    if (start_ >= end || (start_ < begin && stop <= begin)) return;
    if (start_ < begin) packet.pts = packet.dts = begin;
    packet.duration = std::min(stop, end) - std::max(start_, begin);
    callback(std::move(packet));
  }

  void finish(TimeSpan /*span*/, const PacketCallback& /*callback*/) override {}

 private:
  Rational from_;
  Rational to_;
  int64_t start_ = 0;  // of the last packet, for one that has no time
};

// For a further video stream. Pictures outside the span stay where those inside may need them, marked as not to be
// shown.
class VideoTrackCutter final : public TrackCutter {
 public:
  VideoTrackCutter(Rational from, Rational to) : from_(from), to_(to) {}

  void push(TrackPacket packet, TimeSpan span, const PacketCallback& callback) override {
    rescale(packet, from_, to_);
    const auto [begin, end] = ticksOf(span, to_);
    if (packet.key && shownAt(packet) <= begin && !begun_) waiting_.clear();
    // Pictures are reordered, so only a decoding time proves that no earlier picture follows.
    const bool passedBegin = packet.dts.value_or(INT64_MIN) > begin || (packet.key && shownAt(packet) > begin);
    ended_ = ended_ || packet.dts.value_or(INT64_MIN) >= end;
    if (!ended_) waiting_.push_back(std::move(packet));
    if (begun_ || passedBegin) release(span, callback);
  }

  void finish(TimeSpan span, const PacketCallback& callback) override { release(span, callback); }

 private:
  static int64_t shownAt(const TrackPacket& packet) { return packet.pts.value_or(packet.dts.value_or(0)); }

  // Moves the picture that shows at the beginning of the span to that time.
  void startAt(int64_t begin) {
    TrackPacket* showing = nullptr;
    for (TrackPacket& packet : waiting_) {
      if (shownAt(packet) <= begin && (showing == nullptr || shownAt(packet) > shownAt(*showing))) showing = &packet;
    }
    if (showing == nullptr) return;
    showing->duration = std::max<int64_t>(showing->duration - (begin - shownAt(*showing)), 1);
    showing->pts = begin;
  }

  // Packets after the last picture that is shown wait, since nothing may need them.
  void release(TimeSpan span, const PacketCallback& callback) {
    const auto [begin, end] = ticksOf(span, to_);
    if (span.begin == TimeSpan::kLatest) return;
    if (!std::exchange(begun_, true)) startAt(begin);
    for (TrackPacket& packet : waiting_) {
      packet.discard = packet.discard || shownAt(packet) < begin || shownAt(packet) >= end;
      if (!packet.discard && span.end != TimeSpan::kLatest)
        packet.duration = std::min(packet.duration, end - shownAt(packet));
    }
    const auto needed = std::ranges::find(waiting_.rbegin(), waiting_.rend(), false, &TrackPacket::discard).base();
    std::for_each(waiting_.begin(), needed, [&](TrackPacket& packet) { callback(std::move(packet)); });
    waiting_.erase(waiting_.begin(), needed);
  }

  Rational from_;
  Rational to_;
  std::vector<TrackPacket> waiting_;
  bool begun_ = false;
  bool ended_ = false;
};

// FLAC's header states the sizes of its frames, its length and a checksum of all its samples.
void forgetFlacTotals(std::vector<uint8_t>& setup) {
  constexpr size_t kStreamInfoBytes = 34;
  if (setup.size() != kStreamInfoBytes) return;
  std::fill(setup.begin() + 4, setup.begin() + 10, 0);
  setup[13] &= 0xf0;
  std::fill(setup.begin() + 14, setup.end(), 0);
}

}  // namespace

Track editedTrack(Track track) {
  if (track.kind == TrackKind::kAttachment) return track;
  if (track.kind == TrackKind::kAudio && sampleRateOf(track) > 0) {
    track.timeBase = {1, sampleRateOf(track)};
  } else if (toNanoseconds(1, track.timeBase) > kOneMillisecond) {
    track.timeBase = commonTimeBase(track.timeBase, kMillisecond).value_or(track.timeBase);
  }
  if (track.kind == TrackKind::kAudio) setValue(track.parameters, parameter::kEdited, "1");
  if (track.codec == "flac") forgetFlacTotals(track.setup);
  return track;
}

void rescale(TrackPacket& packet, Rational from, Rational to) {
  if (from == to) return;
  if (packet.pts) packet.pts = rescaleNearest(*packet.pts, from, to);
  if (packet.dts) packet.dts = rescaleNearest(*packet.dts, from, to);
  packet.duration = rescaleNearest(packet.duration, from, to);
}

std::unique_ptr<TrackCutter> makeTrackCutter(Track& track) {
  if (track.kind == TrackKind::kAudio) return makeSoundCutter(track);
  const Rational from = track.timeBase;
  track = editedTrack(std::move(track));
  if (track.kind == TrackKind::kVideo) return std::make_unique<VideoTrackCutter>(from, track.timeBase);
  return std::make_unique<CueCutter>(from, track.timeBase);
}

}  // namespace rdv
