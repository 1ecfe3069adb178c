#include <gmock/gmock.h>

#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

// The pipe of docs/recording.md under a compositor without a screen, until "a.rdv" has some frames.
constexpr const char* kPipe = R"(mkdir -m 700 run; export XDG_RUNTIME_DIR=$PWD/run WAYLAND_DISPLAY=wayland-1
printf 'output HEADLESS-1 resolution 320x200\nxwayland disable\n' >conf
user=()
if ((EUID == 0)); then chown nobody run; user=(setpriv --reuid=nobody --regid=nogroup --clear-groups); fi  # sway refuses root
WAYLAND_DISPLAY= WLR_BACKENDS=headless WLR_RENDERER=pixman WLR_LIBINPUT_NO_DEVICES=1 "${user[@]}" sway -c conf >/dev/null 2>&1 &
await 'grim shot.png'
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
