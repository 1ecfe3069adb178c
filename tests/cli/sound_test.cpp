// Sound stays with its picture through cuts and exports, and what was cut out is gone.
#include <fmt/core.h>

#include "beeps.h"

namespace rdv::test {
namespace {

using testing::AllOf;
using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Sound : public BeepWorkspace {
 protected:
  // The decoded samples of the first audio track, as 16-bit mono.
  [[nodiscard]] std::string samplesIn(const std::string& name) const {
    return ok("ff -i " + name + " -ac 1 -f s16le -");
  }
  [[nodiscard]] double secondsOfSoundIn(const std::string& name) const {
    return static_cast<double>(ok("ff -i " + name + " -ac 1 -ar 48000 -f s16le -").size()) / 96'000;
  }
};

TEST_F(Sound, AGapStaysInEveryExport) {
  ok("rdvenc " + makeBeeps("a", {.audio = "pcm_s16le", .flashes = {5, 25}, .gapFrom = 1, .gapTo = 1.3}));
  for (const std::string name : {"b.mkv", "b.nut", "b.mov", "b.avi", "b.mp4", "b.webm", "c.mov --fps 30"}) {
    ok("rdvdec a.rdv -o " + name);
    EXPECT_THAT(lagsIn(name.substr(0, name.find(' '))), ElementsAre(DoubleNear(0, 0.001), DoubleNear(0, 0.001)))
        << name;
  }
}

TEST_F(Sound, SoundBeforeTheFirstPictureIsKept) {
  ok("rdvenc " + makeBeeps("a", {.audio = "pcm_s16le", .flashes = {25}, .firstFrame = 20}));
  for (const std::string name : {"b.mkv", "b.nut", "b.mov", "b.avi", "b.mp4", "b.webm"}) {
    ok("rdvdec a.rdv -o " + name);
    EXPECT_NEAR(secondsOfSoundIn(name), 4, 0.025) << name;
    EXPECT_THAT(lagsIn(name), ElementsAre(DoubleNear(0, 0.001))) << name;
  }
}

TEST_F(Sound, ACutOfLosslessSoundIsExactToTheSample) {
  for (const std::string codec : {"flac", "pcm_s16le", "alac", "wavpack"}) {
    ok("ff -y -f lavfi -i testsrc=s=32x32:r=10:d=4 -f lavfi -i anoisesrc=r=48000:d=4,aformat=s16 -c:v ffv1 -c:a " +
       codec + " a.mkv; rdvenc -f a.mkv --keyint 1");
    const std::string wanted = samplesIn("a.mkv").substr(size_t{2} * 48 * 1234, size_t{2} * 48 * 1111);
    ok("rdvdec -f a.rdv --from 1.234 --to 2.345 --verify -o b.mkv\n"
       "rdvenc -f a.mkv --from 1.234 --to 2.345 --verify -o c.rdv; rdvdec -f c.rdv --verify -o c.mov");
    EXPECT_TRUE(samplesIn("b.mkv") == wanted) << codec;
    EXPECT_TRUE(samplesIn("c.mov") == wanted) << codec;
  }
}

TEST_F(Sound, LossySoundThatWasCutOutNeverPlays) {
  for (const std::string codec : {"aac", "libopus", "libmp3lame", "libvorbis", "ac3"}) {
    const std::string source = makeBeeps("a", {.audio = codec, .flashes = {10, 20}});
    const std::vector<double> beeps = beepsIn(source);
    ASSERT_EQ(beeps.size(), 2);
    const double first = flashesIn(source).at(0) - 1;
    ok(fmt::format("rdvenc -f {} --from {:.3f} --to {:.3f} -o a.rdv", source, beeps[0] - first + 0.015,
                   beeps[1] - first - 0.005));
    for (const std::string name : {"b.mkv", "b.nut", "b.mov", "b.mp4", "b.webm"}) {
      ok("rdvdec -f a.rdv -o " + name);
      EXPECT_THAT(beepsIn(name), IsEmpty()) << codec << " in " << name;
    }
  }
}

TEST_F(Sound, ACutInsideAnIdleStretchHasTheLengthThatWasAskedFor) {
  ok("rdvenc " + makeBeeps("a", {.flashes = {}, .idleFrom = 2, .idleTo = 39}));
  ok("rdvdec a.rdv --from 2 --to 3 --fps 10 -o b.mov; rdvdec a.rdv --from 2 --to 3 -o c.mov");
  EXPECT_EQ(ok("probe stream=duration b.mov; probe stream=duration c.mov"), "1.000000 1.000000\n1.000000 1.000000\n");
  EXPECT_EQ(pictureHashes("b.mov").size(), 10);
}

TEST_F(Sound, WhatAnEditListHidesNeverPlays) {
  makeBeeps("whole", {.extension = "mp4", .audio = "aac", .flashes = {13, 30}});
  ok("ff -ss 1.5 -i whole.mp4 -c copy a.mp4; rdvenc a.mp4 --verify");
  for (const std::string name : {"b.mkv", "b.nut", "b.mov", "b.avi", "b.mp4", "b.webm"}) {
    ok("rdvdec a.rdv -o " + name);
    EXPECT_THAT(beepsIn(name), ElementsAre(DoubleNear(1.5, 0.008))) << name;
    EXPECT_THAT(lagsIn(name), ElementsAre(DoubleNear(0, 0.001))) << name;
  }
}

TEST_F(Sound, NotEvenAShortHiddenStretchPlays) {
  // The beep lies in the 20 ms before the key frame at which the edit starts.
  makeBeeps("whole", {.extension = "mp4", .audio = "aac", .rateNumerator = 50, .flashes = {23}, .soundSeconds = 0.8});
  ok("ff -ss 0.48 -i whole.mp4 -c copy a.mp4; rdvenc a.mp4");
  for (const std::string name : {"b.mkv", "b.nut", "b.mov", "b.mp4"}) {
    ok("rdvdec a.rdv -o " + name);
    EXPECT_THAT(beepsIn(name), IsEmpty()) << name;
  }
}

TEST_F(Sound, ATrackThatStartsLateComesBack) {
  ok("ff -f lavfi -i testsrc=s=64x48:r=10:d=12 -itsoffset 8 -f lavfi -i sine=d=4 -c:v libx264 -g 10 -c:a aac a.ts\n"
     "rdvenc a.ts --verify; cat a.ts | rdvenc - -o piped.rdv");
  for (const std::string rest : {"a.rdv --verify -o b.mkv", "a.rdv --verify -o b.nut", "piped.rdv --verify -o c.mkv"}) {
    EXPECT_EQ(ok("rdvdec -q " + rest + " 2>&1"), "");
    EXPECT_NEAR(secondsOfSoundIn(rest.substr(rest.size() - 5)), 4, 0.1) << rest;
  }
}

TEST_F(Sound, AChangeOfFormatKeepsAllOfTheSound) {
  makeBeeps("a", {.extension = "ts", .audio = "aac -ac 2"});
  makeBeeps("b", {.extension = "ts", .audio = "aac -output_ts_offset 4.2", .sampleRate = 24'000});
  const double first = lagsIn("a.ts").at(0);
  const double second = lagsIn("b.ts").at(0);
  ok("cat a.ts b.ts >both.ts; rdvenc both.ts --verify");
  for (const std::string name : {"c.mkv", "c.nut", "c.mov", "c.avi", "c.mp4", "c.webm"}) {
    ok("rdvdec both.rdv -o " + name + (name == "c.mp4" || name == "c.webm" ? "" : " --verify"));
    EXPECT_THAT(lagsIn(name), ElementsAre(DoubleNear(first, 0.001), DoubleNear(second, 0.001))) << name;
  }
}

TEST_F(Sound, RoundTripsDoNotMoveOpus) {
  ok("cp " + makeBeeps("a", {.audio = "libopus"}) + " 0.mkv");
  ok("for i in 0 1 2; do rdvenc $i.mkv; rdvdec $i.rdv --verify -o $((i + 1)).mkv; done");
  EXPECT_EQ(ok("probe stream=start_time 3.mkv"), ok("probe stream=start_time 0.mkv"));
  EXPECT_EQ(audioHashes("3.mkv"), audioHashes("0.mkv"));
  EXPECT_THAT(lagsIn("3.mkv"), ElementsAre(DoubleNear(lagsIn("0.mkv").at(0), 0.0001)));
}

TEST_F(Sound, RareCodecsAndEmptyTracksAreExported) {
  for (const std::string rest : {"-c:a adpcm_swf a.flv", "-ar 22050 -c:a nellymoser a.flv", "-c:a adpcm_ima_wav a.avi",
                                 "-c:a wmav2 a.wmv", "-c:a libmp3lame a.mp4", "-af aselect=0 -c:a flac a.mkv"}) {
    ok("ff -y -f lavfi -i testsrc=s=64x48:d=3 -f lavfi -i sine=d=3 -pix_fmt yuv420p " + rest + "; rdvenc -f -o a.rdv " +
       rest.substr(rest.size() - 5));
    for (const std::string name : {"b.mkv", "b.nut", "b.mov", "b.avi"}) {
      EXPECT_EQ(run("rdvdec -f a.rdv --verify -o " + name).code, 0) << rest << " to " << name;
    }
  }
}

TEST_F(Sound, TheChannelLayoutOfPcmIsKept) {
  ok("ff -f lavfi -i testsrc=s=64x48:d=1 -f lavfi -i 'aevalsrc=sin(900*t):c=3.0:d=1' -c:v png -c:a pcm_s16le a.mov\n"
     "rdvenc a.mov; rdvdec a.rdv --verify -o b.mkv");
  EXPECT_EQ(ok("probe stream=channel_layout -select_streams a b.mkv"), "3.0\n");
  EXPECT_THAT(ok("rdvdec a.rdv --verify -o b.nut 2>&1"), HasSubstr("channel layouts"));
}

TEST_F(Sound, AnExportForSharingMixesTheTracksAndCarriesNoLocation) {
  makeBeeps("mic", {.flashes = {10}});
  makeBeeps("desk", {.sampleRate = 44'100, .flashes = {25}});
  ok("ff -i mic.mkv -i desk.mkv -map 0 -map 1:a -c copy -metadata location=+48.8584+002.2945/ -metadata title=Talk "
     "a.mkv\n"
     "rdvenc a.mkv");
  for (const std::string name : {"b.mp4", "b.webm"}) {
    EXPECT_THAT(ok("rdvdec a.rdv -o " + name + " 2>&1"), HasSubstr("the 2 audio tracks are mixed"));
    EXPECT_EQ(ok("probe stream=codec_type " + name), "video audio\n");
    const double start = flashesIn(name).at(0) - 1;
    EXPECT_THAT(beepsIn(name), ElementsAre(DoubleNear(start + 1, 0.001), DoubleNear(start + 2.5, 0.001))) << name;
    EXPECT_THAT(ok("probe format_tags " + name), AllOf(HasSubstr("Talk"), Not(HasSubstr("48.8"))));
  }
  EXPECT_THAT(ok("rdvdec a.rdv -o b.mkv; probe format_tags b.mkv"), HasSubstr("48.8584"));
}

TEST_F(Sound, EachFileOfASplitExportHasTheSoundOfItsPictures) {
  ok("rdvenc " + makeBeeps("a", {.flashes = {10, 39}}) + "; ff -i a.mkv -vf scale=48:48 -c:v ffv1 -c:a copy b.mkv\n" +
     "rdvenc b.mkv; rdvenc --join a.rdv b.rdv -o c.rdv; rdvdec c.rdv --verify -o c.mkv\n"
     "rdvdec c.rdv --from 2.05 --to 6.05 --verify -o d.mov");
  for (const std::string name : {"c.mkv", "c-2.mkv"}) {
    EXPECT_TRUE(samplesIn(name) == samplesIn("a.mkv")) << name;
    EXPECT_THAT(lagsIn(name), AllOf(testing::SizeIs(2), Each(DoubleNear(0, 0.001))));
  }
  EXPECT_TRUE(samplesIn("d-2.mov") + samplesIn("d.mov") == samplesIn("a.mkv"));
  EXPECT_THAT(ok("rdvdec c.rdv --skip-existing --verify -o c.mkv 2>&1"),
              HasSubstr("skipped, already made and verified"));
}

TEST_F(Sound, APipeIsExportedLikeItsFile) {
  ok("rdvenc " + makeBeeps("a", {.audio = "aac", .gapFrom = 0.5, .gapTo = 1}));
  ok("cat a.rdv | rdvdec - -o b.mkv; cat a.rdv | rdvdec - --from 1.2 -o c.mkv; cat a.rdv | rdvdec - -o - >d.nut");
  EXPECT_EQ(audioHashes("b.mkv"), audioHashes("a.mkv"));
  for (const std::string name : {"c.mkv", "d.nut"}) {
    EXPECT_THAT(lagsIn(name), ElementsAre(DoubleNear(lagsIn("a.mkv").at(0), 0.001))) << name;
  }
}

TEST_F(Sound, MemoryDoesNotGrowWithTheSoundBetweenTwoFrames) {
  // 115 MB of sound lie between the two frames of the longer one.
  const auto peaks = [&](int seconds) {
    return linesOf(ok(fmt::format(
        "export ASAN_OPTIONS=$ASAN_OPTIONS:quarantine_size_mb=1\n"
        "ff -y -f lavfi -i color=s=64x64:r=1/{0}:d=$((2 * {0})) -f lavfi -i sine=d={0}:r=48000 -c:v ffv1 -c:a "
        "pcm_s16le -ac 2 a.mkv\n"
        "peak() {{ command time -o peak -f %M \"$@\"; cat peak; }}\n"
        "peak rdvenc -f a.mkv --verify; peak rdvdec a.rdv --verify --against a.mkv; peak rdvdec -f a.rdv -o b.mkv\n"
        "peak rdvdec -f a.rdv --fps 1 -o b.nut; peak rdvenc -f a.rdv --from $(({0} - 10)) -o b.rdv",
        seconds)));
  };
  const Lines shorter = peaks(60);
  const Lines longer = peaks(600);
  ASSERT_EQ(longer.size(), 5);
  for (size_t i = 0; i < longer.size(); ++i) EXPECT_LT(std::stoi(longer[i]) - std::stoi(shorter.at(i)), 40'000) << i;
}

}  // namespace
}  // namespace rdv::test
