// Tests errors, picture formats and the conversion of times.

#include <gmock/gmock.h>

#include <limits>

#include "core/error.h"
#include "core/picture/picture.h"
#include "core/time.h"
#include "tests/support/layouts.h"

namespace rdv::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Error, NamesTheInnermostFileAndFrame) {
  Error error(ErrorKind::kDamaged, "bad checksum");
  EXPECT_STREQ(error.atFrame(7).inFile("a.rdv").atFrame(9).inFile("b.rdv").what(), "a.rdv: frame 7: bad checksum");
}

TEST(PictureFormat, RoundsSubsampledPlanesUpAndPadsRows) {
  const PictureFormat format{129, 17, layoutNamed("yuv420p")};
  EXPECT_EQ(format.planeWidth(1), 65);
  EXPECT_EQ(format.planeHeight(1), 9);
  EXPECT_EQ(format.rowBytes(1), 130U);
  EXPECT_EQ(format.offset(1), 192U * 17);
  EXPECT_EQ(format.bytes(), 192U * 17 + 256 * 9);
}

TEST(PictureFormat, APaletteHasItsOwnSize) {
  const PictureFormat format{3, 5, layoutNamed("pal8")};
  EXPECT_EQ(format.rowBytes(1), 1024U);
  EXPECT_EQ(format.planeHeight(1), 1);
}

TEST(PictureFormat, KeepsTheLimits) {
  for (const PixelLayout& layout : sampleLayouts()) EXPECT_NO_THROW(validate({kMaxSide, 1, layout})) << layout.name;
  for (const int side : {0, -1, kMaxSide + 1}) {
    const PictureFormat format{8, side, layoutNamed("gray")};
    EXPECT_THAT([&] { validate(format); }, ThrowsMessage<Error>(HasSubstr("16384")));
  }
}

TEST(PixelLayout, ComponentsMustFillTheirWord) {
  PixelLayout layout{"x", {PlaneLayout::of({{Role::kLuma, 10}})}};
  EXPECT_THAT([&] { validate(layout); }, ThrowsMessage<Error>(HasSubstr("fill their word")));
  layout.planes[0].append(Role::kPadding, 6);
  EXPECT_NO_THROW(validate(layout));
  layout.planes[0].components[1].shift = 9;
  EXPECT_THAT([&] { validate(layout); }, ThrowsMessage<Error>(HasSubstr("without a gap")));
}

TEST(Picture, ComparesPixelsAndNotPadding) {
  const PictureFormat format{5, 2, layoutNamed("gray")};
  Picture a(format);
  const Picture b(format);
  a.mutableView().row(0, 1)[5] = 1;
  EXPECT_TRUE(samePixels(format, a.view(), b.view()));
  a.mutableView().row(0, 1)[4] = 1;
  EXPECT_FALSE(samePixels(format, a.view(), b.view()));
}

TEST(Time, RescalesDownAndSaturates) {
  EXPECT_EQ(rescaleDown(99, {1, 1000}, {1, 30}), 2);
  EXPECT_EQ(rescaleDown(100, {1, 1000}, {1, 30}), 3);
  EXPECT_EQ(rescaleDown(-1, {1, 1000}, {1, 30}), -1);
  constexpr int64_t kLast = std::numeric_limits<int64_t>::max();
  EXPECT_EQ(rescaleDown(kLast, {1, 1}, {1, 1000}), kLast);
}

}  // namespace
}  // namespace rdv::test
