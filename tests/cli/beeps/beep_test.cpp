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

// The container and the audio codec of a source file.
struct SourceFormat {
  const char* extension;
  const char* audio;
  bool lossless;
  bool keepsGaps;   // FFmpeg can write gaps in the sound and in the picture.
  bool exactTimes;  // The timestamps are exact to the sample.
};

constexpr auto kSourceFormats = std::to_array<SourceFormat>({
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
  double time = 0;  // Seconds from the first frame of its recording to the flash.
  double lag = 0;   // Seconds from the flash to its beep in the source file.
};

// An .rdv file, and the flashes that it must contain after the edits so far.
struct Recording {
  std::string name;
  std::vector<Flash> flashes;
  double seconds = 0;  // The time from its first frame to the end of its last, or 0 if that is unknown.
};

class Beeps : public BeepWorkspace, public testing::WithParamInterface<int> {
 protected:
  // The range includes both ends.
  int randomInt(int min, int max) { return min + static_cast<int>(random_() % (max - min + 1)); }
  bool oneIn(int count) { return randomInt(1, count) == 1; }
  template <class Value>
  Value oneOf(std::initializer_list<Value> values) {
    return values.begin()[randomInt(0, static_cast<int>(values.size()) - 1)];
  }

  // Runs the command and logs it. A failure throws, because the later steps of the seed need its output.
  void runStep(const std::string& line) {
    log_ += line + "\n";
    const Outcome outcome = run(line);
    if (outcome.code != 0) throw std::runtime_error(log_ + outcome.err);
  }

  // Flashes are a second apart. A gap lies between two of them.
  BeepClip randomClip(const SourceFormat& format, int sampleRate) {
    BeepClip clip{format.extension, format.audio, sampleRate};
    std::tie(clip.rateNumerator, clip.rateDenominator) =
        oneOf<std::pair<int, int>>({{10, 1}, {25, 1}, {30, 1}, {30'000, 1001}});
    const auto frameAt = [&](double seconds) { return static_cast<int>(seconds / clip.timeOf(1)); };
    const int seconds = randomInt(4, 6);
    clip.frames = frameAt(seconds);
    clip.flashes.clear();
    for (int second = 1; second < seconds; ++second) clip.flashes.push_back(frameAt(second) + randomInt(0, 1));
    clip.soundSeconds = clip.timeOf(clip.frames) + (oneIn(3) ? randomInt(-500, 700) / 1000.0 : 0);
    clip.tracks = oneIn(4) ? 2 : 1;
    if (!format.keepsGaps) return clip;
    if (oneIn(2)) {
      clip.gapFrom = randomInt(1, seconds - 2) + 0.4;
      clip.gapTo = clip.gapFrom + randomInt(5, 300) / 1000.0;
    }
    if (oneIn(3)) {
      clip.idleFrom = frameAt(randomInt(1, seconds - 2) + 0.4);
      clip.idleTo = clip.idleFrom + frameAt(0.4);
    }
    if (oneIn(4)) {
      clip.soundFrom = randomInt(1, 600) / 1000.0;
    } else if (oneIn(4)) {
      clip.firstFrame = randomInt(1, frameAt(0.6));
    }
    return clip;
  }

  Recording encode(const std::string& stem, const BeepClip& clip) {
    const std::string source = makeBeeps(stem, clip);
    log_ += fmt::format("# {}: {} at {} Hz, {}/{} fps from frame {}, idle {}-{}, sound {}-{} s, gap {}-{} s\n", source,
                        clip.audio, clip.sampleRate, clip.rateNumerator, clip.rateDenominator, clip.firstFrame,
                        clip.idleFrom, clip.idleTo, clip.soundFrom, clip.soundSeconds, clip.gapFrom, clip.gapTo);
    runStep(fmt::format("rdvenc -f --verify --keyint 1 {}", source));
    Recording recording{stem + ".rdv", {}, clip.timeOf(clip.frames - clip.firstFrame)};
    const std::vector<double> lags = lagsIn(source);
    EXPECT_EQ(lags.size(), clip.flashes.size()) << log_;
    for (size_t i = 0; i < lags.size(); ++i) {
      recording.flashes.push_back({clip.timeOf(clip.flashes[i] - clip.firstFrame), lags[i]});
    }
    return recording;
  }

  // Returns a time near a flash, on the given side of it, that divides neither a flash nor a beep.
  double cutTimeNear(const Recording& recording, size_t index, bool after) {
    const Flash& flash = recording.flashes[index];
    const double distance = (oneIn(2) ? randomInt(3, 30) : randomInt(3, 400)) / 1000.0;
    const double time = after ? flash.time + 0.11 + distance : flash.time + std::min(flash.lag, 0.0) - distance;
    return std::round(std::clamp(time, 0.0, recording.seconds) * 1000) / 1000;
  }

  // Returns --from and --to flags that keep the flashes `first` to `last`, and updates `recording` to match the cut.
  std::string planCut(Recording& recording, size_t first, size_t last) {
    const double from = first == 0 && oneIn(3) ? 0 : cutTimeNear(recording, first, false);
    const double to = last + 1 == recording.flashes.size() && oneIn(3) ? 0 : cutTimeNear(recording, last, true);
    recording.flashes = {&recording.flashes[first], &recording.flashes[last] + 1};
    for (Flash& flash : recording.flashes) flash.time -= from;
    recording.seconds = (to > 0 ? to : recording.seconds) - from;
    return (from > 0 ? fmt::format(" --from {}", from) : "") + (to > 0 ? fmt::format(" --to {}", to) : "");
  }

  std::string planRandomCut(Recording& recording) {
    const int first = randomInt(0, static_cast<int>(recording.flashes.size()) - 1);
    return planCut(recording, first, randomInt(first, static_cast<int>(recording.flashes.size()) - 1));
  }

  Recording cut(Recording recording, const std::string& name, size_t first, size_t last) {
    const std::string flags = planCut(recording, first, last);
    runStep(fmt::format("rdvenc -f --verify {}{} -o {}", std::exchange(recording.name, name), flags, name));
    return recording;
  }

  // Splits the recording at a frame and joins the halves, which must give the source back exactly.
  Recording splitAndJoin(Recording recording, const std::string& source) {
    const int frame = randomInt(1, 25);
    runStep(fmt::format("rdvenc -f {} --frames :{} -o 1.rdv", oneIn(2) ? source : recording.name, frame));
    runStep(fmt::format("rdvenc -f {} --frames {}: -o 2.rdv", oneIn(2) ? source : recording.name, frame));
    runStep("rdvenc -f --join 1.rdv 2.rdv -o whole.rdv");
    runStep("rdvdec --verify whole.rdv --against " + source);
    recording.name = "whole.rdv";
    return recording;
  }

  Recording join(Recording first, const Recording& second) {
    runStep(
        fmt::format("rdvenc -f --join {} {} {} -o joined.rdv", oneIn(2) ? "--no-gaps" : "", first.name, second.name));
    first.flashes.insert(first.flashes.end(), second.flashes.begin(), second.flashes.end());
    first.name = "joined.rdv";
    first.seconds = 0;  // Only rdvenc knows the joined length, so no cut follows a join.
    return first;
  }

  // Encodes the clip, and then leaves it whole, cuts it twice, splits and rejoins it, or joins two parts.
  Recording encodeAndEdit(const SourceFormat& format, const BeepClip& clip) {
    Recording whole = encode("a", clip);
    const size_t last = whole.flashes.size() - 1;
    if (whole.flashes.size() < 3) return whole;
    switch (randomInt(0, 4)) {
      case 0:
        return whole;
      case 1:
        return cut(cut(whole, "once.rdv", randomInt(0, 1), last), "twice.rdv", 0, randomInt(0, 1));
      case 2:
        return splitAndJoin(whole, "a." + clip.extension);
      case 3: {
        const Recording start = cut(whole, "1.rdv", 0, 0);
        return join(start, cut(whole, "2.rdv", randomInt(1, 2), last));
      }
      default: {
        BeepClip other = randomClip(format, clip.sampleRate);
        other.tracks = clip.tracks;
        const Recording start = oneIn(2) ? whole : cut(whole, "1.rdv", 0, 1);
        return join(start, encode("b", other));
      }
    }
  }

  void checkSeed(int seed) {
    random_.seed(seed);
    log_ = fmt::format("seed {}\n", seed);
    const SourceFormat& format = kSourceFormats[seed % kSourceFormats.size()];
    const int sampleRate = format.audio == std::string("libopus") ? 48'000 : oneOf({32'000, 44'100, 48'000});
    const BeepClip clip = randomClip(format, sampleRate);
    Recording recording = encodeAndEdit(format, clip);
    const std::string extension = oneOf<std::string>({"mkv", "mkv", "nut", "mov", "avi", "mp4", "webm"});
    const bool sharing = extension == "mp4" || extension == "webm";
    const std::string flags = recording.seconds > 0 && oneIn(2) ? planRandomCut(recording) : "";
    runStep(fmt::format("rdvdec -f {}{}{} -o out.{}", recording.name, flags, sharing ? "" : " --verify", extension));

    // Matroska rounds the times of the export, and AVI may. In a source they are rounded before rdv sees them, which
    // leaves the lag there uncertain by as much again.
    const bool exact = format.lossless && format.exactTimes && (extension == "nut" || extension == "mov");
    const double tolerance = exact ? 2.0 / sampleRate : format.exactTimes ? 0.001 : 0.0015;
    for (int track = 0; track < (sharing ? 1 : clip.tracks); ++track) {
      SCOPED_TRACE(log_);
      const std::vector<double> lags = lagsIn("out." + extension, track);
      ASSERT_EQ(lags.size(), recording.flashes.size());
      for (size_t i = 0; i < lags.size(); ++i)
        EXPECT_NEAR(lags[i], recording.flashes[i].lag, tolerance) << "beep " << i;
    }
  }

  std::mt19937 random_;  // NOLINT(bugprone-random-generator-seed)
  std::string log_;      // The steps of the current seed, which a failure prints.
};

TEST_P(Beeps, StayOnTheirFrames) {
  const char* asked = std::getenv("RDV_BEEP_ROUNDS");
  const int rounds = asked != nullptr ? std::stoi(asked) : 5;
  for (int round = 0; round < rounds; ++round) EXPECT_NO_THROW(checkSeed(round * kGroups + GetParam()));
}

INSTANTIATE_TEST_SUITE_P(Seeded, Beeps, testing::Range(0, kGroups));

}  // namespace
}  // namespace rdv::test
