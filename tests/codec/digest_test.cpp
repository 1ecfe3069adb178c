// Checks the frame digest against docs/format/digest.md.

#include <gtest/gtest.h>
#include <xxhash.h>

#include <algorithm>
#include <set>

#include "tests/support/layouts.h"
#include "tests/support/picture_digest.h"
#include "tests/support/screens.h"

namespace rdv::test {
namespace {

// Computes the digest as the format page words it: row by row, without tiles, and with the shared xxHash library.
uint64_t specifiedDigest(const PictureFormat& format, const PictureView& picture) {
  uint64_t sum = 0;
  for (int plane = 0; plane < format.planes(); ++plane) {
    const size_t length = format.layout.planes[plane].wordBytes == 1 ? 64 : 128;
    for (int y = 0; y < format.planeHeight(plane); ++y) {
      std::vector<uint8_t> row(picture.row(plane, y), picture.row(plane, y) + format.rowBytes(plane));
      row.resize((row.size() + length - 1) / length * length);
      for (size_t x = 0; x < row.size(); x += length) {
        const uint64_t place = (static_cast<uint64_t>(plane) << 32) + (static_cast<uint64_t>(y) << 16) + x;
        sum += XXH3_64bits_withSeed(&row[x], length, (place + 1) * 0x9E3779B97F4A7C15);
      }
    }
  }
  return sum;
}

TEST(Digest, FollowsTheFormat) {
  for (const PixelLayout& layout : sampleLayouts()) {
    for (const int width : {1, 32, 33, 64, 161}) {
      const Clip clip = noiseClip({width, 67, layout}, 1, 1);
      const PictureView picture = clip.frames[0].view();
      EXPECT_EQ(pictureDigest(Geometry::of(clip.format), picture), specifiedDigest(clip.format, picture))
          << layout.name << ' ' << width;
    }
  }
}

TEST(Digest, DiffersForEachPositionOfOneSetBit) {
  const PictureFormat format{70, 66, layoutNamed("bgr0")};
  Picture picture(format);
  std::set<uint64_t> digests;
  for (int i = 0; i < 70 * 66; ++i) {
    setWord(format, picture.mutableView(), 0, i % 70, i / 70, 1);
    digests.insert(pictureDigest(Geometry::of(format), picture.view()));
    setWord(format, picture.mutableView(), 0, i % 70, i / 70, 0);
  }
  EXPECT_EQ(digests.size(), 70U * 66);
}

}  // namespace
}  // namespace rdv::test
