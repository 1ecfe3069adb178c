#include "media/audio/sound_cutter.h"

#include <deque>
#include <numeric>
#include <utility>

#include "media/audio/sound_encoder.h"
#include "media/audio/sound_renderer.h"
#include "media/audio/sound_timeline.h"
#include "media/ffmpeg/side_data_names.h"
#include "media/tracks/tracks.h"

namespace rdv {
namespace {

class SoundCutter : public TrackCutter {
 public:
  SoundCutter(const Track& track, bool wantsSamples) : timeline_(track, wantsSamples) {}

  void push(TrackPacket packet, TimeSpan span, const PacketCallback& callback) final {
    timeline_.push(std::move(packet), [&](SoundPacket&& sound) { trim(sound, span, callback); });
  }

  void finish(TimeSpan span, const PacketCallback& callback) final {
    timeline_.finish([&](SoundPacket&& sound) { trim(sound, span, callback); });
  }

 protected:
  // Takes each packet, with the samples outside the span hidden.
  virtual void keep(SoundPacket& sound, const PacketCallback& callback) = 0;

  SoundTimeline timeline_;
  bool keepsStart_ = false;  // the part begins with the track

 private:
  void trim(SoundPacket& sound, TimeSpan span, const PacketCallback& callback) {
    sound.hide(rescaleNearest(span.begin, kNanosecond, sound.sample()) - sound.position,
               sound.position + sound.samples - rescaleNearest(span.end, kNanosecond, sound.sample()));
    keepsStart_ = span.begin == TimeSpan::kEarliest;
    keep(sound, callback);
  }
};

class LosslessCutter final : public SoundCutter {
 public:
  // With `keepsPackets`, the coding is the track's own.
  LosslessCutter(const Track& track, SoundCoding coding, bool keepsPackets)
      : SoundCutter(track, !keepsPackets), coding_(std::move(coding)), keepsPackets_(keepsPackets) {}

 private:
  void keep(SoundPacket& sound, const PacketCallback& callback) override {
    constexpr int64_t kSmallestFlacFrame = 16;  // but for the last, which a fresh encoder takes this one for
    if (!sound.audible()) return;
    const int64_t samples = sound.audibleEnd() - sound.audibleBegin();
    if (keepsPackets_ && samples == sound.samples) return callback(sound.restated({1, coding_.format.rate}));
    timeline_.decodeAlone(sound);
    SoundCoding coding = coding_;
    if (coding.encoder == "flac") {
      coding.options.emplace_back("frame_size", std::to_string(std::max(samples, kSmallestFlacFrame)));
    }
    SoundEncoder encoder(coding);
    SoundRenderer renderer(coding.format);
    const SoundRenderer::Callback encode = [&](const SampleRun& run) { encoder.write(run, callback); };
    renderer.render(sound, encode);
    renderer.finish(encode);
    encoder.finish(callback);
  }

  SoundCoding coding_;
  bool keepsPackets_;
};

class LossyCutter final : public SoundCutter {
 public:
  LossyCutter(const Track& track, Rational timeBase)
      : SoundCutter(track, false), timeBase_(timeBase), hasReservoir_(track.codec == "mp3") {}

  [[nodiscard]] bool needsEarly(const TrackPacket& packet) const override {
    return findValue(packet.sideData, side_data::kNewSetup) != nullptr;
  }

 private:
  // Whether a decoder settles on the pre-roll without its first packet. Opus asks for 80 ms, a transform overlaps its
  // neighbour, and an MP3 frame may begin 511 bytes before its own header.
  [[nodiscard]] bool firstIsSpare() const {
    constexpr size_t kMinPackets = 2;
    constexpr Nanoseconds kMinTime = 80 * kOneMillisecond;
    constexpr size_t kReservoirBytes = 511;
    if (preRoll_.size() <= kMinPackets) return false;
    Nanoseconds time = 0;
    size_t bytes = 0;
    for (size_t i = 1; i < preRoll_.size(); ++i) {
      time += preRoll_[i].timeOf(preRoll_[i].samples);
      if (i + 1 < preRoll_.size()) bytes += preRoll_[i].packet.data.size();
    }
    return time >= kMinTime && (!hasReservoir_ || bytes >= 2 * kReservoirBytes);
  }

  void keep(SoundPacket& sound, const PacketCallback& callback) override {
    const bool audible = sound.audible() || (sound.samples == 0 && sound.broken && playing_);
    playing_ = audible;
    begun_ = begun_ || audible;
    sound.frames.clear();
    preRoll_.push_back(std::move(sound));
    // What the track itself hides at its start shapes the state of the decoder for good, so that stays.
    const bool passes = audible || (keepsStart_ && !begun_ && preRoll_.back().position < 0);
    for (; passes && !preRoll_.empty(); preRoll_.pop_front()) callback(preRoll_.front().restated(timeBase_));
    for (; firstIsSpare(); preRoll_.pop_front()) {
      // A new setup holds for all that follows.
      SideData& next = preRoll_[1].packet.sideData;
      const std::vector<uint8_t>* setup = findValue(preRoll_.front().packet.sideData, side_data::kNewSetup);
      if (setup != nullptr && findValue(next, side_data::kNewSetup) == nullptr)
        setValue(next, side_data::kNewSetup, *setup);
    }
  }

  Rational timeBase_;
  bool hasReservoir_;
  bool begun_ = false;
  bool playing_ = false;             // the last packet was kept for its own sake
  std::deque<SoundPacket> preRoll_;  // the hidden packets since then
};

// The coding in which a shortened packet fits among the track's own.
std::optional<SoundCoding> ownCoding(const Track& track) {
  if (track.codec == "flac") return asFlac(track);
  if (!isPlainPcm(*parametersOf(track)) || avcodec_find_encoder_by_name(track.codec.c_str()) == nullptr) return {};
  return SoundCoding{track.codec, SoundFormat::of(track)};
}

}  // namespace

std::unique_ptr<TrackCutter> makeSoundCutter(Track& track) {
  const Track source = std::exchange(track, editedTrack(track));
  if (!isLossless(source) || sampleRateOf(source) == 0 || !av::canDecode(source.codec)) {
    return std::make_unique<LossyCutter>(source, track.timeBase);
  }
  if (std::optional<SoundCoding> own = ownCoding(source)) return std::make_unique<LosslessCutter>(source, *own, true);
  const SoundCoding pcm = asPcm(source);
  track = editedTrack(withCodingOf(SoundEncoder(pcm).track(), source));
  return std::make_unique<LosslessCutter>(source, pcm, false);
}

}  // namespace rdv
