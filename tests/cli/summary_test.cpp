// The lines that say what was done.
#include "core/text.h"
#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using Summary = Workspace;

TEST_F(Summary, AnExportIsDescribedAsItWasWritten) {
  makeClip();
  EXPECT_THAT(run("rdvdec clip.rdv -o a.raw").err,
              AllOf(HasSubstr("a.raw: 30 frames, 64x48 bgr0, 369 kB, "), Not(HasSubstr("ratio"))));
  const std::string line = run("rdvdec clip.rdv --fps 5 -o a.mp4").err;
  EXPECT_THAT(line, HasSubstr("15 frames from 30, 64x48 yuv420p, " + sizeText(read("a.mp4").size())));
  const std::string json = ok("rdvdec clip.rdv --frames 1,2 -o %d.png --json");
  EXPECT_EQ(valueIn(json, "output_frames"), "2");
  EXPECT_EQ(valueIn(json, "output_bytes"), std::to_string(read("1.png").size() + read("2.png").size()));
  EXPECT_EQ(valueIn(json, "bytes"), std::to_string(read("clip.rdv").size()));
  EXPECT_EQ(valueIn(run("rdvdec clip.rdv -o - --json | cat").err, "output_bytes"), "null");
}

TEST_F(Summary, OnlyAJobThatDoesNotWaitHasASpeed) {
  EXPECT_THAT(run("rdvenc clip.raw $RAW --device cpu").err,
              AllOf(HasSubstr(", screen codec, "), HasSubstr(" fps on cpu")));
  EXPECT_THAT(run("cat clip.raw | rdvenc - $RAW -o a.rdv").err,
              AllOf(HasSubstr("30 frames in 3.0 s"), Not(HasSubstr("fps"))));
  EXPECT_THAT(run("display 64x48x24; rdvrec --duration 0.2 -o b.rdv").err,
              AllOf(HasSubstr(" in 0.2 s"), Not(HasSubstr("fps on"))));
  EXPECT_THAT(run("rdvplay clip.rdv --headless --from 2.5").err, AllOf(HasSubstr(" dropped"), Not(HasSubstr("fps"))));
}

TEST_F(Summary, ARateTooHighForSharingNamesTheFlag) {
  ok("rdvenc clip.raw --raw 64x48:bgr0@327 -o fast.rdv; rdvenc clip.raw --raw 64x48:bgr0@60 -o usual.rdv");
  EXPECT_THAT(run("rdvdec fast.rdv -o a.mp4").err, AllOf(HasSubstr("327 frames a second"), HasSubstr("--fps 60")));
  for (const std::string rest : {"fast.rdv -o b.mkv", "fast.rdv --fps 120 -o b.mp4", "usual.rdv -o c.mp4"}) {
    EXPECT_THAT(ok("rdvdec 2>&1 " + rest), Not(HasSubstr("--fps"))) << rest;
  }
}

}  // namespace
}  // namespace rdv::test
