// Where the sound lies after a join, measured by beeps. join.bats has the other tests of joining.

#include "beeps.h"

namespace rdv::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using JoinSound = BeepWorkspace;

TEST_F(JoinSound, PartsMayDifferInWhatADecoderDoesNotNeed) {
  ok("rdvenc " + makeBeeps("a", {.audio = "flac -frame_size 1000"}));
  ok("rdvenc " + makeBeeps("b", {.frames = 30, .soundSeconds = 3}));
  ok("rdvenc " + makeBeeps("c", {.extension = "mp4", .audio = "aac"}));
  ok("rdvenc " + makeBeeps("d", {.extension = "mov", .audio = "aac -b:a 40k", .frames = 30, .soundSeconds = 3}));
  ok("ff -i c.mp4 -c copy e.mkv");
  ok("rdvenc e.mkv");
  ok("rdvenc --join a.rdv b.rdv -o flac.rdv");
  ok("rdvenc --join c.rdv d.rdv e.rdv -o aac.rdv");
  ok("rdvdec flac.rdv aac.rdv --verify --format mkv");
  EXPECT_THAT(beepsIn("flac.mkv"), ElementsAre(DoubleNear(1.5, 0.001), DoubleNear(5.5, 0.001)));
  EXPECT_THAT(lagsIn("aac.mkv"),
              ElementsAre(DoubleNear(0, 0.001), DoubleNear(0, 0.001), DoubleNear(lagsIn("e.mkv").at(0), 0.001)));
}

TEST_F(JoinSound, APartStartsAfterTheSoundOfThePartBefore) {
  ok("rdvenc " + makeBeeps("a", {.frames = 10, .flashes = {5}}));
  EXPECT_EQ(ok("rdvenc -q --join a.rdv a.rdv -o b.rdv 2>&1"), "");
  EXPECT_EQ(ok("rdvdec -q b.rdv --verify -o b.mov 2>&1"), "");
  EXPECT_EQ(ok("probe stream=duration b.mov"), "5.000000 8.000000\n");
  EXPECT_THAT(beepsIn("b.mov"), ElementsAre(DoubleNear(0.5, 0.0001), DoubleNear(4.5, 0.0001)));
}

TEST_F(JoinSound, PrimingAndPaddingDoNotAddUp) {
  ok("rdvenc " + makeBeeps("a", {.extension = "mp4", .audio = "aac", .frames = 10, .flashes = {5}, .soundSeconds = 1}));
  ok("rdvenc --join a.rdv a.rdv a.rdv a.rdv a.rdv a.rdv -o b.rdv");
  ok("rdvdec b.rdv --verify -o b.mov");
  EXPECT_EQ(ok("ff -i b.mov -f s16le -").size(), sizeof(int16_t) * 6 * 48'000);
  EXPECT_NEAR(beepsIn("b.mov").at(5), 5.5, 0.0002);
}

TEST_F(JoinSound, ACutThatBecamePcmJoinsItsUncutSource) {
  ok("rdvenc " + makeBeeps("a", {.extension = "mov", .audio = "alac"}));
  ok("rdvenc a.rdv --to 2 -o b.rdv");
  ok("rdvenc --join a.rdv b.rdv a.rdv -o c.rdv");
  ok("rdvdec c.rdv --verify -o c.nut");
  EXPECT_THAT(beepsIn("c.nut"), ElementsAre(DoubleNear(1.5, 1e-4), DoubleNear(5.5, 1e-4), DoubleNear(7.5, 1e-4)));
}

}  // namespace
}  // namespace rdv::test
