// Tests that every pixel format of FFmpeg survives being stored, unpacked and exported.

#include <hwy/targets.h>

extern "C" {
#include <libavutil/imgutils.h>
}

#include <algorithm>
#include <random>

#include "core/picture/interleave.h"
#include "media/pixel/exported_pixels.h"
#include "media/pixel/framemd5.h"
#include "media/pixel/pixel_copy.h"
#include "media/pixel/pixel_formats.h"
#include "media/pixel/pixel_map.h"
#include "support.h"
#include "tests/support/layouts.h"

namespace rdv::test {
namespace {

std::vector<uint8_t> makeNoise(size_t size) {
  std::mt19937 random(size);
  std::vector<uint8_t> bytes(size);
  for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random());
  return bytes;
}

std::vector<AVPixelFormat> allFormats() {
  std::vector<AVPixelFormat> formats;
  for (const auto* d = av_pix_fmt_desc_next(nullptr); d != nullptr; d = av_pix_fmt_desc_next(d)) {
    if ((d->flags & AV_PIX_FMT_FLAG_HWACCEL) == 0) formats.push_back(av_pix_fmt_desc_get_id(d));
  }
  return formats;
}

TEST(RawFrames, HaveTheSamePlanesAsInFfmpeg) {
  for (const AVPixelFormat id : allFormats()) {
    SCOPED_TRACE(av_get_pix_fmt_name(id));
    const PictureFormat format{131, 7, PixelMap::of(id).layout};
    std::vector<uint8_t> raw(rawFrameBytes(format));
    std::array<uint8_t*, kMaxPlanes> data{};
    std::array<int, kMaxPlanes> strides{};
    EXPECT_EQ(av_image_fill_arrays(data.data(), strides.data(), raw.data(), id, 131, 7, 1), std::ssize(raw));
    if (id == AV_PIX_FMT_PAL8) strides[1] = AVPALETTE_SIZE;
    const MutablePictureView planes = rawPlanes(format, raw.data());
    EXPECT_TRUE(planes.data == data);
    EXPECT_TRUE(std::ranges::equal(planes.stride, strides));
  }
}

TEST(RawFrames, TheLargestPictureCanBeHashed) {
  const VideoDescription video{.format = {kMaxSide, kMaxSide, layoutOfPixelFormat("monob")}};
  const std::string line = FrameMd5().line(video, Picture(video.format).view(), {0, 1});
  // This is what md5sum prints for 32 MiB of zeros.
  EXPECT_TRUE(line.ends_with("33554432, 58f06dd588d8ffb3beb46ada6309436b\n")) << line;
}

TEST(PixelMap, KeepsEveryByteOfEveryFormat) {
  for (const AVPixelFormat id : allFormats()) {
    SCOPED_TRACE(av_get_pix_fmt_name(id));
    const PixelMap map = PixelMap::of(id, true);
    const PictureFormat format{131, 7, map.layout};
    validate(format);
    std::vector<uint8_t> raw = makeNoise(rawFrameBytes(format));
    std::vector<uint8_t> back(raw.size());
    Picture picture(format);
    pack(map, format, rawPlanes(format, raw.data()), picture.mutableView());
    unpack(PixelMap::of(format.layout), format, picture.view(), rawPlanes(format, back.data()));
    EXPECT_TRUE(raw == back);
    const PixelMap narrow = PixelMap::of(id);
    EXPECT_EQ(fitsLayout(narrow, format, rawPlanes(format, raw.data())), narrow.layout == map.layout);
  }
}

TEST(PixelMap, GivesTheLayoutsThatCodecsAreTestedWith) {
  for (const PixelLayout& layout : sampleLayouts())
    EXPECT_TRUE(layoutOfPixelFormat(layout.name) == layout) << layout.name;
}

// Runs every routine in every mode, each into its own part of the result. The count is no multiple of a vector's size.
std::vector<uint8_t> runAllRoutines(const Interleaver& routines) {
  constexpr size_t kCount = 151;
  const std::vector<uint8_t> in = makeNoise(4 * kCount);
  std::vector<uint8_t> out(40 * kCount);
  const auto at = [&](size_t row) { return &out[row * kCount]; };
  for (int rows = 2; rows <= 4; ++rows) {
    const size_t base = 8 * (rows - 2);
    routines.merge({in.data(), &in[kCount], &in[2 * kCount], &in[3 * kCount]}, rows, at(base), kCount);
    routines.split(in.data(), {at(base + 4), at(base + 5), at(base + 6), at(base + 7)}, rows, kCount);
  }
  for (const bool reverse : {false, true}) {
    routines.addPaddingByte(in.data(), reverse, at(reverse ? 24 : 28), kCount);
    routines.dropPaddingByte(in.data(), reverse, at(reverse ? 32 : 36), kCount);
  }
  return out;
}

TEST(Interleaver, EverySimdTargetMatchesTheScalarRoutines) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_TRUE(runAllRoutines(simdInterleaver()) == runAllRoutines(scalarInterleaver())) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

class Exports : public MediaTest {
 protected:
  // Exports a picture of noise, reads it back and compares it. Returns false if the sink refuses the format.
  bool expectExact(SinkKind kind, const PictureFormat& format) {
    const std::string name = "out." + std::string(extensionOf(kind));
    SCOPED_TRACE(format.layout.name + " " + std::to_string(format.width) + " " + name);
    try {
      exportedPixelFormat(kind, format);
    } catch (const Error&) {
      return false;
    }
    const std::vector<uint8_t> block = makeNoise(format.bytes());
    const PictureView picture = standardView(format, block.data());
    const int file = create(name);
    Sink sink(file, {.kind = kind, .video = {.format = format}, .threads = 1});
    sink.write(picture, {0, 40});
    sink.finish();
    close(file);
    const SourceFrame copy = readClip(path(name), {.threads = 1}).frames.at(0);
    EXPECT_TRUE(sameExportedPixels(format, picture, copy.description().format, pictureOf(copy).view()));
    const Picture black(format);
    EXPECT_FALSE(sameExportedPixels(format, black.view(), copy.description().format, pictureOf(copy).view()));
    return true;
  }
};

TEST_F(Exports, EveryFormatIsExactOrRefused) {
  using enum SinkKind;
  for (const SinkKind kind : {kMkv, kNut, kMov, kAvi, kApng, kPng, kY4m}) {
    int accepted = 0;
    for (const AVPixelFormat id : allFormats()) {
      for (const int side : {13, 32}) {
        EXPECT_NO_THROW(accepted += expectExact(kind, {side, side, PixelMap::of(id).layout}) ? 1 : 0)
            << av_get_pix_fmt_name(id) << " " << extensionOf(kind);
      }
    }
    EXPECT_GT(accepted, 60);
  }
}

// The FFV1 encoder is given smaller packet buffers than it would choose. Noise makes the largest packets.
TEST_F(Exports, NoiseFitsTheSmallerPacketsOfFfv1) {
  for (const char* name : {"bgra", "yuva444p", "yuv420p", "rgba64le"}) {
    EXPECT_TRUE(expectExact(SinkKind::kMkv, {33, 256, PixelMap::of(av::pixelFormatNamed(name)).layout}));
    EXPECT_TRUE(expectExact(SinkKind::kMkv, {640, 263, PixelMap::of(av::pixelFormatNamed(name)).layout}));
  }
}

TEST_F(Exports, TinyPicturesSurviveFfv1) {
  for (const auto& [width, height] : {std::pair{1, 1}, {2, 2}, {64, 2}, {2, 48}, {67, 35}}) {
    for (const char* name : {"bgr0", "yuv420p"})
      EXPECT_TRUE(expectExact(SinkKind::kMkv, {width, height, layoutNamed(name)}));
  }
}

}  // namespace
}  // namespace rdv::test
