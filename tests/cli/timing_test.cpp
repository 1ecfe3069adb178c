#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Timing : public Workspace {
 protected:
  // In the source's time base, on one line.
  [[nodiscard]] std::string storedTimes(const std::string& name) const {
    return ok("rdvdec --framemd5 " + name + " | awk -F', *' '!/^#/ {print $3}' | paste -sd' '");
  }
  [[nodiscard]] std::string probedTimes(const std::string& name) const {
    return ok("probe frame=pts -select_streams v " + name + " | tr -dc '0-9 \\n-' | xargs");
  }

  // "both.ts": two clips of 2 s end to end, the second larger and with its clock ahead by `offset` seconds.
  void makeJoined(const std::string& offset, const std::string& audio = "") const {
    ok("part() { ff -f lavfi -i testsrc=s=$1:r=10:d=2 " + audio +
       " -c:v libx264 -bf 0 -pix_fmt yuv420p -output_ts_offset $2 -f mpegts -; }\n"
       "(part 64x48 1; part 96x64 $(awk 'BEGIN {print 1 + " +
       offset + "}')) >both.ts");
  }
};

TEST_F(Timing, AVariableRateSurvives) {
  ok(R"(ff -f lavfi -i testsrc=s=64x48:r=10:d=3 -vf "select='lt(n,2)+eq(n,25)'" -fps_mode passthrough -c:v ffv1 a.mkv)");
  ok("rdvenc a.mkv");
  EXPECT_EQ(storedTimes("a.rdv"), "0 100 2500\n");
  for (const std::string name : {"b.mkv", "b.nut", "b.mov", "b.avi", "b.apng"}) {
    EXPECT_EQ(ok("rdvdec -q a.rdv -o " + name + " 2>&1; probe frame=best_effort_timestamp_time " + name),
              "0.000000 0.100000 2.500000\n")
        << name;
  }
  fails("rdvdec -q a.rdv -o b.raw", 0, "does not keep the times");
  EXPECT_EQ(valueIn(ok("rdvdec a.rdv --at 2 --timestamps"), "frame"), "1");
}

TEST_F(Timing, EqualTimestampsDropNoFrame) {
  ok("ff -f lavfi -i testsrc=s=64x48:r=10:d=0.6 -vf 'setpts=floor(N/2)*2' -fps_mode passthrough -c:v ffv1 a.mkv");
  EXPECT_EQ(ok("rdvenc -q a.mkv 2>&1; rdvdec -q a.rdv -o b.mkv 2>&1"), "");
  EXPECT_EQ(storedTimes("a.rdv"), "0 0 200 200 400 400\n");
  EXPECT_EQ(probedTimes("b.mkv"), "0 0 200 200 400 400\n");
  for (const std::string name : {"b.nut", "b.mov", "b.avi"}) {
    fails("rdvdec -q a.rdv --verify -o " + name, 0, "needs rising timestamps");
    EXPECT_EQ(pictureHashes(name).size(), 6) << name;
  }
}

TEST_F(Timing, TheLastFrameKeepsItsDuration) {
  ok("ff -f lavfi -i testsrc=s=64x48:r=1:d=3 -final_delay 500 a.gif; rdvenc a.gif");
  EXPECT_THAT(ok("rdvdec --info a.rdv"), HasSubstr("7.000 s"));
  for (const std::string name : {"b.mkv", "b.mov", "b.apng", "b.avi"}) {
    EXPECT_EQ(ok("rdvdec -q a.rdv -o " + name + " 2>&1"), "");
    EXPECT_EQ(valueIn(ok("rdvenc -f --json " + name), "duration"), "7.0") << name;
  }
  EXPECT_EQ(ok("probe format=duration b.mkv"), "7.000000\n");
  EXPECT_THAT(ok("rdvdec a.rdv -o b.nut --verify 2>&1"), HasSubstr("the last frame's duration\n"));
}

