#include "media/tracks/track_joiner.h"

#include <cstdlib>
#include <optional>
#include <utility>
#include <vector>

#include "media/audio/sound_timeline.h"
#include "media/tracks/track_cutter.h"

namespace rdv {
namespace {

// Joins any track but audio, by shifting timestamps.
class PacketJoiner final : public TrackJoiner {
 public:
  explicit PacketJoiner(Rational timeBase) : to_(timeBase) {}

  void beginPart(const Track& track, Nanoseconds shift) override {
    from_ = track.timeBase;
    shift_ = rescaleNearest(shift, kNanosecondTimeBase, to_);
  }

  void push(TrackPacket packet, const PacketCallback& callback) override {
    rescale(packet, from_, to_);
    if (packet.pts) packet.pts = shiftTicks(*packet.pts, shift_);
    if (packet.dts) packet.dts = shiftTicks(*packet.dts, shift_);
    callback(std::move(packet));
  }

 private:
  Rational from_;
  Rational to_;
  int64_t shift_ = 0;
};

// Joins audio, without a seam where a part continues exactly where a cut ended the previous one.
//
// A cut of lossy sound leaves packets in both parts: the packet that the cut divides, with opposite ends hidden, and
// the second part's pre-roll. The joiner holds back the last audible packet and the hidden packets after it. If the
// next part repeats that packet at the same position, the duplicates are dropped, which restores the original track.
class SoundJoiner final : public TrackJoiner {
 public:
  explicit SoundJoiner(Rational timeBase) : timeBase_(timeBase) {}

  void beginPart(const Track& track, Nanoseconds shift) override {
    timeline_.emplace(track, false);
    shift_ = shift;
    atSeam_ = last_.has_value();
  }

  void push(TrackPacket packet, const PacketCallback& callback) override {
    timeline_->push(std::move(packet), [&](SoundPacket&& sound) { add(std::move(sound), callback); });
  }

  void endPart(const PacketCallback& callback) override {
    timeline_->finish([&](SoundPacket&& sound) { add(std::move(sound), callback); });
    hidden_.clear();
  }

  void finish(const PacketCallback& callback) override { emitLast(callback); }

 private:
  // Each of two parts is positioned to the nearest sample, so a gap or overlap of this size is only rounding.
  static constexpr int64_t kRoundingSamples = 2;
  // An edit list may hide far more packets than a decoder needs as pre-roll. Only this many of the latest are kept.
  static constexpr size_t kMaxHiddenPackets = 256;

  void emitLast(const PacketCallback& callback) const {
    if (last_) callback(last_->withExactTimes(timeBase_));
  }

  void add(SoundPacket sound, const PacketCallback& callback) {
    sound.frames.clear();
    sound.position += rescaleNearest(shift_, kNanosecondTimeBase, sound.sampleTimeBase());
    // A packet without samples is treated as audible if it directly follows an audible packet of the same part.
    if (!sound.audible() && (sound.samples > 0 || !last_ || atSeam_ || !hidden_.empty())) {
      if (hidden_.size() == kMaxHiddenPackets) hidden_.erase(hidden_.begin());
      hidden_.push_back(std::move(sound));
      return;
    }
    if (std::exchange(atSeam_, false) && sound.rate == last_->rate && closeSeam(sound)) return;
    emitLast(callback);
    for (const SoundPacket& before : std::exchange(hidden_, {})) callback(before.withExactTimes(timeBase_));
    last_ = std::move(sound);
  }

  // Takes the first audible packet of a part. If it continues the previous part, the part's shift is adjusted so that
  // the two meet exactly. Returns true if the packet is the other half of `last_`, into which it has then been merged.
  bool closeSeam(SoundPacket& sound) {
    const int64_t millisecond = sound.rate / 1000;
    const auto repeatsLast = [&](const SoundPacket& candidate) {
      return candidate.packet.data == last_->packet.data &&
             std::abs(candidate.position - last_->position) <= millisecond;
    };
    // The cut fell either inside the last packet, or just after it, which then ends this part's pre-roll.
    const bool cutInsideLast = sound.hiddenFront > 0 && last_->hiddenBack > 0 && repeatsLast(sound);
    const bool cutAfterLast =
        !hidden_.empty() && sound.hiddenFront == 0 && last_->hiddenBack == 0 && repeatsLast(hidden_.back());
    int64_t correction = last_->audibleEnd() - sound.audibleBegin();
    if (cutInsideLast || cutAfterLast) correction = last_->position - (cutInsideLast ? sound : hidden_.back()).position;
    if (!cutInsideLast && !cutAfterLast && std::abs(correction) > kRoundingSamples) return false;
    shift_ = sound.timeOf(rescaleNearest(shift_, kNanosecondTimeBase, sound.sampleTimeBase()) + correction);
    sound.position += correction;
    for (SoundPacket& before : hidden_) before.position += correction;
    if (cutInsideLast || cutAfterLast) hidden_.clear();
    if (cutInsideLast) last_->hiddenBack = sound.hiddenBack;
    return cutInsideLast;
  }

  Rational timeBase_;
  std::optional<SoundTimeline> timeline_;
  Nanoseconds shift_ = 0;
  bool atSeam_ = false;              // an earlier part had an audible packet, and this one has had none yet
  std::optional<SoundPacket> last_;  // the last audible packet, not yet emitted
  std::vector<SoundPacket> hidden_;  // the hidden packets that followed it
};

}  // namespace

std::unique_ptr<TrackJoiner> makeTrackJoiner(const Track& joined) {
  if (joined.kind == TrackKind::kAudio) return std::make_unique<SoundJoiner>(joined.timeBase);
  return std::make_unique<PacketJoiner>(joined.timeBase);
}

}  // namespace rdv
