#include <gmock/gmock.h>

#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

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
    await 'test $(rdvdec --timestamps a.rdv | grep -c key.:true) = 2'
    kill -STOP $viewer; sleep 1; kill -CONT $viewer; sleep 2; finish; wait $viewer)");
  EXPECT_EQ(valueIn(json, "status"), "\"ok\"");
  EXPECT_LT(std::stod(valueIn(json, "delay")), 0.5);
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
