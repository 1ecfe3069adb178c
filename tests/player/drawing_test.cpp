// Tests Painter, Canvas and the generated shaders, in an OpenGL context without a window.
extern "C" {
#include <libavutil/imgutils.h>
#include <libswscale/swscale.h>
}

#include <gmock/gmock.h>

#include <bit>

#include "codec/common/digest.h"
#include "media/pixel/pixel_copy.h"
#include "media/pixel/pixel_formats.h"
#include "media/pixel/pixel_map.h"
#include "player/draw/canvas.h"
#include "player/draw/headless_context.h"
#include "recordings.h"
#include "tests/support/gpu.h"
#include "tests/support/layouts.h"

namespace rdv::player {
namespace {

using Rgb = std::array<int, 3>;
using testing::AllOf;
using testing::ElementsAre;

auto near(const Rgb& colour, int by) {
  const auto one = [&](int value) { return AllOf(testing::Ge(value - by), testing::Le(value + by)); };
  return ElementsAre(one(colour[0]), one(colour[1]), one(colour[2]));
}

class Drawing : public testing::Test {
 protected:
  std::shared_ptr<const CachedPicture> makePicture(const VideoDescription& video, const PictureView& picture) {
    const Geometry geometry = Geometry::of(video.format);
    std::vector<uint64_t> digests(geometry.tiles);
    for (int i = 0; i < geometry.tiles; ++i) digests[i] = tileDigest(geometry, geometry.tile(i), picture);
    return copier.make({.video = std::make_shared<VideoDescription>(video)}, picture, digests);
  }

  std::shared_ptr<const CachedPicture> makePicture(VideoDescription video, const char* name,
                                                   const test::Pattern& pattern) {
    video.format.layout = layoutOfPixelFormat(name);
    test::Clip clip{video.format};
    test::draw(clip, pattern);
    return makePicture(video, clip.frames[0].view());
  }

  // Returns the target's pixels, row by row from the top.
  std::vector<Rgb> render(Scene scene) {
    const gl::Object texture = gl::makeTexture({}, scene.target.width, scene.target.height);
    const gl::Object framebuffer = gl::makeFramebuffer(texture);
    scene.topFirst = true;
    painter.draw(scene);
    std::vector<uint32_t> words(static_cast<size_t>(scene.target.width) * scene.target.height);
    glReadPixels(0, 0, scene.target.width, scene.target.height, GL_RGBA, GL_UNSIGNED_BYTE, words.data());
    EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
    std::vector<Rgb> pixels;
    pixels.reserve(words.size());
    for (const uint32_t w : words) {
      pixels.push_back({static_cast<int>(w & 255), static_cast<int>(w >> 8 & 255), static_cast<int>(w >> 16 & 255)});
    }
    return pixels;
  }

  std::vector<Rgb> render(const std::shared_ptr<const CachedPicture>& picture, Size size) {
    return render({.picture = picture, .target = size, .rect = {0, 0, size.width, size.height}});
  }

  Rgb colourOf(const char* name, Colour colour, uint32_t word) {
    return render(makePicture({.format = {1, 1}, .colour = colour}, name, [=](int, int) { return word; }), {1, 1})[0];
  }

 public:
  HeadlessContext context{{}};
  Painter painter;
  PictureCopier copier;
};

// A frame in one of FFmpeg's formats, which converts to another with swscale.
struct RawFrame {
  static constexpr int kWidth = 128;
  static constexpr int kHeight = 16;

  AVPixelFormat format;
  std::vector<uint8_t> bytes = std::vector<uint8_t>(size_t{kWidth} * kHeight * 16 + 2048);

  MutablePictureView planes() { return rawPlanes({kWidth, kHeight, PixelMap::of(format).layout}, bytes.data()); }

