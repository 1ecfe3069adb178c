#include "pipeline/read/read_ahead.h"

#include <algorithm>
#include <deque>
#include <fstream>
#include <random>

#include "../media/support.h"
#include "media/pixel/pixel_formats.h"
#include "pipeline/read/ffmpeg_picture.h"
#include "pipeline/read/media_input.h"

// Tests that ReadAhead and PicturePool deliver complete pictures although they copy only the parts that changed.
namespace rdv::test {
namespace {

class ReadAheadTest : public MediaTest {
 protected:
  static constexpr int kFrames = 120;

  // Writes a raw clip and returns its path. Every third frame repeats the one before, and the others differ from it in
  // one bit.
  std::string writeRaw(const RawFormat& raw) {
    const std::string blank = path("blank");
    std::ofstream(blank) << std::string(size_t{1} << 20, '\0');
    std::string frame(rawFrameBytes(Source(blank, {.raw = raw}).firstDescription().format), '\1');
    std::mt19937 random(1);
    std::ofstream file(path("frames"));
    for (int i = 0; i < kFrames; ++i) {
      if (i % 3 != 2) frame[i == 1 ? frame.size() - 1 : random() % frame.size()] ^= 2;
      file << frame;
    }
    return path("frames");
  }
};

bool isListed(const std::vector<Region>& regions, int x, int y) {
  return std::ranges::any_of(regions, [&](const Region& r) { return !isEmpty(intersection(r, {x, y, 1, 1})); });
}

void expectChangesAreListed(const PictureFormat& format, const PictureView& now, const PictureView& before,
                            const std::vector<Region>& regions) {
  for (int plane = 0; plane < format.planes(); ++plane) {
    const PlaneLayout& layout = format.layout.planes[plane];
    for (int y = 0; y < format.planeHeight(plane); ++y) {
      const std::span row(now.row(plane, y), format.rowBytes(plane));
      const auto byte = std::mismatch(row.begin(), row.end(), before.row(plane, y)).first - row.begin();
      if (byte == std::ssize(row)) continue;
      const int x = layout.palette ? 0 : static_cast<int>(byte / layout.wordBytes) << layout.shiftX;
      EXPECT_TRUE(isListed(regions, x, y << layout.shiftY)) << "row " << y;
    }
  }
}

TEST_F(ReadAheadTest, PicturesAreCompleteAndTheirChangesAreListed) {
  for (const char* name :
       {"bgr0", "gbrp", "rgb24", "yuv420p", "yuv410p", "yuyv422", "nv12", "rgba64be", "monow", "pal8"}) {
    SCOPED_TRACE(name);
    const RawFormat raw{152, 133, name, {30, 1}};
    const std::string file = writeRaw(raw);
    const DecodedClip clip = readClip(file, {.raw = raw});
    ASSERT_EQ(clip.frames.size(), kFrames);
    const PictureFormat& format = clip.frames[0].description().format;
    Interruption interruption;
    OutputGuard guard(false);
    const auto input = openMedia(file, {.raw = raw}, {{}, guard, interruption, {}});
    PicturePool pool(allocateHost);
    // Holding some pictures back makes the pool recycle pictures of varying age.
    std::deque<std::shared_ptr<const Picture>> held;
    ReadAhead readAhead(*input, {});
    StreamItem item;
    for (int i = 0; i < kFrames; ++i) {
      SCOPED_TRACE(i);
      ASSERT_TRUE(readAhead.next(item));
      const Picture expected = pictureOf(clip.frames[i]);
      EXPECT_TRUE(samePixels(format, item.frame.picture, expected.view()));
      item.frame.source = std::make_shared<FfmpegPicture>(clip.frames[i]);
      EXPECT_TRUE(samePixels(format, held.emplace_back(pool.keep(item.frame, item.changes))->view(), expected.view()));
      while (std::ssize(held) > i % 7) held.pop_front();
      ASSERT_EQ(item.changes.has_value(), i > 0);
      if (i == 0) continue;
      EXPECT_EQ(item.changes->size(), i % 3 == 2 ? 0U : 1U);
      for (const Region& region : *item.changes) EXPECT_LE(std::max(region.width, region.height), ChangeMap::kSide);
      expectChangesAreListed(format, expected.view(), pictureOf(clip.frames[i - 1]).view(), *item.changes);
    }
  }
}

}  // namespace
}  // namespace rdv::test
