#include "media/tracks/track_joiner.h"

#include <cstdlib>
#include <optional>
#include <utility>
#include <vector>

#include "media/audio/sound_timeline.h"
#include "media/tracks/track_cutter.h"

namespace rdv {
namespace {

class PacketJoiner final : public TrackJoiner {
 public:
  explicit PacketJoiner(Rational timeBase) : to_(timeBase) {}

  void beginPart(const Track& track, Nanoseconds shift) override {
    from_ = track.timeBase;
    shift_ = rescaleNearest(shift, kNanosecond, to_);
  }

  void push(TrackPacket packet, const PacketCallback& callback) override {
    rescale(packet, from_, to_);
    if (packet.pts) packet.pts = movedTicks(*packet.pts, shift_);
    if (packet.dts) packet.dts = movedTicks(*packet.dts, shift_);
    callback(std::move(packet));
  }

 private:
  Rational from_;
  Rational to_;
  int64_t shift_ = 0;
};

// Where a part goes on exactly where a cut has ended the one before, the two become the track that they were.
class SoundJoiner final : public TrackJoiner {
 public:
  explicit SoundJoiner(Rational timeBase) : timeBase_(timeBase) {}

  void beginPart(const Track& track, Nanoseconds shift) override {
    timeline_.emplace(track, false);
    shift_ = shift;
    atJoint_ = last_.has_value();
  }

  void push(TrackPacket packet, const PacketCallback& callback) override {
    timeline_->push(std::move(packet), [&](SoundPacket&& sound) { add(std::move(sound), callback); });
  }

  void endPart(const PacketCallback& callback) override {
    timeline_->finish([&](SoundPacket&& sound) { add(std::move(sound), callback); });
    hidden_.clear();
  }

  void finish(const PacketCallback& callback) override {
    if (last_) callback(last_->restated(timeBase_));
  }

 private:
  // The part and the one before it are each placed to the nearest sample.
  static constexpr int64_t kRoundingSamples = 2;
  // An edit list may hide far more than a decoder needs, which is then not held back.
  static constexpr size_t kMaxHiddenPackets = 256;

  void add(SoundPacket sound, const PacketCallback& callback) {
    sound.frames.clear();
    sound.position += rescaleNearest(shift_, kNanosecond, sound.sample());
    if (!sound.audible() && (sound.samples > 0 || !last_ || atJoint_ || !hidden_.empty())) {
      if (hidden_.size() == kMaxHiddenPackets) hidden_.erase(hidden_.begin());
      hidden_.push_back(std::move(sound));
      return;
    }
    if (std::exchange(atJoint_, false) && sound.rate == last_->rate && closeJoint(sound)) return;
    finish(callback);
    for (const SoundPacket& before : std::exchange(hidden_, {})) callback(before.restated(timeBase_));
    last_ = std::move(sound);
  }

  // Takes a part's first audible packet. Returns true if that only completes the last one.
  bool closeJoint(SoundPacket& sound) {
    const int64_t millisecond = sound.rate / 1000;
    const auto repeatsLast = [&](const SoundPacket& own) {
      return own.packet.data == last_->packet.data && std::abs(own.position - last_->position) <= millisecond;
    };
    const bool completes = sound.hiddenFront > 0 && last_->hiddenBack > 0 && repeatsLast(sound);
    const bool follows =
        !hidden_.empty() && sound.hiddenFront == 0 && last_->hiddenBack == 0 && repeatsLast(hidden_.back());
    int64_t early = last_->audibleEnd() - sound.audibleBegin();
    if (completes || follows) early = last_->position - (completes ? sound : hidden_.back()).position;
    if (!completes && !follows && std::abs(early) > kRoundingSamples) return false;
    shift_ = sound.timeOf(rescaleNearest(shift_, kNanosecond, sound.sample()) + early);
    sound.position += early;
    for (SoundPacket& before : hidden_) before.position += early;
    if (completes || follows) hidden_.clear();
    if (completes) last_->hiddenBack = sound.hiddenBack;
    return completes;
  }

  Rational timeBase_;
  std::optional<SoundTimeline> timeline_;
  Nanoseconds shift_ = 0;
  bool atJoint_ = false;             // this part has had no audible packet, and an earlier one has
  std::optional<SoundPacket> last_;  // the last audible packet, which waits for the next
  std::vector<SoundPacket> hidden_;  // since then
};

}  // namespace

std::unique_ptr<TrackJoiner> makeTrackJoiner(const Track& joined) {
  if (joined.kind == TrackKind::kAudio) return std::make_unique<SoundJoiner>(joined.timeBase);
  return std::make_unique<PacketJoiner>(joined.timeBase);
}

}  // namespace rdv
