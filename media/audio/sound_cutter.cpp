#include "media/audio/sound_cutter.h"

#include <deque>
#include <numeric>
#include <utility>

#include "core/track/side_data_names.h"
#include "media/audio/sound_encoder.h"
#include "media/audio/sound_renderer.h"
#include "media/audio/sound_timeline.h"
#include "media/tracks/av_tracks.h"

namespace rdv {
namespace {

// Positions each packet and hides its samples outside the span. A subclass then decides what to emit.
class SoundCutter : public TrackCutter {
 public:
  SoundCutter(const Track& track, bool wantsFrames) : timeline_(track, wantsFrames) {}

  void push(TrackPacket packet, TimeSpan span, const PacketCallback& callback) final {
    timeline_.push(std::move(packet), [&](SoundPacket&& sound) { trim(sound, span, callback); });
  }

  void finish(TimeSpan span, const PacketCallback& callback) final {
    timeline_.finish([&](SoundPacket&& sound) { trim(sound, span, callback); });
  }

 protected:
  // Receives every packet, including those that are now wholly hidden.
  virtual void emit(SoundPacket& sound, const PacketCallback& callback) = 0;

  SoundTimeline timeline_;
  bool keepsStart_ = false;  // the cut removes nothing from the start of the track

 private:
  void trim(SoundPacket& sound, TimeSpan span, const PacketCallback& callback) {
    sound.hide(rescaleNearest(span.begin, kNanosecondTimeBase, sound.sampleTimeBase()) - sound.position,
               sound.position + sound.samples - rescaleNearest(span.end, kNanosecondTimeBase, sound.sampleTimeBase()));
    keepsStart_ = span.begin == TimeSpan::kEarliest;
    emit(sound, callback);
  }
};

// Removes the hidden samples, by encoding the remainder of a packet again.
class LosslessCutter final : public SoundCutter {
 public:
  // With `keepsPackets`, `coding` is the track's own, so whole packets are copied. Otherwise all are encoded again.
  LosslessCutter(const Track& track, SoundCoding coding, bool keepsPackets)
      : SoundCutter(track, !keepsPackets), coding_(std::move(coding)), keepsPackets_(keepsPackets) {}

 private:
  void emit(SoundPacket& sound, const PacketCallback& callback) override {
    // This is FLAC's smallest frame size. Fewer samples still fit, because a new encoder takes them for the last frame
    // of its stream, which may be shorter.
    constexpr int64_t kMinFlacFrameSamples = 16;
    if (!sound.audible()) return;
    const int64_t samples = sound.audibleEnd() - sound.audibleBegin();
    if (keepsPackets_ && samples == sound.samples) return callback(sound.withExactTimes({1, coding_.format.rate}));
    timeline_.ensureDecoded(sound);
    SoundCoding coding = coding_;
    if (coding.encoder == "flac") {
      coding.options.emplace_back("frame_size", std::to_string(std::max(samples, kMinFlacFrameSamples)));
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

// Keeps packets whole. Hidden packets wait in a queue that is trimmed to the pre-roll that a decoder needs, and the
// queue is emitted when an audible packet follows.
class LossyCutter final : public SoundCutter {
 public:
  LossyCutter(const Track& track, Rational timeBase)
      : SoundCutter(track, false), timeBase_(timeBase), hasBitReservoir_(track.codec == "mp3") {}

  [[nodiscard]] bool needsEarlyPacket(const TrackPacket& packet) const override {
    return findValue(packet.sideData, side_data::kNewSetup) != nullptr;
  }

 private:
  // Returns whether the pre-roll is long enough without its oldest packet. It must cover three things: the 80 ms that
  // Opus needs to converge, the overlap of a frame's transform with that of its neighbour, and MP3's bit reservoir,
  // through which a frame's data may begin 511 bytes before its own header.
  [[nodiscard]] bool canDropOldest() const {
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
    return time >= kMinTime && (!hasBitReservoir_ || bytes >= 2 * kReservoirBytes);
  }

  void emit(SoundPacket& sound, const PacketCallback& callback) override {
    // An undecodable packet of unknown length is kept if the packet before it was.
    const bool audible = sound.audible() || (sound.samples == 0 && sound.undecodable && previousAudible_);
    previousAudible_ = audible;
    begun_ = begun_ || audible;
    sound.frames.clear();
    preRoll_.push_back(std::move(sound));
    // The encoder's priming before time 0 affects the decoder's state for the whole track, so all of it is kept unless
    // the start is cut.
    const bool emitsQueue = audible || (keepsStart_ && !begun_ && preRoll_.back().position < 0);
    for (; emitsQueue && !preRoll_.empty(); preRoll_.pop_front()) callback(preRoll_.front().withExactTimes(timeBase_));
    for (; canDropOldest(); preRoll_.pop_front()) {
      // A new codec header applies to all later packets, so a packet that is dropped hands it on to the next.
      SideData& next = preRoll_[1].packet.sideData;
      const std::vector<uint8_t>* setup = findValue(preRoll_.front().packet.sideData, side_data::kNewSetup);
      if (setup != nullptr && findValue(next, side_data::kNewSetup) == nullptr)
        setValue(next, side_data::kNewSetup, *setup);
    }
  }

  Rational timeBase_;
  bool hasBitReservoir_;
  bool begun_ = false;               // an audible packet has been seen
  bool previousAudible_ = false;     // the previous packet was audible
  std::deque<SoundPacket> preRoll_;  // the hidden packets since the last audible one
};

// Returns a coding whose packets can be mixed with the track's own in one stream, if there is one.
std::optional<SoundCoding> compatibleCoding(const Track& track) {
  if (track.codec == "flac") return flacCodingFor(track);
  if (!isRawPcm(*toCodecParameters(track)) || avcodec_find_encoder_by_name(track.codec.c_str()) == nullptr) return {};
  return SoundCoding{track.codec, SoundFormat::of(track)};
}

}  // namespace

std::unique_ptr<TrackCutter> makeSoundCutter(Track& track, bool erases) {
  const Track source = std::exchange(track, editedTrack(track));
  if ((!isLossless(source) && !erases) || sampleRateOf(source) == 0 || !av::canDecode(source.codec)) {
    return std::make_unique<LossyCutter>(source, track.timeBase);
  }
  if (std::optional<SoundCoding> compatible = compatibleCoding(source))
    return std::make_unique<LosslessCutter>(source, *compatible, true);
  const SoundCoding pcm = pcmCodingFor(source);
  track = editedTrack(withMetadataFrom(SoundEncoder(pcm).track(), source));
  return std::make_unique<LosslessCutter>(source, pcm, false);
}

}  // namespace rdv
