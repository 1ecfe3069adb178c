// What the tools say to commands that a newcomer is likely to type.
#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

using Mistakes = Workspace;

TEST_F(Mistakes, RdvDataIsNotWrittenUnderAnotherFormatsName) {
  fails("rdvrec -o x.mp4", 2, "rdvdec FILE.rdv -o x.mp4");
  fails("rdvenc clip.raw $RAW -o b.MKV", 2, "rdvdec FILE.rdv -o b.MKV");
  fails("rdvenc clip.raw $RAW -o f%d.png", 2, "not .png");
  fails("rdvenc --join a.rdv b.rdv -o c.wmv", 2, "with rdvdec (");
  ok("rdvenc clip.raw $RAW -o a.bin; rdvenc clip.raw $RAW -o bare; rdvenc clip.raw $RAW -o from.mp4/");
  EXPECT_THAT(files(), ElementsAre("a.bin", "bare", "clip.raw", "from.mp4/clip.rdv"));
}

TEST_F(Mistakes, AFileInTheWayOfADerivedNameSuggestsAnotherNameFirst) {
  makeTalk();
  fails("rdvenc -q talk.mkv; rdvdec talk.rdv", 1, "talk.mkv: already exists; -o names another output");
  fails("rdvdec talk.rdv -o talk.mkv", 1, "talk.mkv: already exists; -f overwrites it");
}

TEST_F(Mistakes, AnOutputWithoutItsFlagStopsAllWork) {
  makeClip();
  fails("rdvdec clip.rdv out.mp4", 2, "-o out.mp4");
  fails("rdvdec clip.rdv --salvage kept.rdv", 2, "-o kept.rdv");
  fails("rdvenc $RAW clip.raw cut.rdv -f", 2, "-o cut.rdv");
  fails("rdvenc $RAW clip.raw out/ -f", 2, "-o out/");
  EXPECT_THAT(files(), ElementsAre("clip.raw", "clip.rdv"));
}

TEST_F(Mistakes, AnyOtherMissingInputLeavesTheBatchGoing) {
  makeClip();
  for (const std::string rest : {"gone.rdv", "gone.mp4 gone.mov", "gone.mp4 -o ./"}) {
    EXPECT_EQ(run("rdvdec clip.rdv " + rest).code, 1) << rest;
    ok("rm clip.mkv");
  }
}

TEST_F(Mistakes, TheNearestFlagIsSuggested) {
  fails("rdvenc clip.raw --verfy", 2, "did you mean --verify?");
  fails("rdvdec a.rdv --fromat=mkv", 2, "did you mean --format?");
  fails("rdvplay a.rdv --full", 2, "did you mean --fullscreen?");
  EXPECT_THAT(run("rdvenc clip.raw --nope").err, Not(HasSubstr("did you mean")));
}

TEST_F(Mistakes, TheRightToolIsNamed) {
  makeClip();
  fails("rdvdec clip.rdv --from 2 -o \"Jo's cut.rdv\"", 2, R"(: rdvenc clip.rdv --from 2 -o 'Jo'\''s cut.rdv' ()");
  for (const std::string flags : {"--at 1", "--salvage --from 1", "--salvage --no-audio"}) {
    fails("rdvdec clip.rdv -o cut.rdv " + flags, 2, "only --salvage alone");
  }
  fails("rdvplay clip.raw", 1, "not an .rdv file; rdvenc makes one");
}

}  // namespace
}  // namespace rdv::test
