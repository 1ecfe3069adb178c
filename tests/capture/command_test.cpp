#include <gmock/gmock.h>

#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::HasSubstr;

class RecordCommand : public Workspace {
 protected:
  [[nodiscard]] Outcome onDisplay(const std::string& script) const { return run("display 64x48x24; " + script); }
};

TEST_F(RecordCommand, ItStartsAfterTheFirstFrameAndItsLastPictureIsKept) {
  EXPECT_EQ(ok("display 64x48x24; name=$DISPLAY; unset DISPLAY\n"
               "echo in | rdvrec --display $name --no-cursor --fps 2 -o a.rdv -- sh -c 'xsetroot -solid white; cat'"),
            "in\n");
  EXPECT_EQ(ok("rdvdec a.rdv --frames 0 -o - | rgb -"), std::string(64 * 48 * 3, 0));
  EXPECT_EQ(ok("last"), std::string(64 * 48 * 3, '\xff'));
}

TEST_F(RecordCommand, TheExitCodeIsAsWithEnv) {
  write("plain", "exit 4");
  const std::vector<std::pair<std::string, int>> cases{
      {"true", 0},        {"sh -c 'exit 3'", 3}, {"sh -c 'kill -KILL $$'", 137},
      {"./missing", 127}, {"./clip.raw", 126},   {"./plain", 4}};
  for (const auto& [command, code] : cases) {
    EXPECT_EQ(onDisplay("chmod +x plain; rdvrec -fo a.rdv -- " + command).code, code) << command;
    ok("rdvdec --verify a.rdv");
  }
}

TEST_F(RecordCommand, AFailedRecordingIs125OnlyIfTheCommandSucceeds) {
  fails("rdvrec -o a.rdv -- touch ran", 125, "DISPLAY");
  EXPECT_EQ(onDisplay("rdvrec -o no/a.rdv -- touch ran").code, 125);
  EXPECT_THAT(files(), testing::ElementsAre("clip.raw"));
  EXPECT_EQ(onDisplay("rdvrec -o /dev/full -- sh -c 'sleep 1; touch ran'").code, 125);
  EXPECT_THAT(files(), testing::Contains("ran"));
  EXPECT_EQ(onDisplay("rdvrec -o /dev/full -- sh -c 'sleep 1; exit 9'").code, 9);
}

TEST_F(RecordCommand, ItsOutputStaysOutOfTheVideo) {
  const Outcome outcome = onDisplay("rdvrec -q -o - -- echo words | tee a.rdv | rdvdec -q --verify -");
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.err, testing::StartsWith("words\n"));
}

TEST_F(RecordCommand, ASignalFinishesTheFileAndReachesTheCommand) {
  EXPECT_EQ(onDisplay("record -- sh -c 'trap \"exit 5\" TERM; while :; do sleep 0.05; done'; finish").code, 5);
  ok("rdvdec --verify a.rdv");
}

TEST_F(RecordCommand, ItInheritsNoBlockedSignalAndNoDescriptor) {
  for (const std::string look : {"grep -E '^Sig(Blk|Ign)' /proc/self/status", "ls /proc/self/fd"}) {
    EXPECT_EQ(onDisplay("rdvrec --serve 0 -fo a.rdv -- " + look).out, onDisplay(look).out);
  }
}

TEST_F(RecordCommand, ItOutlivesADurationAndGetsADefaultName) {
  EXPECT_EQ(onDisplay("rdvrec --duration 0.5 -- sh -c 'sleep 1; exit 6'").code, 6);
  EXPECT_THAT(ok("rdvdec --info rdvrec-20*.rdv"), HasSubstr("0.500 s"));
  fails("rdvrec a.rdv", 2, "name the output with -o");
}

}  // namespace
}  // namespace rdv::test
