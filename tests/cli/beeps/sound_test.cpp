// Sound stays with its picture through cuts and exports, and what was cut out is gone. These tests measure when beeps
// play; sound.bats has those that need no such analysis.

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
  // Returns the decoded samples of the first audio track, as 16-bit mono.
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

TEST_F(Sound, LossySoundThatWasCutOutNeverPlays) {
  for (const std::string codec : {"aac", "libopus", "libmp3lame", "libvorbis", "ac3"}) {
    const std::string source = makeBeeps("a", {.audio = codec, .flashes = {10, 20}});
    const std::vector<double> beeps = beepsIn(source);
    ASSERT_EQ(beeps.size(), 2);
    // The first flash is one second after the first frame. The cut keeps only the silence between the two beeps.
    const double start = flashesIn(source).at(0) - 1;
    ok(fmt::format("rdvenc -f {} --from {:.3f} --to {:.3f} -o a.rdv", source, beeps[0] - start + 0.015,
                   beeps[1] - start - 0.005));
    for (const std::string name : {"b.mkv", "b.nut", "b.mov", "b.mp4", "b.webm"}) {
      ok("rdvdec -f a.rdv -o " + name);
      EXPECT_THAT(beepsIn(name), IsEmpty()) << codec << " in " << name;
    }
  }
}

TEST_F(Sound, WhatAnEditListHidesNeverPlays) {
  makeBeeps("whole", {.extension = "mp4", .audio = "aac", .flashes = {13, 30}});
  ok("ff -ss 1.5 -i whole.mp4 -c copy a.mp4");
  ok("rdvenc a.mp4 --verify");
  for (const std::string name : {"b.mkv", "b.nut", "b.mov", "b.avi", "b.mp4", "b.webm"}) {
    ok("rdvdec a.rdv -o " + name);
    EXPECT_THAT(beepsIn(name), ElementsAre(DoubleNear(1.5, 0.008))) << name;
    EXPECT_THAT(lagsIn(name), ElementsAre(DoubleNear(0, 0.001))) << name;
  }
}

TEST_F(Sound, NotEvenAShortHiddenStretchPlays) {
  // The beep lies in the 20 ms before the key frame at which the edit starts.
  makeBeeps("whole", {.extension = "mp4", .audio = "aac", .rateNumerator = 50, .flashes = {23}, .soundSeconds = 0.8});
  ok("ff -ss 0.48 -i whole.mp4 -c copy a.mp4");
  ok("rdvenc a.mp4");
  for (const std::string name : {"b.mkv", "b.nut", "b.mov", "b.mp4"}) {
    ok("rdvdec a.rdv -o " + name);
    EXPECT_THAT(beepsIn(name), IsEmpty()) << name;
  }
}

TEST_F(Sound, AChangeOfFormatKeepsAllOfTheSound) {
  makeBeeps("a", {.extension = "ts", .audio = "aac -ac 2"});
  makeBeeps("b", {.extension = "ts", .audio = "aac -output_ts_offset 4.2", .sampleRate = 24'000});
  const double first = lagsIn("a.ts").at(0);
  const double second = lagsIn("b.ts").at(0);
  ok("cat a.ts b.ts >both.ts");
  ok("rdvenc both.ts --verify");
  for (const std::string name : {"c.mkv", "c.nut", "c.mov", "c.avi", "c.mp4", "c.webm"}) {
    ok("rdvdec both.rdv -o " + name + (name == "c.mp4" || name == "c.webm" ? "" : " --verify"));
    EXPECT_THAT(lagsIn(name), ElementsAre(DoubleNear(first, 0.001), DoubleNear(second, 0.001))) << name;
  }
}

TEST_F(Sound, RoundTripsDoNotMoveOpus) {
  ok("cp " + makeBeeps("a", {.audio = "libopus"}) + " 0.mkv");
  for (int trip = 0; trip < 3; ++trip) {
    ok(fmt::format("rdvenc {}.mkv", trip));
    ok(fmt::format("rdvdec {}.rdv --verify -o {}.mkv", trip, trip + 1));
  }
  EXPECT_EQ(ok("probe stream=start_time 3.mkv"), ok("probe stream=start_time 0.mkv"));
  EXPECT_EQ(audioHashes("3.mkv"), audioHashes("0.mkv"));
  EXPECT_THAT(lagsIn("3.mkv"), ElementsAre(DoubleNear(lagsIn("0.mkv").at(0), 0.0001)));
}

TEST_F(Sound, AnExportForSharingMixesTheTracksAndCarriesNoLocation) {
  makeBeeps("mic", {.flashes = {10}});
  makeBeeps("desk", {.sampleRate = 44'100, .flashes = {25}});
  ok("ff -i mic.mkv -i desk.mkv -map 0 -map 1:a -c copy -metadata location=+48.8584+002.2945/ -metadata title=Talk "
     "a.mkv");
  ok("rdvenc a.mkv");
  for (const std::string name : {"b.mp4", "b.webm"}) {
    EXPECT_THAT(ok("rdvdec a.rdv -o " + name + " 2>&1"), HasSubstr("the 2 audio tracks are mixed"));
    EXPECT_EQ(ok("probe stream=codec_type " + name), "video audio\n");
    const double start = flashesIn(name).at(0) - 1;
    EXPECT_THAT(beepsIn(name), ElementsAre(DoubleNear(start + 1, 0.001), DoubleNear(start + 2.5, 0.001))) << name;
    EXPECT_THAT(ok("probe format_tags " + name), AllOf(HasSubstr("Talk"), Not(HasSubstr("48.8"))));
  }
  ok("rdvdec a.rdv -o b.mkv");
  EXPECT_THAT(ok("probe format_tags b.mkv"), HasSubstr("48.8584"));
}

TEST_F(Sound, EachFileOfASplitExportHasTheSoundOfItsPictures) {
  ok("rdvenc " + makeBeeps("a", {.flashes = {10, 39}}));
  ok("ff -i a.mkv -vf scale=48:48 -c:v ffv1 -c:a copy b.mkv");
  ok("rdvenc b.mkv");
  ok("rdvenc --join a.rdv b.rdv -o c.rdv");
  ok("rdvdec c.rdv --verify -o c.mkv");
  ok("rdvdec c.rdv --from 2.05 --to 6.05 --verify -o d.mov");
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
  ok("cat a.rdv | rdvdec - -o b.mkv");
  ok("cat a.rdv | rdvdec - --from 1.2 -o c.mkv");
  ok("cat a.rdv | rdvdec - -o - >d.nut");
  EXPECT_EQ(audioHashes("b.mkv"), audioHashes("a.mkv"));
  for (const std::string name : {"c.mkv", "d.nut"}) {
    EXPECT_THAT(lagsIn(name), ElementsAre(DoubleNear(lagsIn("a.mkv").at(0), 0.001))) << name;
  }
}

}  // namespace
}  // namespace rdv::test
