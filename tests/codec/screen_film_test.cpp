// Tests the `screen` codec's shortcut for film, and the SIMD lanes that code and paint its tiles.

#include <hwy/targets.h>

#include "tests/codec/backends.h"
#include "tests/support/layouts.h"

namespace rdv::test {
namespace {

// A hurried frame counts as film with few tiles, which keeps these clips small.
Packets encodeHurried(const Backend& backend, const Clip& clip, size_t batch = 1000) {
  return encodeAll(*backend.encoder(clip.format), hurriedInputsOf(clip), batch);
}

TEST(ScreenFilm, EverySimdTargetGivesTheScalarResults) {
  for (uint32_t seed = 1; const PixelLayout& layout : sampleLayouts()) {
    const Clip clip = filmClip({seed % 2 == 0 ? 452 : 450, 277, layout}, 4, seed);
    ++seed;
    const Packets scalar = encodeHurried(scalarOnCpu(CodecId::kScreen), clip);
    EXPECT_TRUE(decodesTo(scalarOnCpu(CodecId::kScreen), scalar, clip)) << layout.name;
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_EQ(encodeHurried(screenOnCpu(), clip), scalar) << layout.name << ' ' << hwy::TargetName(target);
      EXPECT_TRUE(decodesTo(screenOnCpu(), scalar, clip)) << layout.name << ' ' << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(ScreenFilm, ALargeFilmGrowsLittleAndDoesNotDependOnTheBatches) {
  Clip clip = filmClip({900, 580, layoutNamed("yuv420p")}, 7, 1);
  // The film stops in all but one word, so its tiles' anchors come from the cache.
  setWord(clip.format, clip.addFrame(), 1, 0, 0, 77);
  copyPixels(clip.format, clip.frames[4].view(), clip.addFrame());
  std::vector<InputFrame> inputs = inputsOf(clip);
  inputs[4].key = inputs[5].hurried = true;
  const Packets packets = encodeAll(*screenOnCpu().encoder(clip.format), inputs);
  EXPECT_EQ(encodeAll(*screenOnCpu().encoder(clip.format), inputs, 1), packets);
  EXPECT_TRUE(decodesTo(screenOnCpu(), packets, clip));
  EXPECT_LT(totalBytes(packets),
            totalBytes(encodeAll(*screenOnCpu(Effort::kMax).encoder(clip.format), inputs)) * 11 / 10);
}

TEST(ScreenFilm, AScrolledPhotoStillCostsOnlyItsNewRows) {
  const Clip page = filmClip({900, 700, layoutNamed("bgr0")}, 1, 1);
  Clip clip{{900, 580, layoutNamed("bgr0")}, {}};
  for (int top = 0; top < 100; top += 13) {
    draw(clip, [&](int x, int y) { return wordAt(page.format, page.frames[0].view(), 0, x, top + y); });
  }
  for (const Packets& packets : {encodeAll(screenOnCpu(), clip), encodeHurried(screenOnCpu(), clip)}) {
    for (size_t i = 1; i < packets.size(); ++i) EXPECT_LT(packets[i].data.size(), packets[0].data.size() / 15) << i;
  }
}

TEST(ScreenFilm, LanesRefuseADamagedPacketAsScalarCodeDoes) {
  const Clip clip = filmClip({452, 277, layoutNamed("bgr0")}, 3, 1);
  const Packets good = encodeHurried(screenOnCpu(), clip);
  const auto verdict = [&](const Backend& backend, const Packets& packets) {
    try {
      backend.decoder(clip.format)->decode(viewsOf(packets), [](size_t, const PictureView&) {});
    } catch (const Error& error) {
      return error.cause();
    }
    return std::string();
  };
  std::mt19937 random(1);
  for (int turn = 0; turn < 60; ++turn) {
    Packets packets = good;
    packets[2].data[random() % packets[2].data.size()] ^= static_cast<uint8_t>(1 + random() % 255);
    EXPECT_EQ(verdict(screenOnCpu(), packets), verdict(scalarOnCpu(CodecId::kScreen), packets)) << turn;
  }
}

}  // namespace
}  // namespace rdv::test
