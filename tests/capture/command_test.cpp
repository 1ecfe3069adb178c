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

TEST_F(RecordCommand, ItRunsHoweverShortTheRecordingIs) {
  EXPECT_EQ(ok("display 64x48x24; rdvrec --duration 1ms -o a.rdv -- echo ran"), "ran\n");
}

TEST_F(RecordCommand, TheExitCodeIsAsWithEnv) {
  write("plain", "exit 4");
  const std::vector<std::pair<std::string, int>> cases{
      {"true", 0}, {"sh -c 'exit 3'", 3}, {"sh -c 'kill -KILL $$'", 137}, {"./plain", 4}};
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

TEST_F(RecordCommand, OneThatCannotRunLeavesTheOutputAlone) {
  ok("printf '#! /no/shell -e\\n' >orphan; chmod +x orphan; echo old >old.rdv; mkdir folder");
  const std::vector<std::pair<std::string, int>> cases{{"no-such-program", 127}, {"./missing", 127}, {"orphan", 127},
                                                       {"./clip.raw", 126},      {"clip.raw", 126},  {"./folder", 126}};
  for (const auto& [command, code] : cases) {
    for (const char* flags : {"-o new.rdv -- ", "--gl -fo old.rdv -- ", "-fo old.rdv -- "}) {
      fails("display 64x48x24; PATH=/usr/bin:$PWD $RDV_BUILD/bin/rdvrec " + (flags + command), code,
            command + ": cannot run");
    }
  }
  EXPECT_THAT(files(), testing::ElementsAre("clip.raw", "old.rdv", "orphan"));
  EXPECT_EQ(read("old.rdv"), "old\n");
  EXPECT_EQ(valueIn(run("rdvrec --json -- ./missing").out, "status"), "\"failed\"");
}

TEST_F(RecordCommand, ItSaysWhenItWaitsForTheCommand) {
  ok(R"(display 64x48x24; record --duration 0.5 -- sh -c 'until test -e go; do sleep 0.05; done'
    await 'grep "waiting for sh to end" log'; rdvdec --verify a.rdv; touch go; wait $recorder)");
  EXPECT_EQ(linesOf(ok("grep waiting log")).size(), 1);
  EXPECT_THAT(onDisplay("rdvrec -fo a.rdv -- true").err, testing::Not(HasSubstr("waiting")));
}

}  // namespace
}  // namespace rdv::test
