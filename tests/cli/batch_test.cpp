#include <gmock/gmock.h>

#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

class Batch : public Workspace {
 protected:
  // "0.raw" to "7.raw", the first of which is the longest.
  Batch() {
    for (size_t i = 0; i < 8; ++i) write(std::to_string(i) + ".raw", frames(4 * i, 30));
  }

  static Lines valuesIn(const std::string& json, const std::string& key) {
    Lines values = linesOf(json);
    for (std::string& line : values) line = valueIn(line, key);
    return values;
  }
};

TEST_F(Batch, FilesAtOnceGiveTheSameBytesAndReportsInOrder) {
  write("3.raw", "");
  write("5.raw", frames(0, 2) + "x");
  const Outcome alone = run("rdvenc $RAW ?.raw --json --at-once 1 -o alone/");
  const Outcome together = run("rdvenc $RAW ?.raw --json --at-once 4 -j4 --verify -o together/");
  EXPECT_EQ(together.code, 1);
  EXPECT_EQ(valuesIn(together.out, "input"), valuesIn(alone.out, "input"));
  EXPECT_EQ(valuesIn(together.out, "status"), valuesIn(alone.out, "status"));
  ok("diff -r alone together; rdvdec together/[0-24].rdv --at-once 3 --format raw -o back/");
  EXPECT_EQ(read("back/4.raw"), read("4.raw"));
}

TEST_F(Batch, TheFirstInputKeepsAnOutputThatTwoClaim) {
  ok("mkdir sub; cp 7.raw sub/0.raw; cp 6.raw 0.bin; mkdir out; ln -s 0.rdv out/1.rdv; touch out/0.rdv");
  for (const std::string flags : {"--at-once 4", "--skip-existing"}) {
    const Outcome outcome = run("rdvenc $RAW -f 0.raw sub/0.raw 0.bin 1.raw -o out/ --json " + flags);
    EXPECT_EQ(outcome.code, 1);
    const Lines reports = linesOf(outcome.out);
    ASSERT_EQ(reports.size(), 4);
    EXPECT_THAT(Lines(reports.begin() + 1, reports.end()), Each(HasSubstr("is the output of another input, 0.raw")));
    EXPECT_EQ(ok("rdvdec out/0.rdv --format raw -o -"), read("0.raw"));
  }
}

TEST_F(Batch, ASplitExportDoesNotTakeTheNameOfAnother) {
  ok("rdvenc $RAW 6.raw; rdvenc --raw 32x48:bgr0@10 7.raw; rdvenc --join 6.rdv 7.rdv -o a.rdv; cp 6.rdv a-2.rdv");
  for (const std::string lanes : {"1", "2"}) {
    const Outcome outcome = run("rdvdec -f a.rdv a-2.rdv --at-once " + lanes);
    EXPECT_EQ(outcome.code, 1);
    EXPECT_THAT(outcome.err, HasSubstr("a-2.mkv is the output of another input"));
    EXPECT_EQ(pictureHashes("a-2.mkv").size(), 6);
  }
  EXPECT_EQ(valueIn(ok("rm a-2.mkv; rdvdec -f a.rdv; rdvdec a.rdv --skip-existing --json"), "status"), "\"skipped\"");
  EXPECT_EQ(valueIn(ok("rm a-2.mkv; rdvdec -f a.rdv --skip-existing --json"), "status"), "\"ok\"");
}

TEST_F(Batch, AnInterruptedOneResumes) {
  for (const std::string signal : {"TERM", "KILL"}) {
    // The third input takes long enough to be stopped in.
    ok("rm -rf out; truncate -s 100G 2.raw; rdvenc $RAW ?.raw -o out/ --at-once 1 &\n"
       "await 'test -e out/1.rdv'; kill -" +
       signal + " $!; ! wait $!; test ! -e out/2.rdv; cp 7.raw 2.raw");
    const Lines states = valuesIn(ok("rdvenc $RAW ?.raw -o out/ --skip-existing --json"), "status");
    EXPECT_THAT(states,
                ElementsAre("\"skipped\"", "\"skipped\"", "\"ok\"", "\"ok\"", "\"ok\"", "\"ok\"", "\"ok\"", "\"ok\""));
  }
}

TEST_F(Batch, ExportsResumeToo) {
  ok("rdvenc $RAW [5-7].raw; rdvdec 5.rdv 6.rdv; touch -d 2001-01-01 6.mkv");
  EXPECT_THAT(valuesIn(run("rdvdec ?.rdv --skip-existing --json").out, "status"),
              ElementsAre("\"skipped\"", "\"failed\"", "\"ok\""));
  EXPECT_THAT(valuesIn(ok("rdvdec ?.rdv -f --skip-existing --json"), "status"),
              ElementsAre("\"skipped\"", "\"ok\"", "\"skipped\""));
}

TEST_F(Batch, TheManualsExamplesRun) {
  makeTalk();
  write("machines", ":\n");  // GNU parallel's name for this one
  ok("mkdir clips; cp talk.mkv clips/a.mkv; cp talk.mkv 'clips/b c.mkv'; cp talk.mkv long.mkv");
  ok("examples docs/batches.md");
  ok("rdvdec --verify --against talk.mkv clips/a.rdv 'clips/b c.rdv' archive/a.rdv long.rdv");
  EXPECT_EQ(valueIn(ok("rdvdec --info --json long.rdv"), "key_frames"), "4");
}

