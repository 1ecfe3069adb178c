#include "media/pixel/appearance.h"

#include <gtest/gtest.h>

// Tests which descriptions count as looking alike.
namespace rdv::test {
namespace {

TEST(Appearance, SitingCountsOnlyInTheDirectionsInWhichChromaIsSubsampled) {
  // These are FFmpeg's numbers.
  constexpr uint8_t kLeft = 1;
  constexpr uint8_t kCentre = 2;
  constexpr uint8_t kTopLeft = 3;
  const auto looksLikeLeft = [](int shiftX, int shiftY, uint8_t siting) {
    const PixelLayout layout{
        "yuv",
        {PlaneLayout::of({{Role::kLuma, 8}}), PlaneLayout::of({{Role::kCb, 8}, {Role::kCr, 8}}, shiftX, shiftY)}};
    return Appearance::of({.format = {64, 64, layout}, .colour = {.chromaSiting = siting}}) ==
           Appearance::of({.format = {64, 64, layout}, .colour = {.chromaSiting = kLeft}});
  };
  EXPECT_TRUE(looksLikeLeft(0, 0, kCentre));
  EXPECT_FALSE(looksLikeLeft(1, 0, kCentre));
  EXPECT_TRUE(looksLikeLeft(1, 0, kTopLeft));
  EXPECT_FALSE(looksLikeLeft(1, 1, kTopLeft));
}

}  // namespace
}  // namespace rdv::test
