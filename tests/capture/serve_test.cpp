#include <gmock/gmock.h>

#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::HasSubstr;
using Serve = Workspace;

TEST_F(Serve, ALateViewerSeesTheScreenWithEveryCodec) {
  for (const std::string codec : {"screen", "rdvideo", "dpcm-gr", "diff-index", "rle"}) {
    ok("display 64x48x24; record --no-cursor --serve 0 -c " + codec + R"(; xsetroot -mod 3 5 -fg red; sleep 0.2
       rdvplay --headless -f --screenshot seen.png $(grep -o 'tcp://127.0.0.1:.*' log); cmp <(rgb seen.png) <(screen); finish)");
  }
}

TEST_F(Serve, AViewerKeepsUpAfterAStallAndEndsWithTheRecording) {
  const std::string json = ok(R"(display 64x48x24; record --serve 0
    rdvplay --headless --json $(grep -o 'tcp://.*' log) & viewer=$!
    await 'ls -l /proc/$viewer/fd | grep /rdv-.*deleted'  # It makes this file when the stream starts.
    kill -STOP $viewer; sleep 1; kill -CONT $viewer; sleep 2; finish; wait $viewer)");
  EXPECT_EQ(valueIn(json, "status"), "\"ok\"");
  EXPECT_LT(std::stod(valueIn(json, "delay")), 0.5);
}

// `visit` connects to the server, reads the start of the stream and leaves. `keys` counts the file's key frames.
constexpr const char* kVisitor = R"sh(
visit() {
  IFS=:/ read -r _ _ _ host port token < <(grep -o 'tcp://.*' log)
  exec 5<>/dev/tcp/$host/$port; echo "RDV1 $token" >&5; head -c 100 <&5 >/dev/null; exec 5>&-
}
keys() { rdvdec --timestamps a.rdv | grep -c key.:true; }
)sh";

TEST_F(Serve, ViewersOfAQuietScreenAddNothingToTheFile) {
  EXPECT_EQ(ok(kVisitor + std::string(R"(display 64x48x24; xsetroot -mod 3 5; record --no-cursor --serve 0
    for i in {1..10}; do visit; done; finish; keys)")),
            "1\n");
}

TEST_F(Serve, ViewersOfAnOpenGlProgramAddNothingToTheFile) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "a sanitized librdv cannot be loaded into other programs";
#endif
  EXPECT_EQ(ok(kVisitor + std::string(R"(display 64x48x24; record --gl --fps 1 --serve 0 -- glxgears >/dev/null
    for i in {1..10}; do visit; done; finish || :; keys)")),
            "1\n");
}

// The viewer starts on the second stream, and moves to the recording's own once the screen has been busy.
TEST_F(Serve, AViewerSeesEveryChangeOnEitherStreamAndAtTheSwitch) {
  ok(kVisitor + std::string(R"(display 320x240x24; recorded=$DISPLAY; xsetroot -mod 3 5
    covered_window 0 >id & await 'test -s id'; record --no-cursor --serve 0
    display 320x240x24; rdvplay $(grep -o 'tcp://.*' log) & viewer=$!; await 'xdotool search --name rdvplay'
    move() { DISPLAY=$recorded xdotool windowmove --sync $(cat id) $1 99; }
    shown() { await 'cmp <(DISPLAY=$recorded screen) <(screen)'; }
    shown; move 100; shown; move 200; shown; test $(keys || :) = 1
    await 'DISPLAY=$recorded xsetroot -mod $((RANDOM % 14 + 2)) $((RANDOM % 14 + 2)); test $(keys) -gt 1'
    move 50; shown; finish; xdotool key q; wait $viewer)"));
}

TEST_F(Serve, TheTokenShowsNowhereButInTheRecordersLine) {
  const std::string seen = ok(R"sh(display 320x240x24; record --serve 0; address=$(grep -o 'tcp://.*' log)
    rdvplay --json $address 2>&1 & viewer=$!; await 'xdotool search --name rdvplay'
    tr -d \\0 </proc/$viewer/cmdline; xdotool search --name rdvplay getwindowname
    await 'xdotool key s; ls *.png'; stat -c '%a %n' *.png; xdotool key q; wait $viewer
    RDV_ADDRESS=$address rdvplay --headless --screenshot b.png 2>&1; finish
    rdvplay $address 2>&1 || rdvplay $address $address --wrong 2>&1 || rdvenc $address 2>&1 || :)sh");
  const std::string token = ok("grep -oP 'tcp://.*/\\K.*' log").substr(0, 32);
  EXPECT_THAT(seen, testing::Not(HasSubstr(token)));
  EXPECT_THAT(seen, testing::ContainsRegex("127.0.0.1:[0-9]+ - rdvplay"));
  EXPECT_THAT(seen, testing::AllOf(HasSubstr("600 rdvplay-0"), HasSubstr(" -> b.png"), HasSubstr("cannot connect")));
}

TEST_F(Serve, AWrongAddressIsNamed) {
  fails(R"(display 64x48x24; record --serve 0
    rdvplay --headless $(grep -o 'tcp://.*' log)0; code=$?; finish; exit $code)",
        1, "the token is wrong");
  fails("rdvplay --headless $(grep -o 'tcp://.*' log)", 1, "cannot connect");
  fails("rdvplay --headless tcp://127.0.0.1:7000", 2, "TOKEN");
  fails("rdvrec --serve here", 2, "PORT");
}

}  // namespace
}  // namespace rdv::test
