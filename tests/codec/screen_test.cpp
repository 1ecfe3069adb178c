#include <xxhash.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "codec/screen/format/header.h"
#include "core/runtime/parallel.h"
#include "platform/threads/worker_pool.h"
#include "tests/codec/backends.h"
#include "tests/codec/contract.h"
#include "tests/support/layouts.h"

// Tests what is particular to the `screen` codec on the CPU, and runs the contract of all codecs on it.
namespace rdv::test {
namespace {

using enum Action;

INSTANTIATE_TEST_SUITE_P(Screen, Contract,
                         testing::Values(screenOnCpu(Effort::kFast), screenOnCpu(), screenOnCpu(Effort::kMax),
                                         scalarOnCpu(CodecId::kScreen)),
                         testing::PrintToStringParamName());

PictureFormat desktop() { return {640, 400, layoutNamed("bgr0")}; }

TEST(Screen, SimdCodeGivesTheSameBytesAsScalarCode) {
  uint32_t seed = 20;
  for (const PixelLayout& layout : sampleLayouts()) {
    const Clip clip = randomClip({333, 170, layout}, 30, ++seed);
    EXPECT_EQ(encodeAll(screenOnCpu(), clip), encodeAll(scalarOnCpu(CodecId::kScreen), clip)) << layout.name;
  }
}

TEST(Screen, TheShortcutForFreshColoursEqualsTheirPhotoMode) {
  std::mt19937 random(1);
  screen::Canvas words{};
  const int at = screen::Canvas::at(1, 1);
  for (const PixelLayout& layout : sampleLayouts()) {
    for (int turn = 0; turn < 500; ++turn) {
      const PlaneLayout& plane = layout.planes[turn % layout.planes.size()];
      LiveComponents live{static_cast<uint8_t>(random() % (1U << plane.count))};
      live.constants = static_cast<uint32_t>(random()) & ~live.mask(plane);
      const auto channels = screen::Channels::of(plane, live);
      const screen::FreshRule fresh(channels);
      words[at - 1] = static_cast<uint32_t>(random());
      const uint32_t residuals = static_cast<uint32_t>(random()) & live.mask(plane);
      ASSERT_EQ(fresh.word(words[at - 1], fresh.differences(residuals)),
                screen::reconstructWord<kMaxComponents>(channels, screen::predictorOf(screen::kFreshMode), false,
                                                        residuals, words, words, at))
          << layout.name;
    }
  }
}

TEST(Screen, GlyphsThatRepeatCostLittle) {
  // 2,240 places hold one of 12 glyphs or none, so a place should take a few bytes; its pixels are 336.
  EXPECT_LT(encodeAll(screenOnCpu(), makeClip(desktop(), {}, 1))[0].data.size(), 2240U * 5);
}

TEST(Screen, OneChangedBitCostsAFewBytes) {
  EXPECT_LT(encodeAll(screenOnCpu(), makeClip(desktop(), {kOneBit}, 1))[1].data.size(), 32U);
}

TEST(Screen, ScrollingAndMovingCostLittleBesideThePage) {
  for (const Effort effort : {Effort::kFast, Effort::kDefault, Effort::kMax}) {
    const Packets packets = encodeAll(screenOnCpu(effort),
                                      makeClip(desktop(), {kScrollDown, kScrollSideways, kMoveWindow, kScrollDown}, 2));
    const size_t limit = packets[0].data.size() / (effort == Effort::kFast ? 3 : 4);  // It hashes fewer glyphs.
    for (size_t i = 1; i < packets.size(); ++i) EXPECT_LT(packets[i].data.size(), limit) << i;
  }
}

TEST(Screen, AnEarlierStateComesBackFromAReferenceSlot) {
  Clip clip = noiseClip(desktop(), 3, 1);
  copyPixels(clip.format, clip.frames[0].view(), clip.addFrame());
  const Packets packets = encodeAll(screenOnCpu(), clip);
  EXPECT_LT(packets[3].data.size(), 64U);
  EXPECT_TRUE(decodesTo(screenOnCpu(), packets, clip));
}

// Neighbouring tiles are copied together, and these sizes cut such a run short in every way.
TEST(Screen, WidePicturesScrollAndComeBackFromCallToCall) {
  const Backend backend = screenOnCpu();
  for (const char* layout : {"bgr0", "yuv420p10le"}) {
    for (const int width : {513, 1024, 1100}) {
      Clip clip = makeClip({width, 449, layoutNamed(layout)}, {kScrollDown, kScrollSideways, kFill, kNoise}, 3);
      copyPixels(clip.format, clip.frames[3].view(), clip.addFrame());
      draw(clip, [](int x, int y) { return x / (3 * kTileSide) + y / kTileSide; });
      const PoolScope oneThread(1);
      const Packets packets = encodeAll(*backend.encoder(clip.format), inputsOf(clip), 1);
      EXPECT_EQ(packets, encodeAll(backend, clip)) << layout << width;
      EXPECT_LT(packets[5].data.size(), packets[0].data.size() / 10) << layout << width;
      EXPECT_TRUE(decodesTo(backend, packets, clip)) << layout << width;
    }
  }
}

TEST(Screen, DecodingGoesOnFromAnyCheckpoint) {
  std::mt19937 random(2);
  for (const char* layout : {"bgr0", "yuv420p", "rgb565le"}) {
    const Clip clip = randomClip({261, 139, layoutNamed(layout)}, 80, 9);
    const Packets packets = encodeAll(screenOnCpu(), clip);
    const std::vector<Packet> views = viewsOf(packets);
    const auto decoder = screenOnCpu().decoder(clip.format);
    Rewinder& rewinder = *decoder->rewinder();
    EXPECT_EQ(rewinder.save(), nullptr);
    const auto decode = [&](size_t number) {
      decoder->decode({&views[number], 1}, [&](size_t, const PictureView& picture) {
        EXPECT_TRUE(samePixels(clip.format, picture, clip.frames[number].view())) << layout << ' ' << number;
      });
    };
    std::vector<std::unique_ptr<Checkpoint>> checkpoints;
    for (size_t number = 0; number < views.size(); ++number) {
      decode(number);
      checkpoints.push_back(rewinder.save());
    }
    const uint64_t withAll = rewinder.sharedBytes();
    std::vector<size_t> order(views.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random);
    for (const size_t number : order) {
      rewinder.restore(*std::exchange(checkpoints[number], nullptr));
      for (size_t next = number + 1; next < std::min(number + 6, views.size()); ++next) decode(next);
    }
    EXPECT_LT(rewinder.sharedBytes(), withAll / 2) << layout;
  }
}

TEST(Screen, NoiseStaysWithinAPercentOfItsRawSize) {
  for (const PixelLayout& layout : sampleLayouts()) {
    const Clip clip = noiseClip({512, 256, layout}, 3, 1);
    for (const OwnedPacket& packet : encodeAll(screenOnCpu(), clip)) {
      EXPECT_LE(packet.data.size(), clip.format.bytes() * 101 / 100 + 64) << layout.name;
    }
  }
}

TEST(Screen, AFullPaletteIsEmptied) {
  const Clip clip = colourfulClip({512, 256, layoutNamed("bgr0")}, 14, 1);
  const Packets packets = encodeAll(screenOnCpu(), clip);
  EXPECT_TRUE(decodesTo(screenOnCpu(), packets, clip));
  EXPECT_TRUE(std::ranges::any_of(packets, [&](const OwnedPacket& packet) {
    std::array<screen::PlaneHeader, 1> header;
    size_t firstSegment = 0;
    screen::readHeaders(Geometry::of(clip.format), packet.data, packet.kind == FrameKind::kKey, header, firstSegment);
    return header[0].emptiesPalette;
  }));
}

// A frame of this noise needs 48 MB of the encoder's arena, which has only 24 MB for each frame of a batch.
TEST(Screen, ABatchThatOverflowsItsMemoryGivesTheSameBytes) {
  Clip clip = randomClip({1280, 1024, layoutNamed("bgra")}, 2, 1);
  for (Picture& frame : noiseClip(clip.format, 7, 1).frames) clip.frames.push_back(std::move(frame));
  const Backend backend = screenOnCpu(Effort::kFast);
  const Packets packets = encodeAll(backend, clip);
  EXPECT_EQ(packets, encodeAll(*backend.encoder(clip.format), inputsOf(clip), 1));
  EXPECT_TRUE(decodesTo(backend, packets, clip));
}

// Encodes `frames` frames by looping the clip, and returns how many became key frames.
int keyFrames(const Clip& clip, size_t frames) {
  std::vector<InputFrame> inputs(frames);
  for (size_t i = 0; i < frames; ++i) inputs[i].picture = clip.frames[i % clip.frames.size()].view();
  const Packets packets = encodeAll(*screenOnCpu(Effort::kFast).encoder(clip.format), inputs);
  return static_cast<int>(std::ranges::count(packets, FrameKind::kKey, &OwnedPacket::kind));
}

TEST(Screen, KeyFramesFollowDecodingWorkAndAnIdleScreenGetsNone) {
  EXPECT_EQ(keyFrames(makeClip({64, 64, layoutNamed("bgr0")}, {}, 1), 100'000), 1);
  // A frame of this noise counts as 960,000 new samples of 28 ns, and a key frame is due after 1.1 s:
  // at frames 41, 81 and 121.
  EXPECT_EQ(keyFrames(noiseClip(desktop(), 2, 1), 130), 4);
}

// The start tables are part of the format. The reference decoder reads the same file, so it would not notice a change.
TEST(Screen, TheStartTablesAreThoseOfTheFormat) {
  constexpr std::array<std::string_view, screen::kContexts> kLevels{
#include "codec/screen/format/start_levels.inc"
  };
  std::string lines;
  for (const std::string_view levels : kLevels) (lines += levels) += '\n';
  EXPECT_EQ(XXH3_64bits(lines.data(), lines.size()), 0xA67C0A5991967E1D);
}

}  // namespace
}  // namespace rdv::test
