// No tool loses a file that exists or is being recorded, and what a tool reports as written is on the disk.

#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Records a pipe into "live.rdv" as `$recorder`, and waits until the file has frames. `more` sends another 30 frames
// and ends the pipe.
constexpr const char* kRecording = R"(mkfifo ../pipe; exec 3<>../pipe
rdvenc - $RAW -fo live.rdv --json <../pipe >../json 2>../log 3>&- & recorder=$!
cat clip.raw >&3
await 'test $(rdvdec --timestamps live.rdv | wc -l) -ge 29'
more() { cat clip.raw >&3; exec 3>&-; wait $recorder; }
)";

class Safety : public Workspace {
 protected:
  [[nodiscard]] Outcome whileRecording(const std::string& script) const { return run(kRecording + script); }
  [[nodiscard]] std::string pixelsOf(const std::string& name) const {
    return run("rdvdec " + name + " --format raw -o -").out;
  }
  [[nodiscard]] std::string wholeRecording() const { return frames(0, 30) + frames(0, 30); }

  // Returns the command's calls that create, sync and rename, and its summary, on one line. Hidden files are "part".
  [[nodiscard]] std::string diskCallsOf(const std::string& command) const {
    return ok("ASAN_OPTIONS=detect_leaks=0 strace -fy -o ../trace -e trace=%file,fsync,fdatasync,write " + command +
              R"sh(
      sed -nE -e 's/\.rdv-[0-9a-f]+\.part/part/' -e 's/.*sync\([0-9]+<[^>]*\/([^>]*)>.*/sync:\1/p' \
        -e 's/.* rename.*"part".*|.* rename.*\/part".*/rename/p' -e 's/.*part", .*O_CREAT.*, (0[0-7]+).*/create:\1/p' \
        -e 's/.*write\(2.* -> .*/summary/p' ../trace | uniq | xargs echo -n)sh");
  }
};

TEST_F(Safety, NoToolOverwritesARunningRecording) {
  makeClip();
  const Outcome outcome = whileRecording(R"(display 64x48x24 3>&-; ln -s live.rdv link
    rdvenc clip.rdv -fo live.rdv; rdvenc - $RAW -fo link < <(cat clip.raw); rdvenc --join clip.rdv clip.rdv -fo live.rdv
    rdvdec clip.rdv --format nut -fo live.rdv; rdvdec clip.rdv -o - >>live.rdv; rdvrec --duration 1 -fo live.rdv; more)");
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(linesOf(outcome.err), testing::AllOf(testing::SizeIs(6), testing::Each(HasSubstr("is being recorded"))));
  EXPECT_TRUE(pixelsOf("live.rdv") == wholeRecording());
}

TEST_F(Safety, AConversionSparesARecordingThatStartedAfterIt) {
  makeClip();
  const Outcome outcome = run(R"(mkfifo slow; exec 4<>slow; head -c -100 clip.rdv >&4 &
    rdvdec slow --format nut -fo live.rdv 4>&- & converter=$!; await 'ls .rdv-*'
    display 64x48x24 4>&-; rdvrec -o live.rdv 4>&- & await 'test -s live.rdv'
    tail -c 100 clip.rdv >&4; exec 4>&-; wait $converter)");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("is being recorded"));
}

TEST_F(Safety, InfoDescribesARunningRecording) {
  const Outcome outcome =
      whileRecording("set -e; rdvdec --info live.rdv; rdvdec --info --json live.rdv; kill -KILL $!");
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("being recorded"), HasSubstr(R"("recording":true)")));
  ok("await '! rdvdec --info live.rdv'");
}

TEST_F(Safety, ADeletedRecordingIsSavedAgainAtOnce) {
  EXPECT_EQ(whileRecording("set -e; rm live.rdv; await 'grep \"live.rdv was deleted\" ../log'; more").code, 0);
  EXPECT_TRUE(pixelsOf("live.rdv") == wholeRecording());
  EXPECT_THAT(read("../json"), HasSubstr("was deleted"));
}

TEST_F(Safety, AReplacedRecordingGoesOnBesideTheIntruder) {
  EXPECT_EQ(whileRecording("echo other >new; mv new live.rdv; await 'grep \"was replaced\" ../log' && more").code, 1);
  EXPECT_THAT(read("../log"), HasSubstr("the recording is in live-recovered.rdv"));
  EXPECT_EQ(read("live.rdv"), "other\n");
  EXPECT_TRUE(pixelsOf("live-recovered.rdv") == wholeRecording());
}

TEST_F(Safety, ARenamedRecordingGoesOnUnderItsNewName) {
  EXPECT_EQ(whileRecording("set -e; mv live.rdv moved.rdv; await 'grep \"was renamed\" ../log'; more").code, 0);
  EXPECT_THAT(files(), ElementsAre("clip.raw", "moved.rdv"));
  EXPECT_TRUE(pixelsOf("moved.rdv") == wholeRecording());
}

TEST_F(Safety, ATruncatedRecordingFailsAtOnce) {
  EXPECT_EQ(whileRecording(": >live.rdv; wait $recorder").code, 1);
  EXPECT_THAT(read("../log"), HasSubstr("another program has overwritten the recording"));
}

