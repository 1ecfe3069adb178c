#include <gmock/gmock.h>

#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

// The pipe of docs/recording.md under a compositor without a screen, until "a.rdv" has some frames.
constexpr const char* kPipe = R"(compositor; grim shot.png
mkfifo pipe
wf-recorder -D -c rawvideo -m nut -x bgr0 -f pipe:3 3>pipe >/dev/null 2>&1 & source=$!
rdvenc - -o a.rdv <pipe & recorder=$!
await 'test $(rdvdec --timestamps a.rdv | wc -l) -gt 5'
)";

using RecordWayland = Workspace;

TEST_F(RecordWayland, APipeFromWfRecorderIsWhatTheScreenShows) {
  ok(kPipe + std::string("kill -INT $source; wait $recorder; rdvdec --verify a.rdv; cmp <(last) <(rgb shot.png)"));
}

TEST_F(RecordWayland, AKilledPipeStillExports) {
  ok(kPipe + std::string("kill -KILL $recorder $source"));
  const Outcome outcome = run("rdvdec a.rdv --json");
  EXPECT_EQ(valueIn(outcome.out, "status"), "\"unfinished\"");
  EXPECT_GT(std::stoi(valueIn(outcome.out, "frames")), 5);
}

}  // namespace
}  // namespace rdv::test
