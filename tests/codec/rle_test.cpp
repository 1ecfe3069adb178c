// Checks the bytes that rle writes against docs/format/rle.md.

#include "tests/codec/backends.h"
#include "tests/support/layouts.h"

namespace rdv::test {
namespace {

using Bytes = std::vector<uint8_t>;

// Encodes a picture of one tile, and returns the tile's data, which follows 7 bytes of header and length.
Bytes encodedTile(int width, int height, const char* layout, const Pattern& pattern) {
  Clip clip{{width, height, layoutNamed(layout)}, {}};
  draw(clip, pattern);
  const Packets packets = encodeAll(onCpu(CodecId::kRle), clip);
  EXPECT_TRUE(decodesTo(onCpu(CodecId::kRle), packets, clip));
  return {packets[0].data.begin() + 7, packets[0].data.end()};
}

TEST(Rle, RunsGoOnInTheNextRow) {
  EXPECT_EQ(encodedTile(5, 3, "bgr0", [](int x, int y) { return 5 * y + x < 7 ? 0x030201 : 0x060504; }),
            (Bytes{6, 7, 1, 2, 3, 4, 5, 6}));
}

TEST(Rle, EveryFourthRowStartsARun) {
  EXPECT_EQ(encodedTile(64, 9, "gray", [](int x, int y) { return x == 63 && y == 8 ? 1 : 7; }),
            (Bytes{255, 255, 62, 0, 7, 7, 7, 1}));
}

TEST(Rle, RunsThatSaveNothingGiveWayToTheValues) {
  EXPECT_EQ(encodedTile(6, 1, "gray", [](int x, int) { return x / 2; }), (Bytes{0, 0, 1, 1, 2, 2}));
  EXPECT_EQ(encodedTile(7, 1, "gray", [](int x, int) { return x / 3; }), (Bytes{2, 2, 0, 0, 1, 2}));
}

}  // namespace
}  // namespace rdv::test