TEST_F(Timing, AShortFallIsKeptAcrossAChangeOfSize) {
  makeJoined("1.6");
  EXPECT_THAT(ok("rdvenc both.ts --verify 2>&1"), testing::Not(HasSubstr("moved")));
  EXPECT_EQ(storedTimes("both.rdv"), probedTimes("both.ts"));
  EXPECT_EQ(linesOf(ok("rdvdec --framemd5 both.rdv | hashes")), pictureHashes("both.ts"));
  fails("rdvdec -q both.rdv --verify -o both.mkv", 0, "both.mkv, then both-2.mkv");
  Lines parts = pictureHashes("both.mkv");
  for (const std::string& hash : pictureHashes("both-2.mkv")) parts.push_back(hash);
  EXPECT_EQ(parts, pictureHashes("both.ts"));
  // Frames 20 and 21 lie before 1.8 s, yet come after the frame that shows then.
  for (const std::string input : {"both.ts", "both.rdv"}) {
    EXPECT_EQ(valueIn(ok("rdvenc --from 1.8 -fo part.rdv --json " + input), "frames"), "22") << input;
  }
}

TEST_F(Timing, AClockThatStartsAgainMovesPicturesAndSoundTogether) {
  makeJoined("0", "-f lavfi -i sine=d=2:r=48000");
  EXPECT_THAT(ok("rdvenc both.ts --verify 2>&1"), HasSubstr("clock starts again"));
  EXPECT_NEAR(std::stod(valueIn(ok("rdvdec --info --json both.rdv"), "duration")), 4, 0.15);
  fails("rdvdec -q both.rdv", 0, "is split");
  // The second half starts at 0, as does its sound, and both last 2 s.
  EXPECT_NEAR(std::stod(ok("probe stream=start_time -select_streams a both-2.mkv")), 0, 0.05);
  EXPECT_NEAR(static_cast<double>(ok("ff -i both-2.mkv -f s16le -").size()) / 96'000, 2, 0.05);
}

TEST_F(Timing, SoundThatStartsBeforeZeroKeepsItsOffset) {
  for (const std::string reordered : {"0", "2"}) {
    ok("ff -f lavfi -i testsrc=s=64x48:r=10:d=1 -f lavfi -i sine=d=1:r=32000 -c:a aac -bf " + reordered + " -y a.mp4");
    ASSERT_THAT(ok("probe packet=pts_time -select_streams a a.mp4"), testing::StartsWith("-0.032000"));
    for (const std::string name : {"b.mkv", "b.nut"}) {
      EXPECT_EQ(ok("rdvenc -qf -j1 a.mp4; rdvdec -qf a.rdv -o " + name + " 2>&1"), "") << reordered;
      const auto firstTime = [&](const std::string& stream) {
        return std::stod(ok("probe packet=pts_time -select_streams " + stream + " " + name));
      };
      EXPECT_NEAR(firstTime("v") - firstTime("a"), 0.032, 1e-4) << name;
    }
  }
}

TEST_F(Timing, ChaptersAndSubtitlesFollowAPart) {
  makeTalk();
  write("words.srt", "1\n00:00:00,500 --> 00:00:01,500\nfirst\n\n2\n00:00:02,000 --> 00:00:02,500\nsecond\n");
  write("marks.txt",
        ";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=8\ntitle=one\n"
        "[CHAPTER]\nTIMEBASE=1/10\nSTART=8\nEND=30\ntitle=two\n");
  ok("ff -i talk.mkv -i words.srt -i marks.txt -map 0 -map 1 -map_chapters 2 -c copy a.mkv; rdvenc a.mkv");
  const std::string contents =
      "probe chapter=start_time,end_time:chapter_tags=title b.mkv\n"
      "probe packet=pts_time,duration_time,size -select_streams s b.mkv";
  EXPECT_THAT(linesOf(ok("rdvdec a.rdv -o b.mkv; " + contents)),
              ElementsAre("0.000000,0.800000,one 0.800000,3.000000,two", "0.500000,1.000000,5 2.000000,0.500000,6"));
  EXPECT_THAT(linesOf(ok("rdvdec a.rdv --from 1 -fo b.mkv; " + contents)),
              ElementsAre("0.000000,2.000000,two", "0.000000,0.500000,5 1.000000,0.500000,6"));
  EXPECT_THAT(ok("rdvdec a.rdv -o b.avi 2>&1"), HasSubstr("does not keep the chapters"));
  ok("ff -i a.mkv -an -c:v png -c:s mov_text c.mov; rdvenc c.mov");
  EXPECT_EQ(ok("rdvdec -q c.rdv --verify -o c.mkv 2>&1; ff -i c.mkv -f srt -"), ok("ff -i c.mov -f srt -"));
}

}  // namespace
}  // namespace rdv::test
