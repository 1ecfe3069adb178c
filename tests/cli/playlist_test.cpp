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

}  // namespace
}  // namespace rdv::test
