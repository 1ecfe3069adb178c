// What "verified" covers.
#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;

class Verify : public Workspace {
 protected:
  // "a.mkv" and "a.rdv" have two audio tracks, subtitles, a further video, an attachment, tags and chapters.
  void SetUp() override {
    write("words.srt", "1\n00:00:00,500 --> 00:00:01,500\nfirst\n");
    write("marks.txt", ";FFMETADATA1\nPROJECT=x\n[CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=8\ntitle=one\n");
    ok("ff -f lavfi -i testsrc=s=64x48:r=10:d=3 -f lavfi -i sine=d=3 -i words.srt -i marks.txt -map 0 -map 1 -map 1 "
       "-map 2 -map 0 -map_metadata 3 -c:v ffv1 -c:a flac -c:s srt -metadata:s:a:1 title=desk -attach words.srt "
       "-metadata:s:t mimetype=text/plain a.mkv; rdvenc a.mkv --verify");
  }

  // Compares "a.rdv" with a copy of its source that FFmpeg has made with these arguments.
  void differs(const std::string& arguments, const std::string& words) const {
    ok("ff -y " + arguments + " b.mkv");
    fails("rdvdec -q --verify a.rdv --against b.mkv", 3, words);
  }
};

TEST_F(Verify, AgainstFindsEveryKindOfDifference) {
  const std::string copy = "-i a.mkv -map 0 -c copy ";
  EXPECT_THAT(ok("ff " + copy + "same.mkv; rdvdec --verify a.rdv --against same.mkv 2>&1"), EndsWith(", verified\n"));
  differs("-itsscale:v 2 " + copy, "frame 1: is 100 ms earlier than in b.mkv");
  differs(copy + "-metadata PROJECT=y", "the tag \"project\" differs from b.mkv");
  differs(copy + "-metadata:s:a:1 title=", "the tag \"title\" of track 2 (audio, flac) differs");
  differs(copy + "-map_chapters -1", "the chapters differ");
  differs(copy + "-disposition:s forced", "the disposition of track 3 (subtitles, subrip) differs");
  differs(copy + "-aspect:v:0 2", "frame 0: the colours, pixel aspect, rotation or field order differ");
  differs(copy + "-c:a:1 flac -filter:a:1 volume=0.5", "track 2 (audio, flac) differs");
  differs(copy + "-bsf:a:0 setts=ts=TS+5", "track 1 (audio, flac) is 5 ms earlier than in b.mkv");
  differs(copy + "-c:v:1 ffv1 -filter:v:1 hflip", "track 4 (video, ffv1) differs");
  differs(copy + "-map 0:a:0", "lacks track 5 (audio, flac) of b.mkv");
  differs(copy + "-map -0:t", "has track 5 (attachment, words.srt), which is not in b.mkv");
}

TEST_F(Verify, AudioMayBeMissingOnlyIfTheUserLeftItOut) {
  EXPECT_THAT(
      ok("rdvenc a.mkv --no-audio -o b.rdv; rdvenc b.rdv -c rle -o c.rdv; rdvdec --verify c.rdv --against a.mkv 2>&1"),
      AllOf(HasSubstr(", verified\n"), HasSubstr("made without the source's audio")));
  ok("cat b.rdv | rdvdec --verify - --against a.mkv");
  ok("ff -i a.mkv -map 0 -c copy -an mute.mkv; rdvenc mute.mkv");
  fails("rdvdec --verify mute.rdv --against a.mkv", 3, "mute.rdv: lacks the audio of a.mkv");
  fails("cat mute.rdv | rdvdec --verify - --against a.mkv", 3, "lacks the audio of a.mkv");
  EXPECT_THAT(ok("rdvdec --verify mute.rdv --against a.mkv --no-audio 2>&1"), HasSubstr("not verified: audio\n"));
}

TEST_F(Verify, TheExamplesOfTheManualRun) {
  ok("cp a.mkv talk.mkv; examples docs/verifying.md");
  EXPECT_EQ(pictureHashes("back.mov").size(), 30);
}

