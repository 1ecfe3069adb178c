// Checks the sizes and bytes that rdvideo writes against docs/format/rdvideo.md and the paper's equations. A packet of
// one plane and one tile has 7 bytes before the tile's data (docs/format/tiled.md).

#include "codec/tiled/rdvideo/format.h"
#include "tests/codec/backends.h"
#include "tests/support/layouts.h"

namespace rdv::test {
namespace {

Backend rdvideoOnCpu() { return onCpu(CodecId::kRdvideo); }

// Returns how many bits an 8x8 block takes. It is encoded beside a flat block of another value, so that the component
// is live and the two codes fill their byte. The flat block's 12 bits are then subtracted.
size_t bitsOfBlock(const Pattern& sample) {
  Clip clip{{16, 8, layoutNamed("gray")}, {}};
  draw(clip, [&](int x, int y) { return x < 8 ? sample(x, y) : sample(0, 0) ^ 1; });
  const Packets packets = encodeAll(rdvideoOnCpu(), clip);
  EXPECT_TRUE(decodesTo(rdvideoOnCpu(), packets, clip));
  return 8 * (packets[0].data.size() - 7) - 12;
}

// Returns a pattern in which every quadrant spans `low` to `high`.
Pattern checkered(uint32_t low, uint32_t high) {
  return [=](int x, int y) { return (x + y) % 2 == 0 ? low : high; };
}

TEST(Rdvideo, RelativeDistanceIsEquation2) {
  for (const auto& [span, rd] :
       {std::pair{0U, 0}, {1U, 1}, {2U, 2}, {3U, 2}, {4U, 3}, {127U, 7}, {128U, 8}, {255U, 8}}) {
    EXPECT_EQ((rdvideo::Range{0, span}.relativeDistance()), rd) << span;
  }
}

TEST(Rdvideo, AWholeBlockTakesTheBitsOfEquation3) {
  EXPECT_EQ(bitsOfBlock(checkered(77, 77)), 12U);
  EXPECT_EQ(bitsOfBlock(checkered(77, 78)), 12U + 1 * 64);
  EXPECT_EQ(bitsOfBlock(checkered(200, 207)), 12U + 3 * 64);
  EXPECT_EQ(bitsOfBlock(checkered(200, 208)), 12U + 4 * 64);
  EXPECT_EQ(bitsOfBlock(checkered(100, 227)), 12U + 7 * 64);
}

TEST(Rdvideo, ASplitBlockTakesTheBitsOfEquation4AndItsCode) {
  // Four flat quadrants of 0, 60, 120 and 180.
  EXPECT_EQ(bitsOfBlock([](int x, int y) { return 60 * (x / 4 + y / 4 * 2); }), 4U + 4 * 12);
  // Quadrants that span 0, 1, 5 and 255: RDs of 0, 1, 3 and 8.
  const std::array<uint32_t, 4> spans{0, 1, 5, 255};
  EXPECT_EQ(bitsOfBlock([&](int x, int y) { return x % 2 * spans[x / 4 + y / 4 * 2]; }), 4U + 4 * 12 + 12 * 16);
}

TEST(Rdvideo, TheSmallestFormWins) {
  EXPECT_EQ(bitsOfBlock(checkered(0, 128)), 4U + 512);
  // With RD 1, two flat quadrants save 32 bits, which do not pay for the 40 of a split; three save 48.
  EXPECT_EQ(bitsOfBlock([](int x, int y) { return y < 4 ? x % 2 : 0; }), 12U + 64);
  EXPECT_EQ(bitsOfBlock([](int x, int y) { return x == 1 && y == 1 ? 1 : 0; }), 4U + 4 * 12 + 16);
}

TEST(Rdvideo, ThePacketIsAsTheFormatSays) {
  Clip clip{{8, 8, layoutNamed("gray")}, {}};
  draw(clip, [](int x, int y) { return x == 5 && y == 2 ? 12 : 9; });
  const std::vector<uint8_t> expected{1, 0, 0, 0, 0, 11, 0, 9, 0x20, 0, 9, 9, 9, 9, 0x00, 0x02, 0x00, 0x02};
  EXPECT_EQ(encodeAll(rdvideoOnCpu(), clip)[0].data, expected);
}

TEST(Rdvideo, EachFrameIsTheSmallerOfIAndD) {
  Clip clip = noiseClip({64, 64, layoutNamed("gray")}, 1, 1);
  const PictureView noise = clip.frames[0].view();
  // Brighter by 200, which wraps round: a flat D-frame. Then a ramp, which has nothing to do with the noise.
  draw(clip, [&](int x, int y) { return wordAt(clip.format, noise, 0, x, y) + 200; });
  draw(clip, [](int x, int) { return x / 8; });
  const Packets packets = encodeAll(rdvideoOnCpu(), clip);
  EXPECT_EQ(packets[1].kind, FrameKind::kDelta);
  EXPECT_EQ(packets[1].data.size(), 7U + 64 * 12 / 8);
  EXPECT_EQ(packets[1].data.back(), (200 + 128) % 256);
  EXPECT_EQ(packets[2].kind, FrameKind::kKey);
  EXPECT_EQ(packets[2].data.size(), 7U + 64 * 12 / 8);
  EXPECT_TRUE(decodesTo(rdvideoOnCpu(), packets, clip));
}

TEST(Rdvideo, ANearlyStillScreenReachesThePapersLimit) {
  const Clip clip = makeClip({1280, 768, layoutNamed("bgr0")}, {Action::kOneBit}, 1);
  const auto bytes = static_cast<double>(encodeAll(rdvideoOnCpu(), clip)[1].data.size());
  EXPECT_NEAR(1280 * 768 * 3 / bytes, 512.0 / 12, 0.35);
}

}  // namespace
}  // namespace rdv::test