TEST_F(Safety, ADamagedPipeReplacesNothing) {
  makeClip();
  const std::string old = read("clip.rdv");
  const Outcome outcome = run("head -c $(($(stat -c %s clip.rdv) / 2)) clip.rdv | rdvenc - -fo clip.rdv");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.err, HasSubstr("is kept as clip-new.rdv"));
  EXPECT_TRUE(read("clip.rdv") == old);
  EXPECT_TRUE(pixelsOf("clip-new.rdv").starts_with(frames(0, 10)));
}

TEST_F(Safety, AFileCanBePipedOntoItself) {
  // The second half is read only after the recording has taken the name.
  ok(R"(rdvenc clip.raw $RAW -c rle; inode=$(stat -c %i clip.rdv); half=$(($(stat -c %s clip.rdv) / 2))
    { head -c $half; await 'test $(stat -c %i clip.rdv) -ne $inode'; cat; } <clip.rdv | rdvenc - -fo clip.rdv)");
  EXPECT_TRUE(pixelsOf("clip.rdv") == frames(0, 30));
  EXPECT_THAT(files(), ElementsAre("clip.raw", "clip.rdv"));
}

TEST_F(Safety, KillLosesNeitherTheRecordingNorTheFileThatItReplaces) {
  write("live.rdv", "old");
  EXPECT_EQ(whileRecording("kill -KILL $recorder; wait $recorder").code, 137);
  EXPECT_TRUE(pixelsOf("live.rdv").starts_with(frames(0, 29)));
  EXPECT_EQ(read("live-old.rdv"), "old");
}

TEST_F(Safety, TheRecorderReplacesAFileOnlyWithAFrame) {
  write("a.rdv", "old");
  EXPECT_EQ(run("display 64x48x24; (ulimit -f 0; rdvrec -fo a.rdv 2>&-)").code, 1);
  EXPECT_EQ(read("a.rdv"), "old");
  ok("display 64x48x24; rdvrec -fo a.rdv & await 'rdvdec --info a.rdv'; kill -KILL $!");
  EXPECT_THAT(files(), ElementsAre("a.rdv", "clip.raw"));
}

TEST_F(Safety, ALinkThatLeadsNowhereNeedsForce) {
  fails("ln -s elsewhere a.rdv; rdvenc clip.raw $RAW -o a.rdv", 1, "a.rdv: already exists");
  EXPECT_THAT(files(), ElementsAre("a.rdv", "clip.raw"));
  ok("rdvenc clip.raw $RAW -fo a.rdv; test -s elsewhere");
}

TEST_F(Safety, ForceReplacesOnlyThePartsThatAnExportMade) {
  ok("rdvenc clip.raw $RAW -o a.rdv; rdvenc clip.raw --raw 32x48:bgr0@10 -o b.rdv; rdvenc --join a.rdv b.rdv -o x.rdv");
  write("x-2.mkv", "mine");
  fails("rdvdec -f x.rdv", 1, "x-2.mkv: already exists");
  EXPECT_EQ(read("x-2.mkv"), "mine");
  if (run("setfattr -n user.test -v 1 x-2.mkv").code != 0) GTEST_SKIP() << "needs extended attributes";
  ok("rm x-2.mkv; rdvdec x.rdv; rdvdec -f x.rdv");
}

TEST_F(Safety, ResumingSkipsNeitherAnEmptyExportNorAFileWithAHole) {
  makeClip();
  EXPECT_EQ(valueIn(ok(": >clip.mkv; rdvdec clip.rdv -f --skip-existing --json"), "status"), "\"ok\"");
  std::string bytes = read("clip.rdv");
  write("clip.rdv", bytes.replace(bytes.size() / 2, 512, 512, 0));
  fails("rdvenc clip.raw $RAW --skip-existing", 1, "is not skipped");
  ok("rdvenc clip.raw $RAW -f --skip-existing; rdvdec --verify clip.rdv");
}

TEST_F(Safety, FilesAndFoldersAreSyncedBeforeSuccessIsReported) {
  if (run("strace -o /dev/null true").code != 0) GTEST_SKIP() << "needs strace";
  ok("chmod 600 clip.raw; echo old >old.mkv; chmod 666 old.mkv");
  EXPECT_EQ(diskCallsOf("rdvenc clip.raw $RAW -o a/b/"),
            "sync:work sync:a create:0600 sync:part rename sync:b summary");
  ok("mv a/b/clip.rdv .; chmod 644 clip.rdv");
  EXPECT_EQ(diskCallsOf("rdvdec clip.rdv -fo old.mkv"), "create:0600 sync:part rename sync:work summary");
  EXPECT_EQ(diskCallsOf("rdvdec clip.rdv --frames :2 -o a/%d.png"),
            "create:0644 rename create:0644 rename sync:a sync:0.png sync:1.png summary");
  EXPECT_EQ(diskCallsOf("rdvenc - $RAW -o a/c.rdv < <(cat clip.raw)"), "create:0600 rename sync:a sync:c.rdv summary");
}

}  // namespace
}  // namespace rdv::test