TEST_F(Verify, AgainstTakesAFolder) {
  ok("mkdir -p in/sub; cp a.mkv in/; ff -i a.mkv -an -sn -c:v png in/sub/a.mov; rdvenc -r in -o out/");
  EXPECT_EQ(linesOf(ok("rdvdec --verify --json -r out --against in | grep '\"verified\":true'")).size(), 2);
  ok("cp a.mkv in/new.mkv; rdvdec --verify out/a.rdv --against in/");
  Outcome outcome = run("rdvdec --verify -r out --against in");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.err, HasSubstr("in/new.mkv: has no .rdv file"));
  outcome = run("rm in/new.mkv in/sub/a.mov; rdvdec --verify -r out --against in");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("out/sub/a.rdv: has no source of the same name in in"));
}

TEST_F(Verify, AnExportSaysWhatWasNotVerified) {
  EXPECT_THAT(ok("rdvdec a.rdv --verify -o b.mkv 2>&1"), EndsWith(", verified\n"));
  EXPECT_THAT(
      ok("rdvdec a.rdv --verify -o b.avi 2>&1"),
      AllOf(HasSubstr("verified: pictures, times, track 1 (audio, flac), track 2 (audio, flac); not verified: track 3"),
            HasSubstr("does not keep the tags PROJECT")));
  EXPECT_THAT(ok("rdvdec a.rdv --verify --json -o b.raw"), AllOf(HasSubstr(R"("verified":true,"not_verified":[)"),
                                                                 HasSubstr("\"times\""), HasSubstr("\"chapters\"")));
  EXPECT_THAT(ok("rdvdec a.rdv --verify -o b.mov; probe format_tags=PROJECT b.mov"), HasSubstr("x"));
  EXPECT_THAT(ok("rdvdec a.rdv --verify --at 1 -o b.png 2>&1"), HasSubstr(", verified\n"));
}

TEST_F(Verify, AnEarlierExportIsCheckedForItsSoundAndTimes) {
  ok("rdvdec a.rdv -o good.mkv");
  const auto finds = [&](const std::string& arguments, const std::string& words) {
    ok("ff -y " + arguments + " b.mkv");
    fails("rdvdec -q a.rdv --verify --skip-existing -o b.mkv", 3, words);
  };
  finds("-i good.mkv -map 0 -c copy -c:a:0 flac -filter:a:0 volume=0.5", "b.mkv: track 1 (audio, flac) differs");
  finds("-i good.mkv -map 0 -c copy -bsf:a:1 setts=ts=TS+20", "track 2 (audio, flac) is 20 ms later than in a.rdv");
  finds("-i good.mkv -map 0 -map -0:s -c copy", "lacks track 3 (subtitles, subrip) of a.rdv");
  finds("-itsscale:v 2 -i good.mkv -map 0 -c copy", "frame 1: is 100 ms later than in a.rdv");
}

TEST_F(Verify, AnEarlierCopyIsHeldAgainstItsSource) {
  EXPECT_THAT(ok("rdvenc a.mkv --skip-existing --verify 2>&1"), HasSubstr("already made and verified"));
  // The source changes, but keeps its size and its date.
  ok("cp -p a.mkv was.mkv; LC_ALL=C sed -i s/desk/disk/ a.mkv; touch -r was.mkv a.mkv");
  fails("rdvenc a.mkv --skip-existing --verify", 3, "\"title\" of track 2 (audio, flac) differs from a.mkv");
}

TEST_F(Verify, TheMarkOfADamagedSourceStaysAndIsReported) {
  ok("head -c $(($(stat -c %s a.mkv) / 2)) a.mkv >half.mkv; rdvenc half.mkv || test $? = 3; rdvenc half.rdv -e max -o "
     "b.rdv");
  EXPECT_THAT(ok("rdvdec --info b.rdv"), HasSubstr("was damaged"));
  fails("rdvdec -q --verify b.rdv", 0, "warning: it was made from a damaged source");
}

}  // namespace
}  // namespace rdv::test