TEST_F(Batch, VerifyingChecksTheFilesThatItSkips) {
  ok("rdvenc $RAW 0.raw 1.raw -c rle");
  const std::string good = read("0.rdv");
  std::string bad = good;
  bad[bad.size() / 2] ^= 1;
  write("0.rdv", bad);
  const std::string command = "rdvenc $RAW 0.raw 1.raw -c rle --skip-existing --verify";
  const Outcome outcome = run(command + " --json");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(valuesIn(outcome.out, "status"), ElementsAre("\"damaged\"", "\"skipped\""));
  EXPECT_THAT(outcome.err, HasSubstr("0.rdv: frame "));
  EXPECT_THAT(ok(command + " -f 2>&1"),
              testing::AllOf(HasSubstr("it is made again"), HasSubstr("already made and verified")));
  EXPECT_TRUE(read("0.rdv") == good);
}

TEST_F(Batch, VerifyingChecksTheExportsThatItSkips) {
  const std::string command = "rdvdec 6.rdv 7.rdv --format raw --pix-fmt rgb24 -o out/ --skip-existing --verify --json";
  ok("rdvenc $RAW 6.raw 7.raw; " + command);
  std::string bad = read("out/6.raw");
  bad.back() ^= 1;
  write("out/6.raw", bad);
  EXPECT_THAT(valuesIn(run(command).out, "status"), ElementsAre("\"mismatch\"", "\"skipped\""));
  EXPECT_THAT(valuesIn(ok(command + " -f"), "status"), ElementsAre("\"ok\"", "\"skipped\""));
}

TEST_F(Batch, SaysWhyAnOutputIsNotSkipped) {
  ok("rdvenc $RAW 6.raw; touch -d 2001-01-01 6.raw");
  fails("rdvenc $RAW 6.raw --skip-existing", 1, "6.rdv: is not skipped, since");
}

TEST_F(Batch, AnExportThatCannotBeOpenedIsMadeAgain) {
  ok("rdvenc $RAW 7.raw");
  for (const std::string name : {"e.mkv", "e.mov", "e.raw"}) {
    const std::string command = "rdvdec 7.rdv --skip-existing --verify -o " + name;
    for (const std::string& garbage : {std::string(), std::string(100, '\0')}) {
      write(name, garbage);
      fails(command, 3, name + ": ");
      EXPECT_THAT(ok(command + " -f 2>&1"), HasSubstr("it is made again"));
      EXPECT_THAT(ok(command + " 2>&1"), HasSubstr("already made and verified"));
    }
  }
}

TEST_F(Batch, ADamagedInputIsNotBlamedOnItsExport) {
  ok("rdvenc $RAW clip.raw -c rle; rdvdec clip.rdv -o good.nut");
  const std::string good = read("good.nut");
  std::string bad = read("clip.rdv");
  bad[bad.size() / 2] ^= 1;
  write("clip.rdv", bad);
  ok("touch -d 2001-01-01 clip.rdv");
  for (const std::string flag : {"", " -f"}) {
    fails("rdvdec clip.rdv -o good.nut --skip-existing --verify" + flag, 3, "rdvdec: clip.rdv: frame ");
  }
  EXPECT_TRUE(read("good.nut") == good);
}

TEST_F(Batch, RdvdecTakesFoldersAndSaysWhatItPassesOver) {
  ok("rdvenc $RAW 6.raw -o in/; rdvenc $RAW 7.raw -o in/sub/; cp 5.raw in/a.mkv; mkdir -p top/sub");
  EXPECT_THAT(linesOf(ok("rdvdec --verify in 2>&1")),
              ElementsAre(HasSubstr("-r also takes its subfolder"), HasSubstr("in/a.mkv: passed over"),
                          HasSubstr("in/6.rdv: "), HasSubstr("1 passed over")));
  EXPECT_THAT(ok("rdvdec -r in --format raw -o back/ 2>&1"), testing::Not(HasSubstr("subfolder")));
  EXPECT_EQ(read("back/6.raw") + read("back/sub/7.raw"), read("6.raw") + read("7.raw"));
  EXPECT_THAT(ok("rdvenc $RAW in 2>&1"), HasSubstr("-r also takes its subfolder"));
  fails("rdvdec --verify top", 1, "top: is a folder with no .rdv file; -r ");
}

TEST_F(Batch, ALastLineGivesTheTotals) {
  ok("rdvenc $RAW 5.raw");
  const std::string command = "rdvenc $RAW [5-7].raw gone.raw --skip-existing";
  EXPECT_THAT(linesOf(run(command).err).back(),
              testing::MatchesRegex(R"(4 files in .* s: 2 ok \(8 frames, .*\), 1 failed, 1 skipped)"));
  for (const std::string flag : {" -q", " --json"}) fails(command + flag, 1, "gone.raw");
}

TEST_F(Batch, TheProgressLineNamesItsFile) {
  const std::string drawn = ok(R"sh(truncate -s 100G endless.raw
    script -qfc "echo \$\$ >pid; exec rdvenc $RAW endless.raw" drawn >/dev/null & await 'grep encoding drawn'
    kill $(cat pid); wait; cat drawn)sh");
  EXPECT_THAT(drawn, HasSubstr("\rendless.raw: encoding "));
}

}  // namespace
}  // namespace rdv::test
