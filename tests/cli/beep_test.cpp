// A seeded property test. It makes a recording with random streams and gaps, cuts and joins it at random, exports it,
// and expects each beep on its flashing frame. RDV_BEEP_ROUNDS sets how many seeds each of its groups tries.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <random>
#include <stdexcept>

#include "beeps.h"

namespace rdv::test {
namespace {

constexpr int kGroups = 8;

struct Coding {
  const char* extension;
  const char* audio;
  bool lossless;
  bool keepsGaps;   // FFmpeg writes gaps in the sound and the picture as such
  bool exactTimes;  // to the sample
};

constexpr auto kCodings = std::to_array<Coding>({
    {"mkv", "flac", true, true, false},
    {"mkv", "pcm_s16le", true, true, false},
    {"mkv", "aac", false, true, false},
    {"mkv", "libopus", false, false, false},
    {"mkv", "libvorbis", false, false, false},
    {"mkv", "libmp3lame", false, false, false},
    {"nut", "pcm_s24le", true, true, true},
    {"nut", "flac", true, true, true},
    {"mov", "pcm_s16le", true, false, true},
    {"mov", "alac", true, false, true},
    {"mp4", "aac", false, false, true},
    {"ts", "aac", false, true, false},
    {"ts", "ac3", false, false, false},
});

struct Flash {
  double time = 0;  // since the first frame of the recording that has it
  double lag = 0;   // of its beep in the source
};

// A recording on its way, with what it must still hold.
struct Recording {
  std::string name;
  std::vector<Flash> flashes;
  double seconds = 0;  // from its first frame to the end of its last
};

class Beeps : public BeepWorkspace, public testing::WithParamInterface<int> {
 protected:
  int between(int least, int most) { return least + static_cast<int>(random_() % (most - least + 1)); }
  bool oneIn(int count) { return between(1, count) == 1; }
  template <class Value>
  Value oneOf(std::initializer_list<Value> values) {
    return values.begin()[between(0, static_cast<int>(values.size()) - 1)];
  }

  void command(const std::string& line) {
    story_ += line + "\n";
    const Outcome outcome = run("set -e\n" + line);
    if (outcome.code != 0) throw std::runtime_error(story_ + outcome.err);
  }

