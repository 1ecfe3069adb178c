// Records OpenGL programs, once with the CPU and once with a GPU as the encoder. These tests are in C++ so that a
// machine with a GPU needs no Bats. Those that do not depend on the device are in gl_hook.bats.

#include <gmock/gmock.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>
#include <utility>
#include <vector>

#include "await.h"
#include "tests/support/gpu.h"
#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::HasSubstr;

// A program that runs beside the test, and ends with it at the latest.
class BackgroundProcess {
 public:
  explicit BackgroundProcess(std::vector<std::string> words) {
    std::vector<char*> arguments(words.size() + 1);
    for (size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
    const int error = posix_spawnp(&pid_, arguments[0], nullptr, nullptr, arguments.data(), environ);
    if (error != 0) throw std::system_error(error, std::generic_category(), words[0]);
  }
  BackgroundProcess(const BackgroundProcess&) = delete;
  BackgroundProcess& operator=(const BackgroundProcess&) = delete;
  ~BackgroundProcess() {
    if (pid_ != 0) terminate();
  }

  // Sends SIGTERM and returns the exit code as a shell reports it. After 30 seconds it sends SIGKILL.
  int terminate() {
    const pid_t pid = std::exchange(pid_, 0);
    int status = 0;
    kill(pid, SIGTERM);
    if (!await([&] { return waitpid(pid, &status, WNOHANG) == pid; })) {
      kill(pid, SIGKILL);
      waitpid(pid, &status, 0);
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }

 private:
  pid_t pid_ = 0;
};

// The parameter is the device that encodes.
class GlCapture : public Workspace, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
#ifdef RDV_SANITIZED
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
  [[nodiscard]] BackgroundProcess start(const std::string& command) const {
    const std::string path = linesOf(ok("printenv PATH")).at(0);
    return BackgroundProcess({"env", "-C", pathOf("."), "PATH=" + path, "sh", "-c", "exec " + command});
  }
};

TEST_P(GlCapture, EverySwapIsRecordedExactlyAndTheStateStays) {
  for (const std::string api : {"gl", "es"}) {
    for (const std::string codec : {"screen", "rdvideo", "archive"}) {
      const std::string json =
          ok(recorder() + "--json -c " + codec + " -- sh -c 'egl_program " + api + " 20 131 67 >drawn'");
      EXPECT_EQ(valueIn(json, "device"), '"' + (codec == "archive" ? "cpu" : GetParam()) + '"');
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
  BackgroundProcess recording = start(recorder() + "--serve 0 -- egl_program gl 3 40 30 60 </dev/null >drawn 2>log");
  ASSERT_TRUE(await([&] { return linesOf(run("rdvdec --timestamps a.rdv").out).size() == 3; })) << read("log");
  std::this_thread::sleep_for(std::chrono::milliseconds(600));
  ok("rdvplay --headless --screenshot seen.png " + linesOf(ok("grep -o 'tcp://.*' log")).at(0));
  EXPECT_EQ(recording.terminate(), 143);
  ok("rdvdec --verify a.rdv");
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

}  // namespace
}  // namespace rdv::test
