// Compares RgbConverter with libswscale for every pixel format that it reads, and with known values for the rest.

#include "stream/rgb_converter.h"

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>

#include "codec/common/digest.h"
#include "core/picture/change_map.h"
#include "core/picture/words.h"
#include "media/pixel/pixel_copy.h"
#include "media/pixel/pixel_formats.h"
#include "media/pixel/pixel_map.h"
#include "media/pixel/plane_format.h"
#include "stream/rgb/fast_rows.h"
#include "stream/rgb/general_rows.h"
#include "stream/rgb/incremental_converter.h"

namespace rdv::test {
namespace {

using enum Role;
using Bytes = std::vector<uint8_t>;
using testing::ElementsAre;

// The rows have no padding and each plane has a block of its own, so a sanitizer sees a read beyond the pixels.
class TightPicture {
 public:
  explicit TightPicture(const PictureFormat& format) : format_(format) {
    for (int plane = 0; plane < format.planes(); ++plane) {
      planes_[plane].resize(format.rowBytes(plane) * format.planeHeight(plane));
    }
  }

  MutablePictureView view() {
    MutablePictureView view;
    for (int plane = 0; plane < format_.planes(); ++plane) {
      view.data[plane] = planes_[plane].data();
      view.stride[plane] = static_cast<ptrdiff_t>(format_.rowBytes(plane));
    }
    return view;
  }

  // Replaces each word with what `change` returns for it and its plane.
  template <class Change>
  TightPicture& changeWords(const Change& change) {
    for (int plane = 0; plane < format_.planes(); ++plane) {
      const WordSpacing spacing = WordSpacing::dense(format_.layout.planes[plane].wordBytes);
      std::vector<uint32_t> words(planes_[plane].size() / spacing.step);
      loadWords(planes_[plane].data(), spacing, words);
      for (uint32_t& word : words) word = static_cast<uint32_t>(change(word, format_.layout.planes[plane]));
      storeWords(words, spacing, planes_[plane].data());
    }
    return *this;
  }

