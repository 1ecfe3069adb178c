#include "pipeline/edit/track_editor.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "container/event_packet.h"
#include "media/audio/sound_cutter.h"
#include "media/tracks/track_joiner.h"
#include "media/tracks/video_track.h"

namespace rdv {
namespace {

using SharedEdit = std::shared_ptr<const TrackEdit>;

TimeSpan spanOf(const TrackPacket& packet, Rational timeBase) {
  const Nanoseconds start = timeOf(packet, timeBase).value_or(TimeSpan::kEarliest);
  return {start, start + std::max<Nanoseconds>(toNanoseconds(packet.duration, timeBase), 0)};
}

// No event outside what is kept is left in the packets.
class EventEditor final : public TrackCutter {
 public:
  EventEditor(const Track& track, SharedEdit edit)
      : timeBase_(track.timeBase), isKeys_(isKeysTrack(track)), edit_(std::move(edit)) {}

  void push(TrackPacket packet, TimeSpan span, const PacketCallback& callback) override {
    const std::optional<EventPacket> whole = cutEventPacket(parseEventPacket(packet, timeBase_), span);
    if (!whole) return;
    for (const TimeSpan kept : edit_->gaps.keptParts(whole->span)) {
      for (const TimeSpan shown : isKeys_ ? edit_->keyGaps.keptParts(kept) : std::vector{kept}) {
        std::optional<EventPacket> part = cutEventPacket(*whole, shown);
        if (!part) continue;
        move(*part, edit_->gaps.close(shown.begin) - shown.begin);
        callback(toTrackPacket(*part, packet.track, timeBase_));
      }
    }
  }
  void finish(TimeSpan /*span*/, const PacketCallback& /*callback*/) override {}
  [[nodiscard]] bool needsEarlyPacket(const TrackPacket& /*packet*/) const override { return false; }

 private:
  void move(EventPacket& packet, Nanoseconds shift) const {
    packet.span = {packet.span.begin + shift, packet.span.end + shift};
    for (std::vector<Event>* events : {&packet.held, &packet.events}) {
      for (Event& event : *events) {
        event.time += shift;
        event.x = static_cast<int32_t>(int64_t{event.x} + edit_->pointerShiftX);
        event.y = static_cast<int32_t>(int64_t{event.y} + edit_->pointerShiftY);
      }
    }
  }

  Rational timeBase_;
  bool isKeys_;
  SharedEdit edit_;
};

// Takes packets that have been cut to the ends of the part, and removes the gaps.
class GapCloser : public TrackCutter {
 public:
  GapCloser(std::unique_ptr<TrackCutter> ends, Track track, SharedEdit edit)
      : track_(std::move(track)), edit_(std::move(edit)), ends_(std::move(ends)) {}

  void push(TrackPacket packet, TimeSpan span, const PacketCallback& callback) final {
    ends_->push(std::move(packet), span, [&](TrackPacket&& cut) { take(std::move(cut), callback); });
  }
  void finish(TimeSpan span, const PacketCallback& callback) final {
    ends_->finish(span, [&](TrackPacket&& cut) { take(std::move(cut), callback); });
    flush(callback);
  }
  [[nodiscard]] bool needsEarlyPacket(const TrackPacket& packet) const final { return ends_->needsEarlyPacket(packet); }

 protected:
  virtual void take(TrackPacket packet, const PacketCallback& callback) = 0;
  virtual void flush(const PacketCallback& /*callback*/) {}

  Track track_;
  SharedEdit edit_;

 private:
  std::unique_ptr<TrackCutter> ends_;
};

// This is for packets that stand alone: subtitles, data, and pictures that are all key frames. One that reaches across
// a gap stays one packet.
class CueGapCloser final : public GapCloser {
 public:
  using GapCloser::GapCloser;

 private:
  void take(TrackPacket packet, const PacketCallback& callback) override {
    const TimeSpan span = spanOf(packet, track_.timeBase);
    if (!edit_->gaps.keeps(span)) return;
    if (packet.pts || packet.dts) {
      const auto toTicks = [&](Nanoseconds time) {
        return rescaleNearest(edit_->gaps.close(time), kNanosecondTimeBase, track_.timeBase);
      };
      packet.pts = packet.dts = toTicks(span.begin);
      packet.duration = toTicks(span.end) - *packet.pts;
    }
    callback(std::move(packet));
  }
};

// Cuts out each piece of sound between two gaps, and joins the pieces, just as separate cuts and a join would.
class SoundGapCloser final : public GapCloser {
 public:
  using GapCloser::GapCloser;

 private:
  // This is more than any lossy decoder needs before the first sample that it plays.
  static constexpr Nanoseconds kPreRoll = kOneSecond;

