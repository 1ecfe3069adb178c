#include "media/audio/sound_converters.h"

#include <fmt/core.h>

#include <utility>

#include "core/time_base.h"
#include "media/audio/sound_encoder.h"
#include "media/audio/sound_mixer.h"
#include "media/audio/sound_renderer.h"
#include "media/audio/sound_timeline.h"
#include "media/tracks/tracks.h"

namespace rdv {
namespace {

class SoundCopier final : public TrackConverter {
 public:
  SoundCopier(const Track& track, SoundMarks marks) : track_(track), marks_(marks), timeline_(track, false) {
    if (marks == SoundMarks::kExactTimes && sampleRateOf(track) > 0) track_.timeBase = {1, sampleRateOf(track)};
  }

  [[nodiscard]] Track track() const override { return track_; }

  void convert(const TrackPacket& packet, const PacketCallback& callback) override {
    timeline_.push(packet, [&](SoundPacket&& sound) { callback(marked(sound)); });
  }

  void finish(const PacketCallback& callback) override {
    timeline_.finish([&](SoundPacket&& sound) { callback(marked(sound)); });
  }

 private:
  TrackPacket marked(SoundPacket& sound) const {
    if (marks_ == SoundMarks::kExactTimes) return sound.restated(track_.timeBase);
    if (!sound.packet.pts) {
      sound.packet.pts = sound.packet.dts = rescaleNearest(sound.position, sound.sample(), track_.timeBase);
      sound.packet.duration = rescaleNearest(sound.samples, sound.sample(), track_.timeBase);
    }
    const bool whole = !sound.audible() && marks_ == SoundMarks::kDiscardPadding;
    SkipSamples{0, static_cast<uint32_t>(whole ? sound.samples : sound.hiddenBack)}.setIn(sound.packet);
    return std::move(sound.packet);
  }

  Track track_;
  SoundMarks marks_;
  SoundTimeline timeline_;
};

class SoundRecoder final : public TrackConverter {
 public:
  SoundRecoder(const std::map<uint32_t, Track>& tracks, const SoundCoding& coding, std::optional<Nanoseconds> start)
      : rate_(coding.format.rate),
        encoder_(coding, start ? std::optional(rescaleNearest(*start, kNanosecond, {1, rate_})) : std::nullopt),
        track_(withCodingOf(encoder_.track(), tracks.size() == 1 ? tracks.begin()->second : Track())) {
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
    if (broken_ > 0)
      return fmt::format("{} of its packets cannot be decoded, and silence stands in their place", broken_);
    const int64_t milliseconds = (encoder_.dropped() + (mixer_ ? mixer_->dropped() : 0)) * 1000 / rate_;
    // Rounded timestamps overlap by less.
    return milliseconds > 2 ? fmt::format("{} ms of its sound overlap other sound, and are left out", milliseconds)
                            : "";
  }

 private:
  struct Input {
    Input(const Track& track, const SoundFormat& format, size_t place)
        : timeline(track, true), renderer(format), index(place) {}

    SoundTimeline timeline;
    SoundRenderer renderer;
    size_t index;
  };

  void render(Input& input, const SoundPacket& sound, const PacketCallback& callback) {
    if (sound.broken && sound.audible()) ++broken_;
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
  int64_t broken_ = 0;
};

}  // namespace

std::unique_ptr<TrackConverter> makeSoundCopier(const Track& track, SoundMarks marks) {
  return std::make_unique<SoundCopier>(track, marks);
}

std::unique_ptr<TrackConverter> makeSoundRecoder(const std::map<uint32_t, Track>& tracks, const SoundCoding& coding,
                                                 std::optional<Nanoseconds> start) {
  return std::make_unique<SoundRecoder>(tracks, coding, start);
}

}  // namespace rdv
