// Which files of a folder are taken, and what is said about the others.

#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Folder : public Workspace {
 protected:
  void SetUp() override {
    ok(R"sh(mkdir in; cd in; ln -s .. link; echo hello >.hidden; seq 500 >notes.txt
      printf '1\n00:00:00,200 --> 00:00:01,800\nhello\n' >words.srt
      ff -f lavfi -i testsrc=s=64x48:r=25:d=0.2 a.vob b.swf -f matroska no-extension -f apng c.png \
        -frames:v 1 still.png -frames:v 1 still.gif -frames:v 1 still.jpg -f hls list.m3u8
      ff -f lavfi -i sine=d=0.2 -i still.png -map 0 -map 1 -c:v png -disposition:v attached_pic cover.mp4 -map 0 song.webm
      rdvenc -q a.vob -o old.rdv; mv old.rdv renamed.bin)sh");
  }
};

TEST_F(Folder, VideosAreRecognisedByTheirContent) {
  const std::string text = ok("rdvenc in -o out/ 2>&1");
  EXPECT_EQ(ok("ls out | xargs"), "a.rdv b.rdv c.rdv list0.rdv no-extension.rdv\n");
  for (const char* line :
       {"in/.hidden: passed over (hidden)", "in/link: passed over (a link to a folder)",
        "in/notes.txt: passed over (text)", "in/words.srt: passed over (text)", "in/cover.mp4: passed over (sound)",
        "in/song.webm: passed over (sound)", "in/still.gif: passed over (a still image)",
        "in/list.m3u8: passed over (a playlist)", "in/renamed.bin: passed over (an .rdv file)"}) {
    EXPECT_THAT(text, HasSubstr(line));
  }
  EXPECT_THAT(linesOf(text).back(), testing::MatchesRegex("16 files in .*: 5 ok .*, 11 passed over"));
}

TEST_F(Folder, JsonHasALineForEachInputAndListsTheRestInTheFirst) {
  const Lines lines = linesOf(ok("rdvenc in -o out/ --json"));
  ASSERT_EQ(lines.size(), 5);
  EXPECT_THAT(lines[0], HasSubstr(R"("passed_over":[{"path":"in/.hidden","reason":"hidden"},{"path":"in/cover.mp4")"));
  EXPECT_EQ(valueIn(lines[1], "passed_over"), "missing");
}

TEST_F(Folder, WhatIsNamedLikeAVideoButCannotBeReadIsAnError) {
  write("in/text.mp4", "hello");
  fails("rdvenc -q in -o out/", 1, "in/text.mp4: ");
  EXPECT_THAT(linesOf(run("rm in/text.mp4; cp in/a.vob in/a.mpg; rdvenc -qf in -o out/").err),
              ElementsAre(HasSubstr("is the output of another input")));
}

}  // namespace
}  // namespace rdv::test
