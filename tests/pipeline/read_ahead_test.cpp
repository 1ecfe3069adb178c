#include "pipeline/read/read_ahead.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <fstream>
#include <random>

#include "../media/support.h"
#include "media/pixel/pixel_formats.h"
#include "pipeline/read/ffmpeg_picture.h"
#include "pipeline/read/media_input.h"

// Tests that ReadAhead and PicturePool deliver complete pictures although they copy only the rows that changed.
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

bool isListed(const std::vector<Region>& regions, int y) {
  return std::ranges::any_of(regions, [&](const Region& r) { return y >= r.y && y < r.y + r.height; });
}

void expectChangesAreListed(const PictureFormat& format, const PictureView& now, const PictureView& before,
                            const std::vector<Region>& regions) {
  for (int plane = 0; plane < format.planes(); ++plane) {
    for (int y = 0; y < format.planeHeight(plane); ++y) {
      if (std::memcmp(now.row(plane, y), before.row(plane, y), format.rowBytes(plane)) == 0) continue;
      EXPECT_TRUE(isListed(regions, y << format.layout.planes[plane].shiftY)) << "row " << y;
    }
  }
}

TEST_F(ReadAheadTest, PicturesAreCompleteAndTheirChangesAreListed) {
  for (const char* name :
       {"bgr0", "gbrp", "rgb24", "yuv420p", "yuv410p", "yuyv422", "nv12", "rgba64be", "monow", "pal8"}) {
    SCOPED_TRACE(name);
    const RawFormat raw{40, 261, name, {30, 1}};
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
      expectChangesAreListed(format, expected.view(), pictureOf(clip.frames[i - 1]).view(), *item.changes);
    }
  }
}

}  // namespace
}  // namespace rdv::test
