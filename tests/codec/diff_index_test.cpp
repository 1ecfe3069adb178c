// Checks the bytes that diff-index writes against docs/format/diff-index.md. A packet of one plane and one tile has 7
// bytes before the tile's data (docs/format/tiled.md).

#include "tests/codec/backends.h"
#include "tests/support/layouts.h"

namespace rdv::test {
namespace {

using Bytes = std::vector<uint8_t>;

TEST(DiffIndex, ThePacketsAreAsTheFormatSays) {
  Clip clip{{10, 2, layoutNamed("gray")}, {}};
  draw(clip, [](int x, int y) { return 10 * y + x; });
  draw(clip, [](int x, int y) { return x == 1 && y == 0 ? 77 : x == 9 && y == 1 ? 88 : 10 * y + x; });
  const Packets packets = encodeAll(onCpu(CodecId::kDiffIndex), clip);
  EXPECT_EQ(packets[0].data,
            (Bytes{1, 0, 0, 0, 0, 20, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19}));
  EXPECT_EQ(packets[1].kind, FrameKind::kDelta);
  EXPECT_EQ(packets[1].data, (Bytes{1, 0, 0, 0, 0, 6, 0, 0x02, 0, 0, 0x02, 77, 88}));
}

TEST(DiffIndex, ADeltaHasABitForEachPixelAndTheChangedPixels) {
  const Clip clip = makeClip({640, 384, layoutNamed("bgr0")}, {Action::kOneBit}, 1);
  EXPECT_EQ(encodeAll(onCpu(CodecId::kDiffIndex), clip)[1].data.size(), 5 + 2 * 60 + 640 * 384 / 8 + 3);
}

TEST(DiffIndex, AFrameThatChangesThroughoutIsAKeyFrame) {
  const Packets packets = encodeAll(onCpu(CodecId::kDiffIndex), noiseClip({64, 64, layoutNamed("bgra")}, 2, 1));
  EXPECT_EQ(packets[1].kind, FrameKind::kKey);
  EXPECT_EQ(packets[1].data.size(), 7 + 64 * 64 * 4);
}

}  // namespace
}  // namespace rdv::test
