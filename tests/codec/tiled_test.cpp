// Tests what the tiled codecs share on the CPU: the contract of all codecs, the agreement of SIMD and scalar code,
// values, and the choice of key frames.

#include <hwy/targets.h>

#include "codec/tiled/key_schedule.h"
#include "codec/tiled/packet.h"
#include "tests/codec/backends.h"
#include "tests/codec/contract.h"
#include "tests/support/layouts.h"

namespace rdv::test {
namespace {

INSTANTIATE_TEST_SUITE_P(Tiled, Contract, testing::ValuesIn(tiledBackends({onCpu, scalarOnCpu})),
                         testing::PrintToStringParamName());

class TiledCodec : public Contract {};

INSTANTIATE_TEST_SUITE_P(Codecs, TiledCodec, testing::ValuesIn(tiledBackends({onCpu})),
                         testing::PrintToStringParamName());

TEST_P(TiledCodec, EverySimdTargetGivesTheScalarBytes) {
  for (const PixelLayout& layout : sampleLayouts()) {
    const Clip clip = randomClip({197, 75, layout}, 25, 11);
    const Packets scalar = encodeAll(scalarOnCpu(GetParam().codec), clip);
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_EQ(encodeAll(GetParam(), clip), scalar) << layout.name << ' ' << hwy::TargetName(target);
      EXPECT_TRUE(decodesTo(GetParam(), scalar, clip)) << layout.name << ' ' << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

// The left tile never changes, but its data must, as the right one makes components live and constant again.
TEST_P(TiledCodec, AnUnchangedTileFollowsTheLiveComponents) {
  Clip clip{{128, 8, layoutNamed("bgra")}, {}};
  for (const uint32_t right : {0U, 0xFF000000U, 0x00FF00FFU, 0x0000FF00U, 0U, 0x00FF0000U}) {
    draw(clip, [&](int x, int y) { return 0x11223344U ^ (x < 64 ? 0 : right * (y % 2)); });
  }
  for (const bool keys : {false, true}) {
    std::vector<InputFrame> inputs = inputsOf(clip);
    for (InputFrame& input : inputs) input.key = keys;
    EXPECT_TRUE(decodesTo(GetParam(), encodeAll(*GetParam().encoder(clip.format), inputs), clip));
  }
}

TEST(Tiled, AValueClosesTheGapsBetweenLiveComponents) {
  const PlaneLayout& layout = layoutNamed("bgra").planes[0];
  const tiled::ValueRules rules({{}, layout, {0b1010, 0x00CC00EE}});
  EXPECT_EQ(rules.bytes, 2);
  EXPECT_EQ(rules.valueOf(0xAACCBBEE), 0xAABBU);
  EXPECT_EQ(rules.wordOf(0xFFFF1234), 0x12CC34EEU);
}

TEST(Tiled, ManyDeltaBytesForceAKeyFrameButNeverInPlaceOfARepeat) {
  tiled::KeySchedule schedule;
  constexpr uint64_t kHalf = tiled::KeySchedule::kBytesPerSecond / 2 + 1;
  EXPECT_EQ(schedule.next(false, true, 2 * kHalf, kHalf), FrameKind::kDelta);
  EXPECT_EQ(schedule.next(false, true, 2 * kHalf, kHalf), FrameKind::kDelta);
  EXPECT_EQ(schedule.next(false, false, 2 * kHalf, 1), FrameKind::kRepeat);
  EXPECT_EQ(schedule.next(false, true, 2 * kHalf, 1), FrameKind::kKey);
  EXPECT_EQ(schedule.next(false, true, 2 * kHalf, 1), FrameKind::kDelta);
}

}  // namespace
}  // namespace rdv::test
