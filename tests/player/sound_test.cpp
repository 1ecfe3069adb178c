// Tests SoundFeed against a simulated sound card, and SoundTrack on a recording with gaps in its audio.
#include <gtest/gtest.h>

#include <cmath>
#include <deque>
#include <numbers>

#include "container/writer.h"
#include "player/sound/sound_feed.h"
#include "player/sound/sound_track.h"
#include "recordings.h"
#include "tests/support/layouts.h"
#include "tests/support/memory_sink.h"

namespace rdv::player {
namespace {

class FakeSpeaker final : public Speaker {
 public:
  void queue(std::span<const float> values) override {
    for (size_t i = 0; i < values.size(); i += kSoundChannels) left.push_back(values[i]);
  }
  [[nodiscard]] int64_t queued() const override { return std::ssize(left); }
  void clear() override {
    left.clear();
    ++restarts;
  }
  std::vector<float> play(int samples) {
    std::vector<float> played(left.begin(), left.begin() + samples);
    left.erase(left.begin(), left.begin() + samples);
    return played;
  }

  std::deque<float> left;
  int restarts = 0;
};

constexpr int kPeriodSamples = kSoundRate / 25;
TimePoint period(int count) { return TimePoint() + count * SoundFeed::kPeriod; }

TEST(SoundFeed, StaysInStepWithASoundCardThatDrifts) {
  // The value of each sample is its own time in seconds.
  SoundFeed feed([](int64_t first, std::span<float> values) {
    for (int64_t i = 0; i < std::ssize(values); ++i) values[i] = static_cast<float>(toSeconds(first + i / 2, kSample));
  });
  for (const int extra : {0, 2, -2}) {
    FakeSpeaker speaker;
    Clock clock;
    clock.holdAt(7 * kOneSecond);
    clock.run(period(0));
    feed.restart();
    for (int i = 0; i < 3000; ++i) {
      feed.feed(speaker, clock, period(i), 1);
      ASSERT_NEAR(speaker.play(kPeriodSamples + extra).front(), 7.03 + i * 0.04, 0.062) << i;
    }
    // A drift of a tenth of a per cent adds up to 0.125 s in this time, so the sound is put back in step twice.
    EXPECT_EQ(speaker.restarts, extra == 0 ? 1 : 3);
  }
}

TEST(SoundFeed, AnotherSpeedKeepsThePitchAndThePace) {
  int64_t reached = 0;
  SoundFeed feed([&](int64_t first, std::span<float> values) {
    for (int64_t i = 0; i < std::ssize(values); ++i) {
      values[i] = static_cast<float>(std::sin(2 * std::numbers::pi * 500 * toSeconds(first + i / 2, kSample)));
    }
    reached = first;
  });
  for (const double speed : {0.25, 1.5, 4.0}) {
    FakeSpeaker speaker;
    Clock clock;
    clock.setSpeed(speed, period(0));
    clock.run(period(0));
    int crossings = 0;
    for (int i = 0; i < 50; ++i) {
      feed.feed(speaker, clock, period(i), 0.5);
      const std::vector<float> played = speaker.play(kPeriodSamples);
      for (size_t k = 1; k < played.size(); ++k) crossings += played[k - 1] < 0 && played[k] >= 0 ? 1 : 0;
      EXPECT_LT(std::ranges::max(played), 0.55);
    }
    EXPECT_NEAR(crossings, 1000, 30) << speed;
    EXPECT_NEAR(toSeconds(reached, kSample), 2.15 * speed, 0.1 + 0.1 * speed) << speed;
    EXPECT_EQ(speaker.restarts, 1);
  }
}

// Returns a sample of the test recording, which lasts 20 s from time 100 s. Its sound starts after half a second, lacks
// the tenth second and ends with the 15th.
int16_t valueAt(int64_t sample) {
  const bool present = sample >= kSoundRate / 2 && sample / kSoundRate != 9 && sample < 15 * kSoundRate;
  return present ? static_cast<int16_t>(sample % 30'011) : int16_t{0};
}

test::FileBytes recordingWithSound() {
  const test::Clip clip = test::randomClip({8, 8, test::layoutNamed("bgr0")}, 200, 1);
  const Track track{.codec = "pcm_s16le",
                    .timeBase = {1, 1000},
                    .parameters = {{"sample_rate", "48000"}, {"channel_layout", "stereo"}}};
  MemorySink sink;
  Writer writer(sink, {.tracks = {track}});
  writer.describe(CodecId::kScreen, {.format = clip.format, .timeBase = {1, 10}});
  const test::Packets packets = test::encodeClip(clip, CodecId::kScreen, 40);
  for (int64_t frame = 0; frame < 200; ++frame) {
    writer.writeFrame(test::viewsOf(packets)[frame], {1000 + frame, 1});
    const int64_t first = (frame + 5) * kSoundRate / 10;  // The sound is stored ahead of its picture.
    if (valueAt(first + 1) == 0) continue;
    std::vector<int16_t> values;
    values.reserve(kSoundRate / 10 * kSoundChannels);
    for (int i = 0; i < kSoundRate / 10 * kSoundChannels; ++i) values.push_back(valueAt(first + i / kSoundChannels));
    const auto* bytes = reinterpret_cast<const uint8_t*>(values.data());
    writer.writeTrackPacket(
        {.pts = 100'500 + 100 * frame, .duration = 100, .data = {bytes, bytes + 2 * values.size()}});
  }
  writer.finish();
  return sink.bytes();
}

TEST(SoundTrack, GivesTheRightSamplesFromAnyPlaceAndSilenceWhereThereAreNone) {
  test::PlayerHarness harness(test::makeMemoryFile(recordingWithSound()));
  SoundTrack track(harness.spool, harness.indexer.frameTable());
  track.choose(0);
  std::vector<float> values(kSoundRate / 2 * kSoundChannels);
  for (const double seconds : {0.2, 0.7, 0.4, 12.0, 7.9, 8.4, 8.9, 9.7, 3.0, 14.8, 18.0, 4.1, 0.0}) {
    const auto first = static_cast<int64_t>(seconds * kSoundRate);
    track.read(first, values);
    for (int64_t i = 0; i < std::ssize(values); ++i) {
      ASSERT_EQ(values[i] * 32768, valueAt(first + i / kSoundChannels)) << seconds << " s, value " << i;
    }
  }
}

}  // namespace
}  // namespace rdv::player