 private:
  PictureFormat format_;
  std::array<Bytes, kMaxPlanes> planes_;
};

// Floats go a little beyond 0 and 1. All other formats get random bits, in their padding too.
TightPicture makeNoise(const PictureFormat& format) {
  std::mt19937 random(format.width);
  std::uniform_real_distribution<float> level(-0.1F, 1.1F);
  const bool floats = format.layout.name.find("f32") != std::string::npos;
  return TightPicture(format).changeWords(
      [&](uint32_t, const PlaneLayout&) { return floats ? std::bit_cast<uint32_t>(level(random)) : random(); });
}

Bytes convert(const VideoDescription& video, const PictureView& picture, const char* layoutName = "rgba") {
  const RgbLayout layout = findRgbLayout(layoutName).value();
  const ptrdiff_t stride = video.format.width * layout.pixelBytes;
  Bytes pixels(stride * video.format.height);
  RgbConverter(video, layout).convert(picture, pixels.data(), stride);
  return pixels;
}

// Takes the words of all planes, one plane after the other, and returns RGBA.
Bytes convertWords(const VideoDescription& video, const std::vector<uint32_t>& words) {
  size_t next = 0;
  TightPicture picture(video.format);
  picture.changeWords([&](uint32_t, const PlaneLayout&) { return words.at(next++); });
  EXPECT_EQ(next, words.size());
  return convert(video, picture.view());
}

VideoDescription describe(const std::string& name, int width, int height, Colour colour = {}) {
  return {.format = {width, height, layoutOfPixelFormat(name)}, .colour = colour};
}

std::vector<PixelLayout> allLayouts() {
  std::vector<PixelLayout> layouts;
  for (const auto* d = av_pix_fmt_desc_next(nullptr); d != nullptr; d = av_pix_fmt_desc_next(d)) {
    if ((d->flags & AV_PIX_FMT_FLAG_HWACCEL) != 0) continue;
    for (const bool wide : {false, true}) {
      const PixelLayout layout = PixelMap::of(av_pix_fmt_desc_get_id(d), wide).layout;
      if (layouts.empty() || layouts.back() != layout) layouts.push_back(layout);
    }
  }
  return layouts;
}

// Returns RGBA, with chroma repeated. The padding is cleared first, since libswscale takes it for part of the samples.
Bytes convertWithSwscale(const VideoDescription& video, TightPicture picture) {
  const auto& [width, height, layout] = video.format;
  picture.changeWords([](uint32_t word, const PlaneLayout& plane) {
    for (const Component& c : plane.used()) word &= c.role == kPadding ? ~c.mask() : ~0U;
    return word;
  });
  const PixelMap map = PixelMap::of(layout);
  const auto makeFrame = [&](AVPixelFormat format) {
    av::Owned<AVFrame> frame = av::own(av_frame_alloc());
    frame->format = format;
    frame->width = video.format.width;
    frame->height = video.format.height;
    av::check(av_frame_get_buffer(frame.get(), 0), "allocate a frame");
    return frame;
  };
  const av::Owned<AVFrame> from = makeFrame(map.format);
  const av::Owned<AVFrame> to = makeFrame(AV_PIX_FMT_RGBA);
  unpack(map, video.format, picture.view(), framePlanes(*from));
  SwsContext* scaler = ::sws_getContext(width, height, map.format, width, height, AV_PIX_FMT_RGBA,
                                        SWS_POINT | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP, nullptr,
                                        nullptr, nullptr);
  // Unless it is told, libswscale takes float grey for limited range.
  if (layout.has(kCb) || layout.name.starts_with("grayf")) {
    const int* matrix = ::sws_getCoefficients(video.colour.matrix);
    const bool full = !layout.has(kCb) || video.colour.range == ColourRange::kFull || layout.name.starts_with("yuvj");
    ::sws_setColorspaceDetails(scaler, matrix, full ? 1 : 0, matrix, 1, 0, 1 << 16, 1 << 16);
  }
  ::sws_scale(scaler, from->data, from->linesize, 0, height, to->data, to->linesize);
  ::sws_freeContext(scaler);
  Bytes pixels(4 * width * height);
  for (int y = 0; y < height; ++y) std::memcpy(&pixels[4 * width * y], framePlanes(*to).row(0, y), 4 * width);
  return pixels;
}

// Moves chroma into the middle half of its range, since libswscale's sums overflow for colours far outside the gamut.
uint32_t halveChroma(uint32_t word, const PlaneLayout& plane) {
  for (const Component& c : plane.used()) {
    if (c.role == kCb || c.role == kCr) word = (word & ~c.mask()) | (c.of(word) / 2 + c.maxValue() / 4) << c.shift;
  }
  return word;
}

// Returns the largest difference in any byte. At an odd size libswscale stretches the chroma, so it converts a larger
// picture, of which ours is the top left corner.
int differenceFromSwscale(const PixelLayout& layout, Colour colour) {
  const VideoDescription whole{.format = {48, 16, layout}, .colour = colour};
  TightPicture noise = makeNoise(whole.format).changeWords(halveChroma);
  const Bytes expected = convertWithSwscale(whole, noise);
  int difference = 0;
  for (const auto& [width, height] : {std::pair{48, 16}, {37, 13}, {1, 1}}) {
    const VideoDescription video{.format = {width, height, layout}, .colour = colour};
    TightPicture corner(video.format);
    copyPixels(video.format, noise.view(), corner.view());
    const Bytes pixels = convert(video, corner.view());
    for (int y = 0; y < height; ++y) {
      for (int byte = 0; byte < 4 * width; ++byte) {
        const int error = pixels[4 * width * y + byte] - expected[4 * whole.format.width * y + byte];
        difference = std::max(difference, std::abs(error));
      }
    }
  }
  return difference;
}

// The differences above 1 are libswscale's own departures from rounding to nearest.
int allowedDifference(const PixelLayout& layout) {
  const std::string& name = layout.name;
  if (layout.has(kCb)) return 1;
  if (name.starts_with("xyz")) return 9;  // it uses a gamma of 2.2, not the curve of sRGB
  if (name.starts_with("rgb444") || name.starts_with("bgr444")) return 15;  // it fills the low four bits with zeros
  if (name == "rgb8" || name == "bgr8") return 3;                           // it makes the largest of 3 bits 252
  const int bits = layout.planes[0].components[0].bits;
  if (bits > 8) return 2;  // it goes through YUV
  return bits == 8 ? 0 : 1;
}

TEST(RgbConverter, AgreesWithSwscaleOnEveryFormat) {
  int compared = 0;
  for (const PixelLayout& layout : allLayouts()) {
    // libswscale interpolates a Bayer mosaic.
    if (sws_isSupportedInput(PixelMap::of(layout).format) == 0 || layout.name.starts_with("bayer")) continue;
    EXPECT_LE(differenceFromSwscale(layout, {}), allowedDifference(layout)) << layout.name;
    ++compared;
  }
  EXPECT_GT(compared, 170);
}

TEST(RgbConverter, AgreesWithSwscaleOnEveryMatrixAndRange) {
  for (const char* name : {"yuv420p", "yuv444p", "yuva420p", "yuyv422", "yuv420p10le", "yuv444p16le"}) {
    const PixelLayout layout = layoutOfPixelFormat(name);
    for (const uint8_t matrix : Bytes{1, 2, 4, 5, 6, 7, 9, 10}) {
      for (const ColourRange range : {ColourRange::kLimited, ColourRange::kFull}) {
        EXPECT_LE(differenceFromSwscale(layout, {.matrix = matrix, .range = range}), allowedDifference(layout))
            << name << ", matrix " << int{matrix} << ", range " << static_cast<int>(range);
      }
    }
  }
}

TEST(RgbConverter, RoundsYuvAsTheEquationsDo) {
  const VideoDescription video = describe("yuv444p", 256, 256, {.matrix = 1});
  TightPicture noise = makeNoise(video.format);
  const Bytes pixels = convert(video, noise.view());
  const uint8_t* samples = noise.view().data[0];
  double worst = 0;
  for (size_t at = 0; at < pixels.size(); at += 4) {
    const double luma = (samples[at + 1] - 16) / 219.0;
    const double red = luma + 1.5748 * (samples[at + 2] - 128) / 224;
    const double blue = luma + 1.8556 * (samples[at] - 128) / 224;
    const std::array exact{red, (luma - 0.2126 * red - 0.0722 * blue) / 0.7152, blue};
    for (size_t c = 0; c < 3; ++c)
      worst = std::max(worst, std::abs(pixels[at + c] - 255 * std::clamp(exact[c], 0., 1.)));
  }
  EXPECT_LT(worst, 0.54);
}

TEST(RgbConverter, RoundsOtherDepthsToNearest) {
  // 3 / 31 and 11 / 63 of 255 are 24.7 and 44.5, which repeating the bits would make 24 and 44.
  EXPECT_THAT(convertWords(describe("rgb565le", 1, 1), {3 << 11 | 11 << 5 | 31}), ElementsAre(25, 45, 255, 255));
  // One level is 257 of these values.
  EXPECT_THAT(convertWords(describe("rgba64le", 1, 1), {129 << 16 | 128, 65406U << 16 | 65407}),
              ElementsAre(255, 1, 0, 254));
  EXPECT_THAT(convertWords(describe("rgb8", 1, 1), {0b111'010'01}), ElementsAre(255, 73, 85, 255));
}

TEST(RgbConverter, ExpandsGreyOnlyIfItsRangeIsLimited) {
  EXPECT_THAT(convertWords(describe("gray", 2, 1), {16, 235}), ElementsAre(16, 16, 16, 255, 235, 235, 235, 255));
  EXPECT_THAT(convertWords(describe("gray10le", 3, 1, {.range = ColourRange::kLimited}), {60, 504, 940}),
              ElementsAre(0, 0, 0, 255, 128, 128, 128, 255, 255, 255, 255, 255));
}

TEST(RgbConverter, RefusesAMatrixThatItWouldGetWrong) {
  for (const char* name : {"yuv444p", "yuv420p10le"}) {
    EXPECT_THAT([&] { RgbConverter(describe(name, 2, 2, {.matrix = 14}), {}); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("matrix 14")));
  }
  EXPECT_NO_THROW(RgbConverter(describe("gray", 2, 2, {.matrix = 14, .range = ColourRange::kLimited}), {}));
}

TEST(RgbConverter, KnowsTheIdentityAndYcgcoMatrices) {
  const std::vector<uint32_t> word{16 | 126 << 8 | 235 << 16};  // Cb, luma, Cr
  EXPECT_THAT(convertWords(describe("yuv444p", 1, 1, {.matrix = 0, .range = ColourRange::kFull}), word),
              ElementsAre(235, 126, 16, 255));
  EXPECT_THAT(convertWords(describe("yuv444p", 1, 1, {.matrix = 0}), word), ElementsAre(255, 128, 0, 255));
  EXPECT_EQ(convertWords(describe("yuv420p", 1, 1, {.matrix = 0}), {81, 90 | 240 << 8}),
            convertWords(describe("yuv420p", 1, 1, {.matrix = 6}), {81, 90 | 240 << 8}));
  // Y is 100, Cg 10 and Co 30.
  EXPECT_THAT(
      convertWords(describe("yuv444p", 1, 1, {.matrix = 8, .range = ColourRange::kFull}), {138 | 100 << 8 | 158 << 16}),
      ElementsAre(120, 110, 60, 255));
}

TEST(RgbConverter, UnpacksSeveralPixelsFromAWord) {
  EXPECT_THAT(convertWords(describe("rgb4", 2, 1), {0b1'01'0'0'10'1}), ElementsAre(255, 85, 0, 255, 0, 170, 255, 255));
  EXPECT_THAT(convertWords(describe("bgr4", 2, 1), {0b1'01'0'0'10'1}), ElementsAre(0, 85, 255, 255, 255, 170, 0, 255));
  EXPECT_EQ(convertWords(describe("uyyvyy411", 4, 1), {90 | 40 << 8 | 80 << 16 | 200U << 24, 120 | 160 << 8}),
            convertWords(describe("yuv411p", 4, 1), {40, 80, 120, 160, 90 | 200 << 8}));
}

TEST(RgbConverter, GivesBayerPixelsTheColoursOfTheirSquare) {
  const Bytes square = convertWords(describe("bayer_rggb8", 2, 2), {200, 100, 103, 50});
  EXPECT_THAT(square, ElementsAre(200, 102, 50, 255, 200, 102, 50, 255, 200, 102, 50, 255, 200, 102, 50, 255));
  EXPECT_EQ(convertWords(describe("bayer_bggr8", 2, 2), {50, 100, 103, 200}), square);
  EXPECT_EQ(convertWords(describe("bayer_grbg8", 2, 2), {100, 200, 50, 103}), square);
  EXPECT_EQ(convertWords(describe("bayer_gbrg16be", 2, 2), {100 * 257, 50 * 257, 200 * 257, 103 * 257}), square);
  const Bytes odd = convertWords(describe("bayer_rggb8", 3, 3), {1, 2, 3, 20, 50, 100, 7, 104, 200});
  EXPECT_THAT(std::span(odd).last(4), ElementsAre(200, 102, 50, 255));
}

TEST(RgbConverter, TurnsXyzIntoSrgb) {
  const auto convertLight = [](double x, double y, double z) {
    const auto code = [](double light) { return static_cast<uint32_t>(std::lround(4095 * std::pow(light, 1 / 2.6))); };
    return convertWords(describe("xyz12le", 1, 1), {code(y) | code(x) << 16, code(z)});
  };
  // These are the red of sRGB and half of its white.
  EXPECT_THAT(convertLight(0.4124, 0.2126, 0.0193), ElementsAre(255, testing::Le(1), 0, 255));
  EXPECT_THAT(convertLight(0.9505 * 0.503, 0.503, 1.089 * 0.503), ElementsAre(188, 188, 188, 255));
}

// Some of these formats are only in FFmpeg 6 and later, so their layouts are spelled out.
TEST(RgbConverter, ClampsFloatsAndScalesWideIntegers) {
  const PlaneLayout twoHalves = PlaneLayout::of({{kOther, 16}, {kOther, 16}});
  const auto describeWide = [&](const char* name, int width, size_t planes) {
    return VideoDescription{.format = {width, 1, {name, std::vector(planes, twoHalves)}}};
  };
  const auto bits = [](float value) { return std::bit_cast<uint32_t>(value); };
  using Limits = std::numeric_limits<float>;
  EXPECT_THAT(convertWords(describe("gbrapf32le", 1, 1),
                           {bits(Limits::quiet_NaN()), bits(-3), bits(Limits::infinity()), bits(0.25F)}),
              ElementsAre(255, 0, 0, 64));
  // The first pixel has 0.25, 0.5, 1 and 0.75, and the second NaN, -1, infinity and a subnormal number.
  EXPECT_THAT(convertWords(describeWide("rgbaf16le", 2, 2), {0x3800'3400, 0xbc00'7e00, 0x3a00'3c00, 0x03ff'7c00}),
              ElementsAre(255, 128, 64, 191, 255, 0, 0, 0));
  EXPECT_THAT(convertWords(describeWide("yaf16le", 1, 1), {0x3800'3400}), ElementsAre(64, 64, 64, 128));
  EXPECT_THAT(convertWords(describeWide("rgb96le", 1, 3), {0x4040'4040, 0, 0xffff'ffff}), ElementsAre(255, 0, 64, 255));
}

TEST(RgbConverter, WritesEveryOutputLayoutOfEveryFormat) {
  for (const PixelLayout& layout : allLayouts()) {
    const VideoDescription video{.format = {37, 5, layout}};
    TightPicture noise = makeNoise(video.format);
    const Bytes rgba = convert(video, noise.view());
    for (const std::string name : {"rgb24", "bgr24", "bgra", "rgb0", "bgr0"}) {
      Bytes expected;
      for (size_t at = 0; at < rgba.size(); at += 4) {
        for (const char letter : name.substr(0, name.ends_with("24") ? 3 : 4)) {
          expected.push_back(letter == '0' ? 255 : rgba[at + std::string_view("rgba").find(letter)]);
        }
      }
      EXPECT_TRUE(convert(video, noise.view(), name.c_str()) == expected) << layout.name << " to " << name;
    }
  }
  for (const char* name : {"", "rgb", "argb", "rgb48le", "rgba64le", "gbrp"}) EXPECT_FALSE(findRgbLayout(name)) << name;
}

void expectFastLoopsToMatchTheGeneralOnes(const VideoDescription& video) {
  TightPicture noise = makeNoise(video.format);
  for (const char* layoutName : {"rgb24", "bgr24", "rgba", "bgra", "rgb0", "bgr0"}) {
    const RgbLayout layout = findRgbLayout(layoutName).value();
    const auto run = [&](const RgbRowConverter& convertRows) {
      const ptrdiff_t stride = layout.pixelBytes * video.format.width + 1;  // The gap shows a write beyond a row.
      Bytes pixels(stride * video.format.height, 0x5a);
      convertRows(noise.view(), RgbRowWriter(pixels.data(), stride, layout.pixelBytes, wholePicture(video.format)));
      return pixels;
    };
    ASSERT_TRUE(findFastRowConverter(video, layout));
    EXPECT_TRUE(run(findFastRowConverter(video, layout)) == run(findGeneralRowConverter(video, layout))) << layoutName;
  }
}

TEST(RgbConverter, FastLoopsMatchTheGeneralOnesOnEverySimdTarget) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const char* name :
         {"bgr0", "bgra", "gbrp", "rgb24", "rgba", "rgb0", "argb", "yuv420p", "nv12", "yuv422p", "yuv444p"}) {
      for (const Colour colour : {Colour{.matrix = 1}, {.matrix = 8}, {.matrix = 9, .range = ColourRange::kFull}}) {
        for (const int width : {1, 21, 22, 64, 131}) {
          SCOPED_TRACE(testing::Message() << name << ", width " << width << ", " << hwy::TargetName(target));
          expectFastLoopsToMatchTheGeneralOnes(describe(name, width, 9, colour));
        }
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

// librdv takes the converter for an exact request wherever this is promised.
TEST(RgbConverter, ReordersSamplesAsRepackingDoes) {
  int compared = 0;
  for (const PixelLayout& layout : allLayouts()) {
    for (const char* name : {"rgb24", "bgr24", "rgba", "bgra", "rgb0", "bgr0"}) {
      if (!onlyReordersSamples(layout, findRgbLayout(name).value())) continue;
      const VideoDescription video{.format = {37, 5, layout}};
      TightPicture noise = makeNoise(video.format);
      PlaneFormat wanted(name, 37, 5);
      Bytes repacked(rawFrameBytes(wanted.format()));
      wanted.unpack(video.format, noise.view(), rawPlanes(wanted.format(), repacked.data()));
      EXPECT_TRUE(convert(video, noise.view(), name) == repacked) << layout.name << " to " << name;
      ++compared;
    }
  }
  EXPECT_GE(compared, 20);
}

std::vector<uint64_t> digestsOf(const Geometry& geometry, const PictureView& picture) {
  std::vector<uint64_t> digests(geometry.tiles);
  for (int tile = 0; tile < geometry.tiles; ++tile) digests[tile] = tileDigest(geometry, geometry.tile(tile), picture);
  return digests;
}

// The last column and row of pixels have tiles of their own, where a Bayer pixel depends on the tile before.
TEST(IncrementalRgbConverter, WritesWhatAWholeConversionDoes) {
  for (const char* name :
       {"yuv420p", "yuv444p", "yuv410p", "yuva420p10le", "yuyv422", "pal8", "monob", "bayer_rggb8", "bgr0"}) {
    const VideoDescription video = describe(name, 577, 129);
    const Geometry geometry = Geometry::of(video.format);
    TightPicture noise = makeNoise(video.format);
    const auto changeTile = [&](int index) {
      const Tile tile = geometry.tile(index % geometry.tiles);
      const TileRows<uint8_t> rows = tileRows(geometry, tile, noise.view());
      const int rowBytes = tile.width * geometry.plane[tile.plane].layout.wordBytes;
      for (int y = 0; y < tile.height; ++y) {
        for (uint8_t& byte : std::span(rows.row(y), rowBytes)) byte += 77;
      }
    };
    IncrementalRgbConverter converter(video, {});
    for (int frame = 0; frame < geometry.tiles + 8; ++frame) {
      // Now and then everything changes, or the digests are unknown, and the kept picture falls behind.
      for (int tile = 0; tile < (frame == 3 ? geometry.tiles : 1); ++tile) changeTile(frame + tile);
      const std::vector<uint64_t> digests = frame == 6 ? std::vector<uint64_t>() : digestsOf(geometry, noise.view());
      Bytes pixels(3 * 577 * 129, 0x5a);
      converter.convert(noise.view(), digests, pixels.data(), 3 * 577);
      ASSERT_TRUE(pixels == convert(video, noise.view(), "rgb24")) << name << ", frame " << frame;
    }
  }
}

TEST(IncrementalRgbConverter, ConvertsOnlyTheTilesWhoseDigestsChanged) {
  const VideoDescription video = describe("gray", 128, 1);
  IncrementalRgbConverter converter(video, {});
  Bytes pixels(3 * 128);
  const auto convertFlat = [&](uint8_t grey, const std::vector<uint64_t>& digests) {
    converter.convert({{Bytes(128, grey).data()}, {128}}, digests, pixels.data(), 3 * 128);
  };
  convertFlat(10, {1, 2});
  convertFlat(10, {1, 2});
  convertFlat(20, {1, 3});
  EXPECT_EQ(pixels.front(), 10);
  EXPECT_EQ(pixels.back(), 20);
}

TEST(RgbConverter, WritesLargePicturesBottomUpAndLeavesTheGapsAlone) {
  constexpr int kWidth = 641;
  constexpr int kHeight = 483;
  constexpr uint8_t kUntouched = 0x5a;
  for (const char* name : {"bgr0", "yuv420p", "yuv420p10le"}) {
    const VideoDescription video = describe(name, kWidth, kHeight);
    TightPicture noise = makeNoise(video.format);
    for (const char* layoutName : {"rgb24", "bgra"}) {
      const RgbLayout layout = findRgbLayout(layoutName).value();
      const ptrdiff_t rowBytes = kWidth * layout.pixelBytes;
      const ptrdiff_t stride = rowBytes + 3;
      Bytes topDown(rowBytes * kHeight);
      findGeneralRowConverter(video, layout)(
          noise.view(), RgbRowWriter(topDown.data(), rowBytes, layout.pixelBytes, wholePicture(video.format)));
      Bytes expected(stride * kHeight, kUntouched);
      Bytes pixels = expected;
      for (int y = 0; y < kHeight; ++y) {
        std::memcpy(&expected[stride * (kHeight - 1 - y)], &topDown[rowBytes * y], rowBytes);
      }
      RgbConverter(video, layout).convert(noise.view(), &pixels[stride * (kHeight - 1)], -stride);
      EXPECT_TRUE(pixels == expected) << name << " to " << layoutName;
    }
  }
}

// Changes a real layout in ways that keep it valid.
PixelLayout forgeLayout(const std::vector<PixelLayout>& layouts, std::mt19937& random) {
  const auto pick = [&](auto& list) -> auto& { return list[random() % list.size()]; };
  PixelLayout layout = pick(layouts);
  do {
    PlaneLayout& plane = pick(layout.planes);
    const auto change = random() % 7;
    if (change == 0) plane.shiftX = static_cast<uint8_t>(random() % 4);
    if (change == 1) plane.shiftY = static_cast<uint8_t>(random() % 4);
    if (change == 2) plane.palette = !plane.palette;
    if (change == 3) plane.components[random() % plane.count].role = static_cast<Role>(random() % 10);
    if (change == 4) plane = pick(pick(layouts).planes);
    if (change == 5) layout.name = pick(layouts).name;
    if (change == 6) layout.planes.resize(1 + random() % kMaxPlanes, pick(pick(layouts).planes));
  } while (random() % 3 != 0);
  return layout;
}

TEST(RgbConverter, RefusesOrConvertsForgedLayouts) {
  const std::vector<PixelLayout> layouts = allLayouts();
  std::mt19937 random;
  int refused = 0;
  constexpr int kTrials = 10000;
  for (int trial = 0; trial < kTrials; ++trial) {
    const VideoDescription video{
        .format = {trial % 2 == 0 ? 3 : 301, 1 + trial % 9, forgeLayout(layouts, random)},
        .colour = {.matrix = static_cast<uint8_t>(random() % 12), .range = static_cast<ColourRange>(random() % 3)}};
    validate(video.format);
    try {
      convert(video, makeNoise(video.format).view());
    } catch (const Error& error) {
      EXPECT_EQ(error.kind(), ErrorKind::kFailed);
      ++refused;
    }
  }
  EXPECT_GT(refused, kTrials / 10);
  EXPECT_LT(refused, kTrials * 9 / 10);
}

}  // namespace
}  // namespace rdv::test
