#include "media/audio/sound_converters.h"

#include <fmt/core.h>

#include <utility>

#include "core/time_base.h"
#include "media/audio/sound_encoder.h"
#include "media/audio/sound_mixer.h"
#include "media/audio/sound_renderer.h"
#include "media/audio/sound_timeline.h"
#include "media/tracks/av_tracks.h"

namespace rdv {
namespace {

class SoundCopier final : public TrackConverter {
 public:
  SoundCopier(const Track& track, HiddenSampleMarks marks) : track_(track), marks_(marks), timeline_(track, false) {
    if (marks == HiddenSampleMarks::kExactTimes && sampleRateOf(track) > 0) track_.timeBase = {1, sampleRateOf(track)};
  }

  [[nodiscard]] Track track() const override { return track_; }

  void convert(const TrackPacket& packet, const PacketCallback& callback) override {
    timeline_.push(packet, [&](SoundPacket&& sound) { callback(withMarks(sound)); });
  }

  void finish(const PacketCallback& callback) override {
    timeline_.finish([&](SoundPacket&& sound) { callback(withMarks(sound)); });
  }

 private:
  TrackPacket withMarks(SoundPacket& sound) const {
    if (marks_ == HiddenSampleMarks::kExactTimes) return sound.withExactTimes(track_.timeBase);
    if (!sound.packet.pts) {
      sound.packet.pts = sound.packet.dts = rescaleNearest(sound.position, sound.sampleTimeBase(), track_.timeBase);
      sound.packet.duration = rescaleNearest(sound.samples, sound.sampleTimeBase(), track_.timeBase);
    }
    // Matroska has no mark for the front of a packet. The codec delay covers that, or else a wholly hidden packet is
    // marked as being all padding.
    const bool hidesAll = !sound.audible() && marks_ == HiddenSampleMarks::kDiscardPadding;
    SkipSamples{0, static_cast<uint32_t>(hidesAll ? sound.samples : sound.hiddenBack)}.storeIn(sound.packet);
    return std::move(sound.packet);
  }

  Track track_;
  HiddenSampleMarks marks_;
  SoundTimeline timeline_;
};

class SoundRecoder final : public TrackConverter {
 public:
  SoundRecoder(const std::map<uint32_t, Track>& tracks, const SoundCoding& coding, std::optional<Nanoseconds> start)
      : rate_(coding.format.rate),
        encoder_(coding, start ? std::optional(rescaleNearest(*start, kNanosecondTimeBase, {1, rate_})) : std::nullopt),
        track_(withMetadataFrom(encoder_.track(), tracks.size() == 1 ? tracks.begin()->second : Track())) {
    for (const auto& [number, track] : tracks) inputs_.try_emplace(number, track, coding.format, inputs_.size());
    if (tracks.size() > 1) mixer_.emplace(coding.format, tracks.size());
  }

  [[nodiscard]] Track track() const override { return track_; }

  void convert(const TrackPacket& packet, const PacketCallback& callback) override {
    Input& input = inputs_.at(packet.track);
    input.timeline.push(packet, [&](SoundPacket&& sound) { render(input, sound, callback); });
  }

  void finish(const PacketCallback& callback) override {
    for (auto& entry : inputs_) {
      Input& input = entry.second;
      input.timeline.finish([&](SoundPacket&& sound) { render(input, sound, callback); });
      input.renderer.finish([&](const SampleRun& run) { write(input, run, callback); });
    }
    if (mixer_) mixer_->finish([&](const SampleRun& mix) { encoder_.write(mix, callback); });
    encoder_.finish(callback);
  }

  [[nodiscard]] std::string loss() const override {
    return describeSoundLoss(undecodablePackets_, encoder_.dropped() + (mixer_ ? mixer_->dropped() : 0), rate_);
  }

 private:
  struct Input {
    Input(const Track& track, const SoundFormat& format, size_t mixerIndex)
        : timeline(track, true), renderer(format), index(mixerIndex) {}

    SoundTimeline timeline;
    SoundRenderer renderer;
    size_t index;  // among the mixer's inputs
  };

  void render(Input& input, const SoundPacket& sound, const PacketCallback& callback) {
    if (sound.undecodable && sound.audible()) ++undecodablePackets_;
    input.renderer.render(sound, [&](const SampleRun& run) { write(input, run, callback); });
  }

  void write(const Input& input, const SampleRun& run, const PacketCallback& callback) {
    if (!mixer_) return encoder_.write(run, callback);
    mixer_->add(input.index, run, [&](const SampleRun& mix) { encoder_.write(mix, callback); });
  }

  int rate_;
  SoundEncoder encoder_;
  Track track_;
  std::map<uint32_t, Input> inputs_;
  std::optional<SoundMixer> mixer_;
  int64_t undecodablePackets_ = 0;  // counts the packets that should play but cannot be decoded
};

}  // namespace

std::string describeSoundLoss(int64_t undecodablePackets, int64_t overlappingSamples, int rate) {
  if (undecodablePackets > 0)
    return fmt::format("{} of its packets cannot be decoded, and silence stands in their place", undecodablePackets);
  const int64_t milliseconds = overlappingSamples * 1000 / rate;
  // Overlaps of up to 2 ms come from rounded timestamps, and are not worth a warning.
  return milliseconds > 2 ? fmt::format("{} ms of its sound overlap other sound, and are left out", milliseconds) : "";
}

std::unique_ptr<TrackConverter> makeSoundCopier(const Track& track, HiddenSampleMarks marks) {
  return std::make_unique<SoundCopier>(track, marks);
}

std::unique_ptr<TrackConverter> makeSoundRecoder(const std::map<uint32_t, Track>& tracks, const SoundCoding& coding,
                                                 std::optional<Nanoseconds> start) {
  return std::make_unique<SoundRecoder>(tracks, coding, start);
}

}  // namespace rdv
