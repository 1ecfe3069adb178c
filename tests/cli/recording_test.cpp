#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using Recording = Workspace;

// Starts a recording of a pipe that stays open but goes idle after 30 frames, and waits until the file has them.
constexpr const char* kIdle = R"(rm -f pipe live.rdv; mkfifo pipe; exec 3<>pipe
rdvenc - $RAW -o live.rdv --verify <pipe & recorder=$!
cat clip.raw >&3
await 'test $(rdvdec --timestamps live.rdv | wc -l) -ge 29' || { kill -KILL $recorder; exit 99; }
)";

TEST_F(Recording, ASignalFinishesIt) {
  for (const std::string name : {"INT", "TERM", "HUP"}) {
    ok(kIdle + ("kill -" + name) + " $recorder; wait $recorder");
    EXPECT_EQ(ok("rdvdec live.rdv --format raw -o -"), frames(0, 30)) << name;
  }
}

TEST_F(Recording, AKilledOneStillExports) {
  EXPECT_EQ(run(std::string(kIdle) + "kill -KILL $recorder; wait $recorder").code, 137);
  fails("rdvdec --verify live.rdv", 3, "missing");  // it ends exactly between two frames
  const Outcome outcome = run("rdvdec live.rdv --format raw -o -");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.out, testing::StartsWith(frames(0, 29)));
}

TEST_F(Recording, AFullDiskEndsItEvenWhenIdleAndTheWrittenPartPlays) {
  const std::string size = ok("rdvenc clip.raw $RAW -c rdvideo; stat -c %s clip.rdv");
  const std::string limit = "ulimit -f " + std::to_string(std::stoi(size) / 2048);
  fails("mkfifo pipe; exec 3<>pipe; cat clip.raw >pipe 2>&- 3>&- & " + limit +
            "; rdvenc pipe $RAW -c rdvideo -o live.rdv",
        1, "live.rdv: cannot write");
  const Outcome outcome = run("rdvdec live.rdv --format raw -o -");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.out, testing::StartsWith(frames(0, 2)));
}

TEST_F(Recording, ASlowPipeIsWrittenWithoutLongProbing) {
  for (const std::string format : {"png -f image2pipe", "libx264 -tune zerolatency -f mpegts", "flv -f flv"}) {
    ok("rm -f a.rdv; ff -re -f lavfi -i testsrc=160x120:r=10:d=60 -threads 1 -flush_packets 1 -c:v " + format +
       " - 2>&- | rdvenc - -o a.rdv & await 'test -s a.rdv'; kill $!; await 'rdvdec --verify a.rdv'");
    EXPECT_LT(std::stod(valueIn(ok("rdvdec --info --json a.rdv"), "duration")), 4) << format;
  }
}

TEST_F(Recording, APartOfAnEndlessPipeEnds) {
  EXPECT_EQ(valueIn(ok("rdvenc /dev/zero $RAW --to 2 -o zero.rdv --json"), "frames"), "20");
}

}  // namespace
}  // namespace rdv::test
