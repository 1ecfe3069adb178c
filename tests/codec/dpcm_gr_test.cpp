// Checks the bits that dpcm-gr writes against docs/format/dpcm-gr.md and the paper's example. A packet of one plane and
// one tile has 7 bytes before the tile's data (docs/format/tiled.md).

#include <string>

#include "tests/codec/backends.h"
#include "tests/support/layouts.h"

namespace rdv::test {
namespace {

using Block = std::array<uint32_t, 16>;

// Encodes a grey picture of this one block. Returns the tile's bits in stream order, with the last byte's padding.
std::string encodedBits(const Block& samples) {
  Clip clip{{4, 4, layoutNamed("gray")}, {}};
  draw(clip, [&](int x, int y) { return samples[4 * y + x]; });
  const Backend backend = onCpu(CodecId::kDpcmGr);
  const Packets packets = encodeAll(backend, clip);
  EXPECT_TRUE(decodesTo(backend, packets, clip));
  std::string bits;
  for (const uint8_t byte : std::span(packets[0].data).subspan(7)) {
    for (int bit = 0; bit < 8; ++bit) bits += (byte >> bit & 1) != 0 ? '1' : '0';
  }
  return bits;
}

// Returns a number's bits in stream order, the lowest first.
std::string field(uint32_t value, int bits) {
  std::string text;
  for (int bit = 0; bit < bits; ++bit) text += (value >> bit & 1) != 0 ? '1' : '0';
  return text;
}

// Returns a block whose samples are all 100, except for the last.
Block withLast(uint32_t last) {
  Block samples;
  samples.fill(100);
  samples.back() = last;
  return samples;
}

TEST(DpcmGr, ThePapersQuotientsGiveItsUnaryCode) {
  // The differences 2, -7 and 11 fold to 4, 13 and 22: quotients of 1, 3 and 5, with remainders of 0, 1 and 2.
  Block samples = withLast(100);
  samples[1] = 102, samples[2] = 95, samples[3] = 106;
  const std::string remainders = field(0, 2) + field(1, 2) + field(2, 2) + std::string(24, '0');
  const std::string unary = "101110111110" + std::string(12, '0');
  EXPECT_EQ(encodedBits(samples), field(100, 8) + field(24, 7) + remainders + unary + "000");
}

TEST(DpcmGr, TheFirstColumnIsPredictedFromAbove) {
  // Each row is flat and 2 above the last, so only samples 4, 8 and 12 have a quotient.
  Block samples;
  for (uint32_t i = 0; i < 16; ++i) samples[i] = 2 * (i / 4);
  EXPECT_EQ(encodedBits(samples).substr(45, 18), "000100001000010000");
}

TEST(DpcmGr, TheShortestUnitHas60Bits) {
  EXPECT_EQ(encodedBits(withLast(101)), field(100, 8) + field(15, 7) + field(2U << 28, 30) + std::string(15 + 4, '0'));
}

TEST(DpcmGr, DifferencesWrapAround) {
  Block samples{};
  samples.back() = 255;
  EXPECT_EQ(encodedBits(samples), field(0, 8) + field(15, 7) + field(1U << 28, 30) + std::string(15 + 4, '0'));
}

TEST(DpcmGr, AUnaryFieldOfMoreThan68BitsMakesTheUnitRaw) {
  // 107 folds to 214, with a quotient of 53.
  EXPECT_EQ(encodedBits(withLast(207)), field(100, 8) + field(68, 7) + field(2U << 28, 30) + std::string(14, '0') +
                                            std::string(53, '1') + std::string(1 + 7, '0'));
  std::string raw = field(100, 8) + field(0, 7);
  for (int i = 1; i < 15; ++i) raw += field(100, 8);
  EXPECT_EQ(encodedBits(withLast(208)), raw + field(208, 8) + "0");
}

TEST(DpcmGr, AShallowComponentIsRawWhereThatIsShorter) {
  // Blue has 5 bits, so 75 raw. Differences of 6 have quotients of 3, and those of the first column are 0 here.
  for (const auto& [step, bits] : {std::pair{4U, 12 + 30 + 15 + 12 * 2}, {6U, 12 + 75}}) {
    Clip clip{{4, 4, layoutNamed("rgb565le")}, {}};
    draw(clip, [slope = step](int x, int) { return x * slope; });
    EXPECT_EQ(encodeAll(onCpu(CodecId::kDpcmGr), clip)[0].data.size(), 7 + (bits + 7) / 8) << step;
  }
}

}  // namespace
}  // namespace rdv::test
