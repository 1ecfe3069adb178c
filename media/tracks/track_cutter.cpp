#include "media/tracks/track_cutter.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/track/side_data_names.h"
#include "media/audio/sound_cutter.h"

namespace rdv {
namespace {

// Returns the span in ticks. Open ends do not overflow.
std::pair<int64_t, int64_t> spanInTicks(TimeSpan span, Rational timeBase) {
  return {rescaleNearest(span.begin, kNanosecondTimeBase, timeBase),
          rescaleNearest(span.end, kNanosecondTimeBase, timeBase)};
}

// Cuts subtitles and data, whose packets are independent. A packet that straddles an end of the span is shortened.
class CueCutter final : public TrackCutter {
 public:
  CueCutter(Rational from, Rational to) : from_(from), to_(to) {}

  void push(TrackPacket packet, TimeSpan span, const PacketCallback& callback) override {
    rescale(packet, from_, to_);
    const auto [begin, end] = spanInTicks(span, to_);
    lastStart_ =
        std::clamp(packet.pts.value_or(packet.dts.value_or(lastStart_)), TimeSpan::kEarliest, TimeSpan::kLatest);
    const int64_t stop = lastStart_ + std::clamp<int64_t>(packet.duration, 0, TimeSpan::kLatest - 1);
    if (lastStart_ >= end || (lastStart_ < begin && stop <= begin)) return;
    if (lastStart_ < begin) packet.pts = packet.dts = begin;
    packet.duration = std::min(stop, end) - std::max(lastStart_, begin);
    callback(std::move(packet));
  }

  void finish(TimeSpan /*span*/, const PacketCallback& /*callback*/) override {}

 private:
  Rational from_;
  Rational to_;
  int64_t lastStart_ = 0;  // of the previous packet, which a packet without a timestamp inherits
};

// Cuts a further video stream without decoding it. Packets are buffered from the last key frame before the span. Those
// outside the span are kept where pictures inside it may refer to them, and are marked as discarded.
class VideoTrackCutter final : public TrackCutter {
 public:
  VideoTrackCutter(Rational from, Rational to) : from_(from), to_(to) {}

  void push(TrackPacket packet, TimeSpan span, const PacketCallback& callback) override {
    rescale(packet, from_, to_);
    const auto [begin, end] = spanInTicks(span, to_);
    if (packet.key && presentationTime(packet) <= begin && !begun_) buffered_.clear();
    // Pictures may be reordered, so only a decoding time or a key frame proves that no earlier picture follows.
    const bool passedBegin = packet.dts.value_or(INT64_MIN) > begin || (packet.key && presentationTime(packet) > begin);
    ended_ = ended_ || packet.dts.value_or(INT64_MIN) >= end;
    if (!ended_) buffered_.push_back(std::move(packet));
    if (begun_ || passedBegin) emitBuffered(span, callback);
  }

  void finish(TimeSpan span, const PacketCallback& callback) override { emitBuffered(span, callback); }

 private:
  static int64_t presentationTime(const TrackPacket& packet) { return packet.pts.value_or(packet.dts.value_or(0)); }

  // Finds the picture that is on screen at the beginning of the span, and makes it start exactly there.
  void startAt(int64_t begin) {
    TrackPacket* showing = nullptr;
    for (TrackPacket& packet : buffered_) {
      if (presentationTime(packet) <= begin &&
          (showing == nullptr || presentationTime(packet) > presentationTime(*showing)))
        showing = &packet;
    }
    if (showing == nullptr) return;
    showing->duration = std::max<int64_t>(showing->duration - (begin - presentationTime(*showing)), 1);
    showing->pts = begin;
  }

  // Emits the buffered packets up to the last one that is shown. The rest stay buffered, since they are needed only if
  // another shown picture follows.
  void emitBuffered(TimeSpan span, const PacketCallback& callback) {
    const auto [begin, end] = spanInTicks(span, to_);
    if (span.begin == TimeSpan::kLatest) return;
    if (!std::exchange(begun_, true)) startAt(begin);
    for (TrackPacket& packet : buffered_) {
      packet.discard = packet.discard || presentationTime(packet) < begin || presentationTime(packet) >= end;
      if (!packet.discard && span.end != TimeSpan::kLatest)
        packet.duration = std::min(packet.duration, end - presentationTime(packet));
    }
    const auto needed = std::ranges::find(buffered_.rbegin(), buffered_.rend(), false, &TrackPacket::discard).base();
    std::for_each(buffered_.begin(), needed, [&](TrackPacket& packet) { callback(std::move(packet)); });
    buffered_.erase(buffered_.begin(), needed);
  }

  Rational from_;
  Rational to_;
  std::vector<TrackPacket> buffered_;
  bool begun_ = false;
  bool ended_ = false;
};

// Sets the fields of FLAC's STREAMINFO header that an edit makes false to 0, which means unknown.
void clearFlacTotals(std::vector<uint8_t>& setup) {
  constexpr size_t kStreamInfoBytes = 34;
  if (setup.size() != kStreamInfoBytes) return;
  std::fill(setup.begin() + 4, setup.begin() + 10, 0);  // the minimum and maximum frame size
  setup[13] &= 0xf0;                                    // the top four bits of the sample count
  std::fill(setup.begin() + 14, setup.end(), 0);        // the rest of that count, and the MD5 of all samples
}

}  // namespace

Track editedTrack(Track track) {
  if (track.kind == TrackKind::kAttachment) return track;
  if (track.kind == TrackKind::kAudio && sampleRateOf(track) > 0) {
    track.timeBase = {1, sampleRateOf(track)};
  } else if (toNanoseconds(1, track.timeBase) > kOneMillisecond) {
    track.timeBase = commonTimeBase(track.timeBase, kMillisecondTimeBase).value_or(track.timeBase);
  }
  if (track.kind == TrackKind::kAudio) setValue(track.parameters, parameter::kEdited, "1");
  if (track.codec == "flac") clearFlacTotals(track.setup);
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
