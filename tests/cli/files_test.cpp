#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Files = Workspace;

TEST_F(Files, NothingIsOverwrittenWithoutForce) {
  write("clip.rdv", "old");
  fails("rdvenc clip.raw $RAW", 1, "clip.rdv: already exists");
  fails("cat clip.raw | rdvenc - $RAW -o clip.rdv", 1, "clip.rdv: already exists");
  EXPECT_EQ(read("clip.rdv"), "old");
  ok("rdvenc clip.raw $RAW -f");
  fails("rdvdec clip.rdv -o clip.raw", 1, "clip.raw: already exists");
}

TEST_F(Files, AnInputIsNeverOverwritten) {
  ok("ln -s clip.raw soft; ln clip.raw hard; cp clip.raw own.rdv");
  for (const std::string name : {"soft", "hard"}) fails("rdvenc clip.raw $RAW -f -o " + name, 1, "an input");
  fails("rdvenc clip.raw $RAW -o - >>clip.raw", 1, "an input");
  fails("rdvenc own.rdv $RAW -f -o ./own.rdv", 1, "an input");
  fails("rdvenc - $RAW -fo own.rdv <own.rdv", 1, "an input");
  EXPECT_EQ(read("own.rdv"), frames(0, 30));
  EXPECT_EQ(read("clip.raw"), frames(0, 30));
}

TEST_F(Files, TwoInputsNeverShareAnOutput) {
  write("clip.bin", frames(0, 1));
  fails("rdvenc -qf $RAW clip.raw clip.bin", 1, "another input");
  EXPECT_EQ(ok("rdvdec clip.rdv --format raw -o -"), frames(0, 30));
}

TEST_F(Files, AFullDiskLeavesTheOldFileAndNothingElse) {
  makeClip();
  write("old", "old");
  fails("ulimit -f 1; rdvenc clip.raw $RAW -c rdvideo -fo old", 1, "old: cannot write");
  fails("ulimit -f 1; rdvdec clip.rdv --format nut -fo old", 1, "old: cannot write");
  EXPECT_EQ(read("old"), "old");
  EXPECT_THAT(files(), ElementsAre("clip.raw", "clip.rdv", "old"));
  for (const std::string command : {"rdvenc clip.raw $RAW -o /dev/full", "rdvdec clip.rdv -o /dev/full",
                                    "rdvdec clip.rdv --framemd5 >/dev/full", "rdvdec clip.rdv --info >/dev/full"}) {
    fails(command, 1, "No space");
  }
}

TEST_F(Files, FifosAndDevicesAreWrittenInPlace) {
  ok("mkfifo pipe; cat pipe >got.rdv & rdvenc clip.raw $RAW -o pipe; wait; test -p pipe");
  EXPECT_EQ(ok("cat got.rdv >pipe & rdvdec pipe --format raw -o /dev/stdout"), frames(0, 30));
  ok("rdvenc clip.raw $RAW -o /dev/null; rdvdec got.rdv -o /dev/null; test -c /dev/null");
}

TEST_F(Files, AReaderThatLeavesEndsTheToolQuietly) {
  makeClip();
  for (const std::string command : {"rdvdec clip.rdv -o -", "rdvenc /dev/urandom $RAW -o -"}) {
    const Outcome outcome = run(command + " | head -c 10 >/dev/null; exit ${PIPESTATUS[0]}");
    EXPECT_EQ(outcome.code, 141) << command;
    EXPECT_EQ(outcome.err, "") << command;
  }
}

TEST_F(Files, AwkwardNamesWork) {
  makeTalk();
  for (const std::string stem : {"22:57:44 録画 100%d", "-dash", "pipe:0", "bad\xff"}) {
    ok("n='" + stem + R"('; cp -- talk.mkv "$n.MKV"; rdvenc --json "$n.MKV"; rdvdec --verify -o "$n.nut" -- "$n.rdv")");
    EXPECT_THAT(files(), testing::IsSupersetOf({stem + ".rdv", stem + ".nut"}));
  }
}

TEST_F(Files, StandardInputIsReadOnlyForADash) {
  ok("cp clip.raw b.raw; ls *.raw | while read f; do rdvenc $RAW $f; rdvdec ${f%raw}rdv; done");
  EXPECT_THAT(files(), ElementsAre("b.mkv", "b.raw", "b.rdv", "clip.mkv", "clip.raw", "clip.rdv"));
}

TEST_F(Files, ATerminalGetsProgressButNoBinaryData) {
  if (run("command -v script").code != 0) GTEST_SKIP() << "needs script(1) for a terminal";
  const Outcome binary = run(R"sh(script -qec "rdvenc clip.raw $RAW -o -" /dev/null)sh");
  EXPECT_EQ(binary.code, 2);
  EXPECT_THAT(binary.out, HasSubstr("terminal"));
  EXPECT_THAT(ok(R"sh(script -qec "(cat clip.raw; until test -s a.rdv; do sleep 0.1; done; cat clip.raw) |
                                  rdvenc - $RAW -o a.rdv" /dev/null)sh"),
              testing::ContainsRegex("\ra.rdv: recording 0:0., [0-9]+ frames?, [0-9.]+ (bytes|kB); Ctrl-C"));
}

TEST_F(Files, ASignalAbortsAConversionAndLeavesNothing) {
  makeClip();
  for (const auto& [name, code] : {std::pair{"INT", 130}, {"TERM", 143}, {"HUP", 129}}) {
    const Outcome outcome = run(std::string("mkfifo pipe; exec 3<>pipe; head -c -100 clip.rdv >&3 &\n"
                                            "rdvdec pipe -o x.mkv & await 'ls .rdv-*'; rm pipe; kill -") +
                                name + " $!; wait $!");
    EXPECT_EQ(outcome.code, code) << outcome.err;
    EXPECT_THAT(files(), ElementsAre("clip.raw", "clip.rdv"));
  }
}

TEST_F(Files, ASignalAbortsAnExportThatNobodyReads) {
  makeClip();
  EXPECT_EQ(run("mkfifo pipe; exec 3<>pipe; rdvdec clip.rdv -o pipe & head -c 1 <&3; kill $!; wait $!").code, 143);
}

TEST_F(Files, EveryKindOfExportReportsAFailedWrite) {
  makeTalk();
  ok("rdvenc talk.mkv; rdvenc clip.raw $RAW");
  const Lines before = files();
  for (const std::string kind : {"mkv", "nut", "mov", "avi", "apng", "png", "y4m", "raw", "mp4", "webm", "gif"}) {
    const std::string start =
        (kind.ends_with("png") ? "rdvdec clip.rdv --format " : "rdvdec talk.rdv --format ") + kind;
    fails(start + " --frames 0 -o /dev/full", 1, "/dev/full: cannot write: No space");
    if (kind != "png") fails("ulimit -f 1; " + start + " -o out", 1, "out: cannot write: File too large");
  }
  EXPECT_EQ(files(), before);
}

}  // namespace
}  // namespace rdv::test