  [[nodiscard]] TimeSpan piece() const {
    const std::span<const TimeSpan> gaps = edit_->gaps.spans();
    return {index_ == 0 ? TimeSpan::kEarliest : gaps[index_ - 1].end,
            index_ < gaps.size() ? gaps[index_].begin : TimeSpan::kLatest};
  }
  [[nodiscard]] bool isLastPiece() const { return index_ == edit_->gaps.spans().size(); }

  void take(TrackPacket packet, const PacketCallback& callback) override {
    if (!cutter_) beginPiece(callback);
    while (!isLastPiece() && spanOf(packet, track_.timeBase).begin >= piece().end) nextPiece(callback);
    feed(packet, callback);
    if (!isLastPiece() && isNeededFrom(edit_->gaps.spans()[index_].end, packet)) recent_.push_back(std::move(packet));
  }

  void flush(const PacketCallback& callback) override {
    if (!cutter_) return;
    while (!isLastPiece() && !recent_.empty()) nextPiece(callback);
    endPiece(callback);
    joiner_->finish(callback);
  }

  [[nodiscard]] bool isNeededFrom(Nanoseconds time, const TrackPacket& packet) const {
    return spanOf(packet, track_.timeBase).end > time - kPreRoll;
  }

  void feed(const TrackPacket& packet, const PacketCallback& callback) {
    if (!isNeededFrom(piece().begin, packet)) return;
    cutter_->push(packet, piece(), [&](TrackPacket&& cut) { joiner_->push(std::move(cut), callback); });
  }

  void beginPiece(const PacketCallback& callback) {
    Track track = track_;
    cutter_ = makeTrackCutter(track);
    joiner_->beginPart(track, index_ == 0 ? 0 : edit_->gaps.close(piece().begin) - piece().begin);
    for (const TrackPacket& packet : recent_) feed(packet, callback);
    std::erase_if(recent_, [&](const TrackPacket& packet) {
      return isLastPiece() || !isNeededFrom(edit_->gaps.spans()[index_].end, packet);
    });
  }

  void endPiece(const PacketCallback& callback) {
    cutter_->finish(piece(), [&](TrackPacket&& cut) { joiner_->push(std::move(cut), callback); });
    joiner_->endPart(callback);
  }

  void nextPiece(const PacketCallback& callback) {
    endPiece(callback);
    ++index_;
    beginPiece(callback);
  }

  std::unique_ptr<TrackJoiner> joiner_ = makeTrackJoiner(track_);
  std::unique_ptr<TrackCutter> cutter_;  // of the present piece
  size_t index_ = 0;                     // of that piece, and of the gap after it
  std::deque<TrackPacket> recent_;       // the packets that the next piece needs too
};

// Cuts a further video track and encodes it again as key frames, so that no picture from outside stays as a reference.
class VideoTrackEraser final : public TrackCutter {
 public:
  VideoTrackEraser(std::unique_ptr<TrackCutter> cutter, std::unique_ptr<TrackConverter> recoder)
      : cutter_(std::move(cutter)), recoder_(std::move(recoder)) {}

  void push(TrackPacket packet, TimeSpan span, const PacketCallback& callback) override {
    cutter_->push(std::move(packet), span, [&](TrackPacket&& cut) { recoder_->convert(cut, callback); });
  }
  void finish(TimeSpan span, const PacketCallback& callback) override {
    cutter_->finish(span, [&](TrackPacket&& cut) { recoder_->convert(cut, callback); });
    recoder_->finish(callback);
    if (const std::string loss = recoder_->loss(); !loss.empty())
      throw Error(ErrorKind::kFailed, "a further video track cannot be cut, since " + loss);
  }

 private:
  std::unique_ptr<TrackCutter> cutter_;
  std::unique_ptr<TrackConverter> recoder_;
};

std::unique_ptr<TrackCutter> makeEndsCutter(Track& track, const TrackEdit& edit) {
  if (track.kind == TrackKind::kAudio) return makeSoundCutter(track, edit.erases);
  std::unique_ptr<TrackCutter> cutter = makeTrackCutter(track);
  if (track.kind != TrackKind::kVideo) return cutter;
  std::unique_ptr<TrackConverter> recoder = makeVideoTrackRecoder(track);
  if (!recoder) return nullptr;
  track = recoder->track();
  return std::make_unique<VideoTrackEraser>(std::move(cutter), std::move(recoder));
}

}  // namespace

std::unique_ptr<TrackCutter> makeTrackEditor(Track& track, const SharedEdit& edit) {
  if (isInputTrack(track)) return std::make_unique<EventEditor>(track, edit);
  std::unique_ptr<TrackCutter> ends = makeEndsCutter(track, *edit);
  if (!ends || !edit->hasGaps) return ends;
  if (track.kind == TrackKind::kAudio) return std::make_unique<SoundGapCloser>(std::move(ends), track, edit);
  return std::make_unique<CueGapCloser>(std::move(ends), track, edit);
}

}  // namespace rdv
