#include <gmock/gmock.h>

#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

// The files that the examples name, and a user who soon ends whatever waits for one. The scripts that build the project
// are left out.
constexpr const char* kSetting = R"sh(display 160x120x24
ff -f lavfi -i testsrc=s=64x48:r=15:d=100 -f lavfi -i sine=d=100:r=8000 -pix_fmt bgr0 -c:v ffv1 -c:a flac talk.mkv
mkdir clips bin scripts; ff -i talk.mkv -t 1 clips/a.mp4; ff -i talk.mkv -t 1 -c copy clip.mkv; rdvenc talk.mkv -o bug.rdv
standIn() { printf '#!/bin/bash\n%s\n' "$2" >$1; chmod +x $1; }
standIn bin/rdvplay 'timeout 2 $RDV_BUILD/bin/rdvplay "$@" || test $? = 124'
standIn bin/rdvrec 'exec $RDV_BUILD/bin/rdvrec --duration 1 "$@"'
standIn bin/ssh 'shift; exec "$@"'
standIn run-ui-tests 'xsetroot -solid red'
for name in demo test; do standIn scripts/$name true; done
export RDV_BUILD PATH=$PWD/bin:$PATH
)sh";

using Manual = Workspace;

TEST_F(Manual, TheReadmesExamplesRun) {
  ok(kSetting + std::string("examples README.md"));
  EXPECT_THAT(files(), testing::IsSupersetOf({"demo.rdv", "shot.png", "share.mp4"}));
}

TEST_F(Manual, TheExamplesOfTheCommandsRun) {
  ok(kSetting + std::string("mv talk.mkv demo.mkv; examples docs/commands.md; examples docs/player.md"));
  EXPECT_THAT(files(), testing::IsSupersetOf({"out/a.rdv", "edit.mov"}));
}

TEST_F(Manual, EveryLinkLeadsToAFile) {
  EXPECT_EQ(ok(R"sh(cd $RDV_SOURCES; for page in README.md docs/*.md docs/*/*.md; do
      for link in $(grep -oE '\]\([^)#:]+[)#]' $page | tr -d '][()#'); do test -e $(dirname $page)/$link || echo $page $link; done
    done)sh"),
            "");
}

}  // namespace
}  // namespace rdv::test
