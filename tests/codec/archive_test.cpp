// Tests what is particular to the `archive` codec. reference_test.cpp compares it with its specification.

#include <hwy/targets.h>

#include <random>

#include "codec/archive/model/range_coder.h"
#include "core/error.h"
#include "tests/codec/backends.h"
#include "tests/codec/contract.h"
#include "tests/support/layouts.h"

namespace rdv::test {
namespace {

INSTANTIATE_TEST_SUITE_P(Archive, Contract, testing::Values(archiveOnCpu()), testing::PrintToStringParamName());

size_t countKeyFrames(const Packets& packets) {
  return std::ranges::count(packets, FrameKind::kKey, &OwnedPacket::kind);
}

// Codes a seeded series of bits, raw values and tokens, and returns whether each came back.
bool codeSeries(archive::RangeCoder& coder, uint32_t seed) {
  std::mt19937 random(seed);
  const auto next = [&](uint64_t below) { return static_cast<uint32_t>(random() % below); };
  archive::TokenStarts starts{};
  for (int token = 1; token < archive::kTokens; ++token)
    starts[token] = static_cast<int16_t>(starts[token - 1] + 1 + next(1000));
  bool same = true;
  for (uint32_t left = next(200); left > 0; --left) {
    const uint32_t probability = std::array{1U, 65535U, 1 + next(65535)}[next(3)];
    const bool bit = next(2) != 0;
    const auto bits = static_cast<int>(next(33));
    // The highest values make the longest carries.
    const uint32_t value = next(2) != 0 ? next(uint64_t{1} << bits) : static_cast<uint32_t>((uint64_t{1} << bits) - 1);
    const auto token = static_cast<int>(next(archive::kTokens));
    const bool gives = coder.encodes();
    same &= coder.codeBit(gives && bit, probability) == bit;
    same &= coder.codeRaw(gives ? value : 0, bits) == value;
    same &= coder.codeToken(gives ? token : 0, starts) == token;
  }
  return same;
}

TEST(ArchiveRangeCoder, ASeriesComesBackWhateverBytesFollowIt) {
  for (uint32_t seed = 0; seed < 500; ++seed) {
    std::vector<uint8_t> bytes;
    archive::RangeCoder encoder(bytes);
    codeSeries(encoder, seed);
    encoder.finish();
    for (const size_t ones : {0, 8}) {
      bytes.insert(bytes.end(), ones, 0xFF);
      archive::RangeCoder decoder{std::span<const uint8_t>(bytes)};
      ASSERT_TRUE(codeSeries(decoder, seed)) << seed;
    }
  }
}

TEST(Archive, SeededClipsComeBackAtEveryEffort) {
  std::mt19937 random(11);
  for (uint32_t seed = 0; seed < 60; ++seed) {
    const PixelLayout& layout = sampleLayouts()[random() % sampleLayouts().size()];
    const auto width = static_cast<int>(1 + random() % 150);
    const auto height = static_cast<int>(1 + random() % 100);
    const Backend backend = archiveOnCpu(static_cast<Effort>(seed % 3));
    const auto make = std::array{randomClip, randomClip, filmClip, colourfulClip}[seed % 4];
    const Clip clip = make({width, height, layout}, make == randomClip ? 10 : 3, seed);
    EXPECT_TRUE(decodesTo(backend, encodeAll(backend, clip), clip)) << "seed " << seed;
  }
}

TEST(Archive, EverySimdTargetGivesTheScalarBytes) {
  // The film is large enough for bands.
  for (const Clip& clip :
       {randomClip({131, 70, layoutNamed("bgra")}, 14, 3), filmClip({331, 270, layoutNamed("yuv420p10le")}, 3, 3)}) {
    const Backend scalar = withEffort(scalarOnCpu(CodecId::kArchive), Effort::kFast);
    const Packets packets = encodeAll(scalar, clip);
    EXPECT_TRUE(decodesTo(scalar, packets, clip));
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_EQ(encodeAll(archiveOnCpu(Effort::kFast), clip), packets) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(Archive, TextAndFilmAreSmallerThanWithScreen) {
  using enum Action;
  for (const char* name : {"bgr0", "yuv420p10le"}) {
    const PictureFormat format{320, 200, layoutNamed(name)};
    for (const Clip& clip : {makeClip(format, {kType, kScrollDown, kType, kMoveWindow}, 2), filmClip(format, 4, 2)})
      EXPECT_LT(totalBytes(encodeAll(archiveOnCpu(), clip)), totalBytes(encodeAll(screenOnCpu(), clip))) << name;
  }
}

// Its changes are flat blocks with large steps between them. That is the ideal case for the median predictor of
// `screen`, and the worst for a least-squares fit and for raw bits.
TEST(Archive, ABlockyFilmOfSixteenBitsIsAboutAsSmallAsWithScreen) {
  std::mt19937 random(5);
  Clip clip = filmClip({320, 256, layoutNamed("rgb48le")}, 1, 1);
  for (int frame = 0; frame < 4; ++frame) {
    const MutablePictureView picture = clip.addFrame();
    for (int top = 0; top < clip.format.height; top += 4) {
      for (int left = 0; left < clip.format.width; left += 5) {
        const auto draw = static_cast<uint32_t>(random());
        const uint32_t step = draw % 3 * (draw / 3 % 300) * 0x10001;
        for (int i = 0; i < 20; ++i) {
          const int x = left + i % 5;
          const int y = top + i / 5;
          setWord(clip.format, picture, 0, x, y, wordAt(clip.format, picture, 0, x, y) + step);
        }
      }
    }
  }
  const Packets packets = encodeAll(archiveOnCpu(), clip);
  EXPECT_TRUE(decodesTo(archiveOnCpu(), packets, clip));
  EXPECT_LT(totalBytes(packets), totalBytes(encodeAll(screenOnCpu(), clip)) * 105 / 100);
}

TEST(Archive, NoFrameOfNoiseGrowsByOnePercent) {
  for (const char* name : {"bgra", "gray", "rgb565le"}) {
    const Clip clip = noiseClip({192, 128, layoutNamed(name)}, 3, 1);
    for (const Effort effort : {Effort::kFast, Effort::kDefault, Effort::kMax}) {
      for (const OwnedPacket& packet : encodeAll(archiveOnCpu(effort), clip))
        EXPECT_LT(packet.data.size(), clip.format.bytes() * 101 / 100) << name;
    }
  }
}

TEST(Archive, FramesAfterAStoredOneAreDeltasAgain) {
  Clip clip = makeClip({64, 64, layoutNamed("bgra")}, {Action::kType}, 1);
  const Clip noise = noiseClip(clip.format, 1, 1);
  copyPixels(clip.format, noise.frames[0].view(), clip.addFrame());
  setWord(clip.format, clip.addFrame(), 0, 5, 5, 77);
  const Packets packets = encodeAll(archiveOnCpu(), clip);
  EXPECT_EQ(packets[2].kind, FrameKind::kKey);
  EXPECT_EQ(packets[3].kind, FrameKind::kDelta);
  EXPECT_LT(packets[3].data.size(), 100);
  EXPECT_TRUE(decodesTo(archiveOnCpu(), packets, clip));
}

TEST(Archive, AShorterSeekTimeGivesMoreKeyFrames) {
  const Clip clip = makeClip({160, 100, layoutNamed("bgr0")}, std::vector(12, Action::kScrollDown), 1);
  const auto encodeWith = [&](std::optional<Nanoseconds> seekTime) {
    const Packets packets =
        encodeAll(*makeCpuEncoder(CodecId::kArchive, {.format = clip.format, .seekTime = seekTime}), inputsOf(clip));
    EXPECT_TRUE(decodesTo(archiveOnCpu(), packets, clip));
    return countKeyFrames(packets);
  };
  EXPECT_EQ(encodeWith(std::nullopt), 1);
  EXPECT_GT(encodeWith(1'000'000), 2);
}

TEST(Archive, AKeyFrameThatNeedsMoreThanTheMemoryLimitIsRefused) {
  const Clip clip = makeClip({640, 480, layoutNamed("bgr0")}, {}, 1);
  Backend small = archiveOnCpu();
  small.maxMemory = 80 << 20;
  EXPECT_TRUE(decodesTo(small, encodeAll(archiveOnCpu(Effort::kFast), clip), clip));
  const Packets packets = encodeAll(archiveOnCpu(), clip);
  const auto decoder = small.decoder(clip.format);
  try {
    decoder->decode(viewsOf(packets), [](size_t, const PictureView&) {});
    FAIL() << "the frame was decoded";
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), ErrorKind::kFailed);
    EXPECT_NE(error.cause().find("the memory limit"), std::string::npos);
  }
}

}  // namespace
}  // namespace rdv::test