  // Flashes are a second apart. A gap lies between two of them.
  BeepClip randomClip(const Coding& coding, int sampleRate) {
    BeepClip clip{coding.extension, coding.audio, sampleRate};
    std::tie(clip.rateNumerator, clip.rateDenominator) =
        oneOf<std::pair<int, int>>({{10, 1}, {25, 1}, {30, 1}, {30'000, 1001}});
    const auto frameAt = [&](double seconds) { return static_cast<int>(seconds / clip.timeOf(1)); };
    const int seconds = between(4, 6);
    clip.frames = frameAt(seconds);
    clip.flashes.clear();
    for (int second = 1; second < seconds; ++second) clip.flashes.push_back(frameAt(second) + between(0, 1));
    clip.soundSeconds = clip.timeOf(clip.frames) + (oneIn(3) ? between(-500, 700) / 1000.0 : 0);
    clip.tracks = oneIn(4) ? 2 : 1;
    if (!coding.keepsGaps) return clip;
    if (oneIn(2)) clip.gapTo = (clip.gapFrom = between(1, seconds - 2) + 0.4) + between(5, 300) / 1000.0;
    if (oneIn(3)) clip.idleTo = (clip.idleFrom = frameAt(between(1, seconds - 2) + 0.4)) + frameAt(0.4);
    if (oneIn(4)) {
      clip.soundFrom = between(1, 600) / 1000.0;
    } else if (oneIn(4)) {
      clip.firstFrame = between(1, frameAt(0.6));
    }
    return clip;
  }

  Recording encode(const std::string& stem, const BeepClip& clip) {
    const std::string source = makeBeeps(stem, clip);
    story_ +=
        fmt::format("# {}: {} at {} Hz, {}/{} fps from frame {}, idle {}-{}, sound {}-{} s, gap {}-{} s\n", source,
                    clip.audio, clip.sampleRate, clip.rateNumerator, clip.rateDenominator, clip.firstFrame,
                    clip.idleFrom, clip.idleTo, clip.soundFrom, clip.soundSeconds, clip.gapFrom, clip.gapTo);
    command(fmt::format("rdvenc -f --verify --keyint 1 {}", source));
    Recording recording{stem + ".rdv", {}, clip.timeOf(clip.frames - clip.firstFrame)};
    const std::vector<double> lags = lagsIn(source);
    EXPECT_EQ(lags.size(), clip.flashes.size()) << story_;
    for (size_t i = 0; i < lags.size(); ++i) {
      recording.flashes.push_back({clip.timeOf(clip.flashes[i] - clip.firstFrame), lags[i]});
    }
    return recording;
  }

  // Returns a time near a flash, on the given side of it, that divides neither a flash nor a beep.
  double cutNear(const Recording& recording, size_t index, bool after) {
    const Flash& flash = recording.flashes[index];
    const double distance = (oneIn(2) ? between(3, 30) : between(3, 400)) / 1000.0;
    const double time = after ? flash.time + 0.11 + distance : flash.time + std::min(flash.lag, 0.0) - distance;
    return std::round(std::clamp(time, 0.0, recording.seconds) * 1000) / 1000;
  }

  // Returns the flags that keep the flashes from `first` to `last`, and changes the recording to what they give.
  std::string choose(Recording& recording, size_t first, size_t last) {
    const double from = first == 0 && oneIn(3) ? 0 : cutNear(recording, first, false);
    const double to = last + 1 == recording.flashes.size() && oneIn(3) ? 0 : cutNear(recording, last, true);
    recording.flashes = {&recording.flashes[first], &recording.flashes[last] + 1};
    for (Flash& flash : recording.flashes) flash.time -= from;
    recording.seconds = (to > 0 ? to : recording.seconds) - from;
    return (from > 0 ? fmt::format(" --from {}", from) : "") + (to > 0 ? fmt::format(" --to {}", to) : "");
  }

  std::string chooseAny(Recording& recording) {
    const int first = between(0, static_cast<int>(recording.flashes.size()) - 1);
    return choose(recording, first, between(first, static_cast<int>(recording.flashes.size()) - 1));
  }

  Recording cut(Recording recording, const std::string& name, size_t first, size_t last) {
    const std::string flags = choose(recording, first, last);
    command(fmt::format("rdvenc -f --verify {}{} -o {}", std::exchange(recording.name, name), flags, name));
    return recording;
  }

  // Splits at a frame, which the join must undo exactly.
  Recording splitAndJoin(Recording recording, const std::string& source) {
    const int frame = between(1, 25);
    command(fmt::format("rdvenc -f {0} --frames :{1} -o 1.rdv; rdvenc -f {2} --frames {1}: -o 2.rdv",
                        oneIn(2) ? source : recording.name, frame, oneIn(2) ? source : recording.name));
    command("rdvenc -f --join 1.rdv 2.rdv -o whole.rdv; rdvdec --verify whole.rdv --against " + source);
    recording.name = "whole.rdv";
    return recording;
  }

  Recording join(Recording first, const Recording& second) {
    command(
        fmt::format("rdvenc -f --join {} {} {} -o joined.rdv", oneIn(2) ? "--no-gaps" : "", first.name, second.name));
    first.flashes.insert(first.flashes.end(), second.flashes.begin(), second.flashes.end());
    first.name = "joined.rdv";
    first.seconds = 0;  // which only the join knows, so no cut follows
    return first;
  }

  Recording edit(const Coding& coding, const BeepClip& clip) {
    Recording whole = encode("a", clip);
    const size_t last = whole.flashes.size() - 1;
    if (whole.flashes.size() < 3) return whole;
    switch (between(0, 4)) {
      case 0:
        return whole;
      case 1:
        return cut(cut(whole, "once.rdv", between(0, 1), last), "twice.rdv", 0, between(0, 1));
      case 2:
        return splitAndJoin(whole, "a." + clip.extension);
      case 3: {
        const Recording start = cut(whole, "1.rdv", 0, 0);
        return join(start, cut(whole, "2.rdv", between(1, 2), last));
      }
      default: {
        BeepClip other = randomClip(coding, clip.sampleRate);
        other.tracks = clip.tracks;
        const Recording start = oneIn(2) ? whole : cut(whole, "1.rdv", 0, 1);
        return join(start, encode("b", other));
      }
    }
  }

  void tryOut(int seed) {
    random_.seed(seed);
    story_ = fmt::format("seed {}\n", seed);
    const Coding& coding = kCodings[seed % kCodings.size()];
    const int sampleRate = coding.audio == std::string("libopus") ? 48'000 : oneOf({32'000, 44'100, 48'000});
    const BeepClip clip = randomClip(coding, sampleRate);
    Recording recording = edit(coding, clip);
    const std::string kind = oneOf<std::string>({"mkv", "mkv", "nut", "mov", "avi", "mp4", "webm"});
    const bool sharing = kind == "mp4" || kind == "webm";
    const std::string flags = recording.seconds > 0 && oneIn(2) ? chooseAny(recording) : "";
    command(fmt::format("rdvdec -f {}{}{} -o out.{}", recording.name, flags, sharing ? "" : " --verify", kind));

    // Matroska rounds the times of the export, and AVI may. In a source they are rounded before rdv sees them, which
    // leaves the lag there uncertain by as much again.
    const bool exact = coding.lossless && coding.exactTimes && (kind == "nut" || kind == "mov");
    const double tolerance = exact ? 2.0 / sampleRate : coding.exactTimes ? 0.001 : 0.0015;
    for (int track = 0; track < (sharing ? 1 : clip.tracks); ++track) {
      SCOPED_TRACE(story_);
      const std::vector<double> lags = lagsIn("out." + kind, track);
      ASSERT_EQ(lags.size(), recording.flashes.size());
      for (size_t i = 0; i < lags.size(); ++i)
        EXPECT_NEAR(lags[i], recording.flashes[i].lag, tolerance) << "beep " << i;
    }
  }

  std::mt19937 random_;  // NOLINT(bugprone-random-generator-seed)
  std::string story_;    // what has been done, for a failure's message
};

TEST_P(Beeps, StayOnTheirFrames) {
  const char* asked = std::getenv("RDV_BEEP_ROUNDS");
  const int rounds = asked != nullptr ? std::stoi(asked) : 5;
  for (int round = 0; round < rounds; ++round) EXPECT_NO_THROW(tryOut(round * kGroups + GetParam()));
}

INSTANTIATE_TEST_SUITE_P(Seeded, Beeps, testing::Range(0, kGroups));

}  // namespace
}  // namespace rdv::test