  RawFrame to(AVPixelFormat other) {
    RawFrame result{other};
    std::array<int, 4> strides{};
    std::array<int, 4> otherStrides{};
    av_image_fill_linesizes(strides.data(), format, kWidth);
    av_image_fill_linesizes(otherStrides.data(), other, kWidth);
    SwsContext* scaler = sws_getContext(kWidth, kHeight, format, kWidth, kHeight, other, SWS_POINT | SWS_ACCURATE_RND,
                                        nullptr, nullptr, nullptr);
    sws_scale(scaler, planes().data.data(), strides.data(), 0, kHeight, result.planes().data.data(),
              otherStrides.data());
    sws_freeContext(scaler);
    return result;
  }
};

constexpr auto kPatches = std::to_array<Rgb>({{0, 0, 0},
                                              {255, 255, 255},
                                              {220, 40, 30},
                                              {50, 200, 60},
                                              {40, 70, 210},
                                              {128, 128, 128},
                                              {240, 200, 90},
                                              {90, 40, 120}});

// Returns kPatches as vertical stripes of 16 pixels. Of the formats that swscale cannot write, Bayer is filled in by
// hand and the others stay zero.
RawFrame patchesIn(AVPixelFormat format) {
  RawFrame frame{AV_PIX_FMT_RGB24};
  for (int i = 0; i < RawFrame::kWidth * RawFrame::kHeight * 3; ++i) {
    frame.bytes[i] = static_cast<uint8_t>(kPatches[i / 3 % RawFrame::kWidth / 16][i % 3]);
  }
  if (sws_isSupportedOutput(format) != 0) return frame.to(format);
  const std::string_view name = av_get_pix_fmt_name(format);
  RawFrame result{format};
  const int sampleBytes = name.find("16") == std::string_view::npos ? 1 : 2;
  for (int i = 0; name.starts_with("bayer_") && i < RawFrame::kWidth * RawFrame::kHeight; ++i) {
    const size_t channel = std::string_view("rgb").find(name[6 + i % 2 + i / RawFrame::kWidth % 2 * 2]);
    std::fill_n(&result.bytes[i * sampleBytes], sampleBytes, frame.bytes[3 * i + channel]);
  }
  return result;
}

TEST_F(Drawing, EveryPixelFormatHasTheColoursThatFFmpegSees) {
  av_log_set_level(AV_LOG_ERROR);
  int compared = 0;
  for (const auto* d = av_pix_fmt_desc_next(nullptr); d != nullptr; d = av_pix_fmt_desc_next(d)) {
    if ((d->flags & AV_PIX_FMT_FLAG_HWACCEL) != 0) continue;
    SCOPED_TRACE(d->name);
    const AVPixelFormat id = av_pix_fmt_desc_get_id(d);
    RawFrame frame = patchesIn(id);
    const PixelMap map = PixelMap::of(id);
    const VideoDescription video{{RawFrame::kWidth, RawFrame::kHeight, map.layout}};
    Picture picture(video.format);
    pack(map, video.format, frame.planes(), picture.mutableView());
    const std::vector<Rgb> pixels = render(makePicture(video, picture.view()), rotatedSize(video));
    const bool bayer = (d->flags & AV_PIX_FMT_FLAG_BAYER) != 0;
    if ((sws_isSupportedOutput(id) == 0 || sws_isSupportedInput(id) == 0) && !bayer) continue;
    const RawFrame back = bayer ? patchesIn(AV_PIX_FMT_RGB24) : frame.to(AV_PIX_FMT_RGB24);
    if (map.layout.name.starts_with("grayf")) continue;  // swscale writes these in the limited range.
    // swscale dithers short samples, and takes a power law for the curve of sRGB when it reads XYZ.
    const bool rough = (d->comp[0].depth < 8 && !bayer) || map.layout.name.starts_with("xyz");
    const int tolerance = rough ? 16 : 4;
    for (int i = 8 * RawFrame::kWidth; i < 9 * RawFrame::kWidth; ++i) {
      // Only the middle of each stripe is compared, where chroma subsampling does not matter.
      if (i % 16 < 6 || i % 16 > 9) continue;
      const Rgb seen{back.bytes[3 * i], back.bytes[3 * i + 1], back.bytes[3 * i + 2]};
      EXPECT_THAT(pixels[i], near(seen, tolerance)) << i % RawFrame::kWidth;
    }
    ++compared;
  }
  EXPECT_GT(compared, 170);
}

TEST_F(Drawing, PackedPixelsKeepTheirOrder) {
  const auto row = [&](const char* name, int width, uint32_t word) {
    return render(makePicture({.format = {width, 1}}, name, [=](int, int) { return word; }), {width, 1});
  };
  const Rgb black{0, 0, 0};
  const Rgb white{255, 255, 255};
  EXPECT_THAT(row("yuyv422", 2, 0x80EB8010), ElementsAre(black, white));
  EXPECT_THAT(row("grayf32le", 1, std::bit_cast<uint32_t>(0.2F)), ElementsAre(Rgb{51, 51, 51}));
  EXPECT_THAT(row("monob", 3, 0x40), ElementsAre(black, white, black));
  EXPECT_THAT(row("rgb4", 2, 0x83), ElementsAre(Rgb{255, 0, 0}, Rgb{0, 85, 255}));
  EXPECT_THAT(row("bgr4", 2, 0x83), ElementsAre(Rgb{0, 0, 255}, Rgb{255, 85, 0}));
}

TEST_F(Drawing, RangeMatrixPrimariesAndTransferAreHonoured) {
  const auto yuv = [](uint32_t y, uint32_t cb, uint32_t cr) { return cb | y << 8 | cr << 16; };
  const Rgb red{255, 0, 0};
  EXPECT_THAT(colourOf("yuv444p", {}, yuv(81, 90, 240)), near(red, 1));
  EXPECT_THAT(colourOf("yuv444p", {.matrix = 1}, yuv(63, 102, 240)), near(red, 1));
  EXPECT_THAT(colourOf("yuv444p", {.matrix = 9}, yuv(74, 97, 240)), near(red, 1));
  EXPECT_THAT(colourOf("yuv444p", {.matrix = 1, .range = ColourRange::kFull}, yuv(54, 99, 255)), near(red, 1));
  EXPECT_THAT(colourOf("yuv444p", {.matrix = 0, .range = ColourRange::kFull}, yuv(10, 20, 30)), near({30, 10, 20}, 0));
  EXPECT_THAT(colourOf("yuv444p", {.matrix = 0}, yuv(16, 16, 235)), near(red, 0));
  EXPECT_THAT(colourOf("yuvj444p", {}, yuv(16, 128, 128)), near({16, 16, 16}, 0));
  EXPECT_THAT(colourOf("gray", {.range = ColourRange::kLimited}, 235), near({255, 255, 255}, 0));
  // The red of sRGB, in Display P3 and in BT.2020.
  EXPECT_THAT(colourOf("bgr0", {.primaries = 12}, 234 << 16 | 51 << 8 | 35), near(red, 4));
  EXPECT_THAT(colourOf("bgr0", {.primaries = 9}, 208 << 16 | 74 << 8 | 34), near(red, 4));
  EXPECT_THAT(colourOf("gray", {.transfer = 8}, 55), near({128, 128, 128}, 1));
  // 26 cd/m² is the grey card, and 1000 a highlight.
  EXPECT_THAT(colourOf("gray", {.transfer = 16}, 97), near({100, 100, 100}, 2));
  EXPECT_THAT(colourOf("gray", {.transfer = 18}, 97), near({100, 100, 100}, 3));
  EXPECT_THAT(colourOf("gray", {.transfer = 16}, 192), near({253, 253, 253}, 1));
  EXPECT_THAT(colourOf("bgr0", {1, 13, 0, ColourRange::kLimited}, 0x010203), near({1, 2, 3}, 0));
}

TEST_F(Drawing, AlphaLiesOverAChequerboardButAFourthByteDoesNot) {
  const auto pattern = [](int x, int) { return x < 16 ? 0x00FF0000 : 0xFFFF0000; };
  const std::vector<Rgb> pixels = render(makePicture({.format = {17, 1}}, "bgra", pattern), {17, 1});
  EXPECT_THAT((std::array{pixels[7], pixels[8], pixels[16]}),
              ElementsAre(Rgb{204, 204, 204}, Rgb{153, 153, 153}, Rgb{255, 0, 0}));
  EXPECT_EQ(colourOf("bgr0", {}, 0x00FF0000), (Rgb{255, 0, 0}));
}

TEST_F(Drawing, EnlargedPixelsAreHardAndReducedStrokesAllShow) {
  const auto stroke = makePicture({.format = {12, 1}}, "gray", [](int x, int) { return x == 4 ? 240 : 0; });
  const std::vector<Rgb> large = render(stroke, {36, 3});
  for (size_t i = 0; i < large.size(); ++i) EXPECT_EQ(large[i][0], i % 36 / 3 == 4 ? 240 : 0) << i;
  for (const int width : {3, 5, 7, 11, 17}) {
    int brightness = 0;
    for (const Rgb& pixel : render(stroke, {width, 1})) brightness += pixel[0];
    EXPECT_NEAR(brightness, 20 * width, 2) << width;
  }
}

TEST_F(Drawing, OneChangedPixelStandsOutInAReducedPicture) {
  const auto before = makePicture({.format = {256, 256}}, "bgr0", [](int, int) { return 0x808080; });
  const auto after =
      makePicture({.format = {256, 256}}, "bgr0", [](int x, int y) { return 0x808080 + (x == 200 && y == 9); });
  render(before, {16, 16});
  render(after, {16, 16});
  EXPECT_EQ(painter.uploadedBytes(), size_t{64} * 64 * 4);
  const std::vector<Rgb> pixels = render({after, before, {16, 16}, {0, 0, 16, 16}});
  for (size_t i = 0; i < pixels.size(); ++i) EXPECT_EQ(pixels[i][0] > pixels[i][1] + 100, i == 12) << i;
}

TEST_F(Drawing, CanvasGivesBackEveryBitAndAlpha) {
  Canvas canvas(painter);
  for (const char* name : {"bgra", "rgb48le", "rgba64le"}) {
    const test::Clip clip = test::noiseClip({70, 65, layoutOfPixelFormat(name)}, 1, 3);
    canvas.draw(makePicture({clip.format}, clip.frames[0].view()), Canvas::Alpha::kKept);
    const Snapshot snapshot = canvas.read();
    ASSERT_EQ(snapshot.video.format, clip.format);
    EXPECT_TRUE(samePixels(clip.format, snapshot.picture.view(), clip.frames[0].view())) << name;
  }
}

class GpuDrawing : public testing::Test {
 protected:
  void SetUp() override { test::requireGpu(); }
};

TEST_F(GpuDrawing, EveryGpuCodecAndLayoutReachesTheTextureWithoutTheHost) {
  const DeviceRequest request{DeviceRequest::Kind::kCuda};
  const HeadlessContext context(request);
  ASSERT_EQ(deviceForTextures({}), 0);
  Painter painter;
  Canvas canvas(painter);
  for (const PixelLayout& layout : test::sampleLayouts()) {
    const test::Clip clip = test::randomClip({131, 70, layout}, 24, 2);
    for (const CodecEntry& codec : gpuCodecs()) {
      SCOPED_TRACE(layout.name + " " + std::string(codec.name));
      const test::FileBytes file = test::makeFile(clip.format, codec.id, test::encodeClip(clip, codec.id, 10));
      test::PlayerHarness onDevice(test::makeMemoryFile(file), 0, {request});
      test::PlayerHarness onHost(test::makeMemoryFile(file));
      for (const int64_t frame : {17, 3, 23, 22}) {
        std::vector<Snapshot> drawn;
        for (test::PlayerHarness* harness : {&onHost, &onDevice}) {
          harness->transport.seekTo(frame * 100 * kOneMillisecond);
          ASSERT_EQ(harness->settle(), frame);
          canvas.draw(harness->transport.picture(), Canvas::Alpha::kKept);
          drawn.push_back(canvas.read());
        }
        EXPECT_EQ(onDevice.transport.picture()->device, 0);
        EXPECT_EQ(painter.uploadedBytes(), 0U);
        EXPECT_TRUE(samePixels(drawn[0].video.format, drawn[0].picture.view(), drawn[1].picture.view())) << frame;
      }
    }
  }
}

}  // namespace
}  // namespace rdv::player
