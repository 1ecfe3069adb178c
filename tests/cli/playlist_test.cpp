// Playlists, whose video lies in other files.

#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

class Playlist : public Workspace {
 protected:
  // Writes "list.m3u8" with a segment of ten frames for each second: "list0.ts", "list1.ts" and so on.
  void makeHls(int seconds) const {
    ok("ff -f lavfi -i testsrc2=s=64x48:r=10:d=" + std::to_string(seconds) +
       " -c:v libx264 -g 10 -bf 0 -f hls -hls_time 1 -hls_list_size 0 list.m3u8");
  }
};

// FFmpeg goes on calling the interrupt callback of a segment that it opened while probing.
TEST_F(Playlist, IsReadAlikeEveryTime) {
  makeHls(12);
  ok("for i in {1..10}; do rdvenc -q list.m3u8 -o $i.rdv; cmp 1.rdv $i.rdv; done");
  EXPECT_EQ(linesOf(ok("rdvdec --framemd5 1.rdv | hashes")), pictureHashes("list.m3u8"));
}

TEST_F(Playlist, AMissingOrShortSegmentIsDamage) {
  makeHls(4);
  ok("mv list2.ts kept");
  fails("rdvenc list.m3u8 -o missing.rdv", 3, "list2.ts");
  EXPECT_EQ(valueIn(ok("rdvdec --info --json missing.rdv"), "frames"), "30");
  ok("head -c -100 kept >list2.ts");
  fails("rdvenc list.m3u8 -o short.rdv", 3, "list2.ts: it is cut short");
}

TEST_F(Playlist, WithoutAnEndMarkIsDamagedButReadFromItsStart) {
  makeHls(6);
  ok("sed -i /ENDLIST/d list.m3u8");
  fails("rdvenc list.m3u8", 3, "no end mark");
  EXPECT_EQ(valueIn(ok("rdvdec --info --json list.rdv"), "frames"), "60");
}

TEST_F(Playlist, ACutFileInAConcatListIsDamage) {
  for (const std::string name : {"a.mkv", "a.gif"}) {
    write("list.ffconcat", "ffconcat version 1.0\nfile cut-" + name + "\nfile " + name + "\n");
    ok("ff -f lavfi -i testsrc=s=64x48:r=10:d=2 -pix_fmt gray " + name + "; cp " + name + " cut-" + name);
    ok("rdvenc -f list.ffconcat; rm list.rdv; truncate -s -300 cut-" + name);
    fails("rdvenc list.ffconcat", 3, "the input is damaged");
  }
}

TEST_F(Playlist, IsNeverSkippedBecauseItsSegmentsMayHaveChanged) {
  makeHls(2);
  EXPECT_EQ(valueIn(ok("rdvenc list.m3u8; rdvenc list.m3u8 --skip-existing -f --json"), "status"), "\"ok\"");
}

}  // namespace
}  // namespace rdv::test
