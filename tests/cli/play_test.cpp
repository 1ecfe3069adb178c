// rdvplay without a window.
#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::HasSubstr;

class Play : public Workspace {
 protected:
  [[nodiscard]] std::string sourceFrame(int frame) const {
    write("one.raw", frames(frame, frame + 1));
    return ok("ff -f rawvideo -pix_fmt bgr0 -s 64x48 -i one.raw -f rawvideo -pix_fmt rgb24 -");
  }
  [[nodiscard]] std::string screenshot(const std::string& command) const {
    return ok(command + " --headless -f --screenshot shot.png; rgb shot.png");
  }
};

TEST_F(Play, AScreenshotIsTheSourceFrameFromAFileOrAPipe) {
  makeClip();
  EXPECT_EQ(screenshot("rdvplay clip.rdv"), sourceFrame(0));
  EXPECT_EQ(screenshot("rdvplay clip.rdv --frame 29"), sourceFrame(29));
  EXPECT_EQ(screenshot("rdvplay clip.rdv --from 1.99"), sourceFrame(19));
  EXPECT_EQ(screenshot("rdvplay <(cat clip.rdv) --from 2"), sourceFrame(20));
  EXPECT_EQ(screenshot("<clip.rdv rdvplay - --frame 7"), sourceFrame(7));
  fails("rdvplay clip.rdv --headless --screenshot shot.png", 1, "shot.png: already exists");
  fails("rdvplay clip.rdv --headless -f --screenshot clip.rdv", 1, "never overwritten");
  fails("rdvplay clip.rdv --headless --frame 30", 1, "clip.rdv: has no such frame: it ends with frame 29");
  fails("cat clip.rdv | rdvplay - --headless --from 3", 1, "has no such frame");
}

TEST_F(Play, RotationIsAsFFmpegShowsIt) {
  ok("ff -f lavfi -i testsrc=s=64x48:d=0.1 -c:v png flat.mov");
  for (const std::string angle : {"90", "180", "270"}) {
    const std::string shown =
        ok("ff -y -display_rotation " + angle + " -i flat.mov -c copy turned.mov 2>/dev/null ||\n" +
           "ff -y -i flat.mov -c copy -metadata:s:v rotate=" + angle + " turned.mov\n" +
           "rdvenc -f turned.mov; ff -i turned.mov -frames:v 1 -f rawvideo -pix_fmt rgb24 -");
    EXPECT_EQ(screenshot("rdvplay turned.rdv"), shown) << angle;
    EXPECT_EQ(ok("probe stream=width shot.png"), angle == "180" ? "64\n" : "48\n");
  }
}

TEST_F(Play, ItTakesAsLongAsTheRecordingWithItsLastFrameAndAChangeOfSize) {
  ok("rdvenc clip.raw $RAW --to 0.5 -o a.rdv\n"
     "ff -f lavfi -i testsrc=s=96x64:r=10:d=0.2 -final_delay 340 b.gif; rdvenc b.gif -c rle\n"
     "rdvenc --join a.rdv b.rdv -o both.rdv");
  const std::string report = ok("rdvplay both.rdv --headless --speed 2 --json");
  EXPECT_EQ(valueIn(report, "frames"), "7");
  EXPECT_EQ(valueIn(report, "codec"), "\"rle\"");
  EXPECT_GT(std::stod(valueIn(report, "seconds")), 2);
  EXPECT_LT(std::stod(valueIn(report, "fps")), 30);
}

TEST_F(Play, TheBenchmarkDrawsEveryFrameAndNamesThePath) {
  ok("cat clip.raw clip.raw | rdvenc - --raw 64x48:bgr0@1/60 -o slow.rdv");
  const std::string report = ok("rdvplay slow.rdv --headless --benchmark --device cpu --json");
  EXPECT_EQ(valueIn(report, "frames"), "60");
  EXPECT_EQ(valueIn(report, "dropped"), "0");
  EXPECT_EQ(valueIn(report, "device"), "\"cpu\"");
  EXPECT_THAT(run("rdvplay slow.rdv --headless --benchmark").err, HasSubstr(" fps, 0 dropped, decoded on "));
}

TEST_F(Play, ItTellsOfDamageAndGoesOn) {
  makeClip();
  std::string bytes = read("clip.rdv");
  bytes[bytes.size() / 2] ^= 1;
  write("bad.rdv", bytes);
  const Outcome outcome = run("rdvplay bad.rdv --headless --speed 8 --json");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.err, testing::ContainsRegex("bad.rdv: warning: lost frames 1[0-9] to 19: "));
  EXPECT_EQ(valueIn(outcome.out, "status"), "\"damaged\"");
  EXPECT_EQ(screenshot("rdvplay bad.rdv --frame 25"), sourceFrame(25));
  EXPECT_EQ(run("rdvplay bad.rdv --headless --frame 19 -f --screenshot shot.png").code, 3);
  EXPECT_EQ(ok("rgb shot.png"), sourceFrame(20));
}

TEST_F(Play, AnUnfinishedFilePlaysToWhereItEnds) {
  makeClip();
  write("cut.rdv", read("clip.rdv").substr(0, read("clip.rdv").size() * 5 / 6));
  for (const std::string command : {"touch -d yesterday cut.rdv; rdvplay cut.rdv", "cat cut.rdv | rdvplay -"}) {
    const Outcome outcome = run(command + " --headless --benchmark --json");
    EXPECT_EQ(outcome.code, 3);
    EXPECT_EQ(valueIn(outcome.out, "status"), "\"unfinished\"");
    EXPECT_GT(std::stoi(valueIn(outcome.out, "frames")), 20);
  }
}

TEST_F(Play, ItFollowsARecordingThroughALongSilence) {
  const std::string report = ok(R"(mkfifo pipe; exec 3<>pipe
rdvenc - $RAW -o live.rdv <pipe 3>&- &
cat clip.raw >&3
await 'test -s live.rdv'
rdvplay live.rdv --headless --benchmark --json 3>&- & player=$!
sleep 3.5; cat clip.raw >&3; exec 3>&-
wait $player)");
  EXPECT_EQ(valueIn(report, "frames"), "60");
}

TEST_F(Play, WhatCannotBePlayedIsNamedWithTheCause) {
  makeClip();
  makeTalk();
  fails("rdvplay clip.rdv", 1, "no display for a window; --headless");
  fails("DISPLAY=unix:9999 rdvplay clip.rdv", 1, "--headless");
  fails("rdvplay talk.mkv", 1, "talk.mkv: not an .rdv file");
  fails("rdvplay .", 1, "is a folder");
  fails("rdvplay gone.rdv", 1, "gone.rdv: cannot open");
  fails("rdvplay - </dev/null", 1, "it is empty");
  fails("head -c 200 clip.rdv | rdvplay - --headless", 3, "ends before");
  fails("CUDA_VISIBLE_DEVICES= rdvplay clip.rdv --headless --device cuda", 1, "CUDA");
  fails("rdvplay clip.rdv --speed 0", 2, "--speed");
  fails("rdvplay clip.rdv clip.rdv", 2, "one file");
}

}  // namespace
}  // namespace rdv::test
