#include <gmock/gmock.h>

#include "tests/support/gpu.h"
#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::HasSubstr;

// The parameter is the device that encodes.
class GlCapture : public Workspace, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "a sanitized librdv cannot be loaded into other programs";
#endif
    if (GetParam() != "cpu") requireGpu();
  }

  // A GPU must be chosen without being asked for.
  static std::string recorder() {
    return GetParam() == "cpu" ? "rdvrec --gl -f --device cpu -o a.rdv " : "rdvrec --gl -f -o a.rdv ";
  }
  [[nodiscard]] std::string recorded(const std::string& flags = "") const {
    return ok("rdvdec -q a.rdv --pix-fmt rgb24 --format raw -o - " + flags);
  }
};

TEST_P(GlCapture, EverySwapIsRecordedExactlyAndTheStateStays) {
  for (const std::string api : {"gl", "es"}) {
    for (const std::string codec : {"screen", "rdvideo"}) {
      const std::string json =
          ok(recorder() + "--json -c " + codec + " -- sh -c 'egl_program " + api + " 20 131 67 >drawn'");
      EXPECT_EQ(valueIn(json, "device"), '"' + GetParam() + '"');
      EXPECT_TRUE(recorded("--frames :20") == read("drawn")) << api;
      EXPECT_TRUE(read("drawn") == ok("egl_program " + api + " 20 131 67")) << api;
    }
  }
}

TEST_P(GlCapture, TheSwappedSurfaceIsRecordedWhileAnotherIsRead) {
  ok("READ_OTHER=1 " + recorder() + "-- sh -c 'egl_program gl 3 40 30 >drawn'");
  EXPECT_TRUE(recorded("--frames :3") == read("drawn"));
}

TEST_P(GlCapture, ProgramsInTurnGoIntoOneFile) {
  ok(recorder() + "-- sh -c 'egl_program gl 3 40 30 >first; egl_program es 4 64 20 >second'");
  EXPECT_TRUE(recorded("--frames :3") == read("first"));
  EXPECT_TRUE(recorded("--frames 3:7") == read("second"));
}

TEST_P(GlCapture, AChildThatOutlivesItsProgramHoldsNothingUp) {
  ok("QUIET=1 timeout 15 " + recorder() +
     "-c dpcm-gr -- sh -c 'ORPHAN=1 egl_program gl 1 40 30 20; egl_program gl 100 400 300'");
  EXPECT_GE(std::stoi(valueIn(ok("rdvdec --verify --json a.rdv"), "frames")), 100);
}

TEST_P(GlCapture, TheLastFrameOfAnIdleProgramIsKeptAndServed) {
  ok("(" + recorder() +
     R"(--serve 0 -- egl_program gl 3 40 30 60 >drawn 2>log & echo $! >pid; wait $! || echo $? >status) &
     await 'test $(rdvdec --timestamps a.rdv | wc -l) = 3'
     sleep 0.6; rdvplay --headless --screenshot seen.png $(grep -o 'tcp://.*' log)
     kill $(cat pid); await 'test -s status'; rdvdec --verify a.rdv)");
  EXPECT_EQ(read("status"), "143\n");
  EXPECT_TRUE(recorded("--changed") == read("drawn"));
  EXPECT_TRUE(ok("rgb seen.png") == read("drawn").substr(2 * 40 * 30 * 3));
}

TEST_P(GlCapture, ARatePacesTheProgramAndADurationLetsItGoOn) {
  const Outcome outcome =
      run("QUIET=1 " + recorder() + "--json --fps 20 --duration 1 -- sh -c 'egl_program gl 200 40 30; exit 7'");
  EXPECT_EQ(outcome.code, 7) << outcome.err;
  EXPECT_LE(std::stoi(valueIn(outcome.out, "frames")), 22);
  ok("rdvdec --verify a.rdv");
}

TEST_P(GlCapture, TheExampleWritesItsFramebuffer) {
  EXPECT_THAT(ok(GetParam() == "cpu" ? "CUDA_VISIBLE_DEVICES= write_gl a.rdv" : "write_gl a.rdv"),
              HasSubstr(GetParam()));
  const std::string last = recorded("--frames 59:");
  ASSERT_EQ(last.size(), 320 * 240 * 3);
  EXPECT_EQ(last.substr(0, 3), std::string("\0\0\xff", 3));
  EXPECT_EQ(last.substr((239 * 320 + 294) * 3, 6), std::string("\xff\xff\0\0\0\xff", 6));
}

INSTANTIATE_TEST_SUITE_P(Cpu, GlCapture, testing::Values("cpu"));
INSTANTIATE_TEST_SUITE_P(Gpu, GlCapture, testing::Values("cuda:0"));

// Mesa draws and the CPU encodes.
using CpuGlCapture = GlCapture;
INSTANTIATE_TEST_SUITE_P(Cpu, CpuGlCapture, testing::Values("cpu"));

TEST_P(CpuGlCapture, TheSwappedWindowIsRecordedWhileAnotherIsRead) {
  ok("display 64x48x24; " + recorder() + "-- glx_program");
  std::string green;
  for (int pixel = 0; pixel < 3 * 16 * 16; ++pixel) green.append("\0\xff\0", 3);
  EXPECT_TRUE(recorded("--frames :3") == green);
}

TEST_P(CpuGlCapture, AWriteErrorIsReportedWhileTheProgramIsIdle) {
  const Outcome outcome =
      run(R"(soundServer; QUIET=1 rdvrec --gl --audio -o /dev/full -- egl_program gl 1 40 30 60 2>log &
    await 'grep "the recording is over" log'; kill $!; wait $!; cat log)");
  EXPECT_THAT(outcome.out, HasSubstr("/dev/full: cannot write: No space"));
}

TEST_P(CpuGlCapture, WallClockTimesSurviveASuspend) {
  ok("QUIET=1 LD_PRELOAD=$RDV_BUILD/tests/clock_jump.so " + recorder() + R"(--fps 20 -- egl_program gl 2000 40 30 &
    await 'test -s a.rdv'; touch suspended
    late() { rdvdec --timestamps a.rdv | tail -1 | grep -oP 'wall_clock":"\K[^"]*' | date -f - +%s; }
    await 'test $(late) -gt $((EPOCHSECONDS + 3500))')");
}

using GlHook = Workspace;

TEST_F(GlHook, NeedsNoCppLibraryAndLeavesOtherProgramsAlone) {
  EXPECT_THAT(ok("ldd $RDV_BUILD/lib*/rdv/gl-hook.so"), testing::Not(HasSubstr("libstdc++")));
  fails("rdvrec --gl -o a.rdv -- true", 125, "has shown no frame");
  fails("rdvrec --gl -o no/a.rdv -- touch ran", 125, "cannot write");
  fails("rdvrec --gl -o a.rdv", 2, "needs a command");
  EXPECT_THAT(files(), testing::ElementsAre("clip.raw"));
}

}  // namespace
}  // namespace rdv::test
