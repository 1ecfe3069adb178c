#include "pipeline/device_chooser.h"

#include <gtest/gtest.h>

#include "core/runtime/parallel.h"
#include "tests/support/layouts.h"
#include "tests/support/screens.h"

// Tests the estimate by which a job chooses between the CPU and the GPU.
namespace rdv {
namespace {

constexpr double kFrame = 1920 * 1080;

TEST(DeviceChooser, OnlyLongJobsOfKnownLengthGoToTheGpu) {
  for (const Direction direction : {Direction::kEncode, Direction::kDecode}) {
    EXPECT_FALSE(gpuFinishesFirst({direction, Delivery::kNowhere, std::nullopt, 1}));
    EXPECT_FALSE(gpuFinishesFirst({direction, Delivery::kNowhere, Content{10 * kFrame}, 1}));
    EXPECT_TRUE(gpuFinishesFirst({direction, Delivery::kNowhere, Content{1e6 * kFrame}, 1}));
    EXPECT_FALSE(gpuFinishesFirst({direction, Delivery::kNowhere, Content{1e6 * kFrame}, 128}));
  }
}

TEST(DeviceChooser, LargePacketsAndManyJobsFavourTheGpu) {
  Workload work{Direction::kDecode, Delivery::kNowhere, Content{200 * kFrame}, 2};
  EXPECT_FALSE(gpuFinishesFirst(work));
  work.jobs = 100;
  EXPECT_TRUE(gpuFinishesFirst(work));
  work = {Direction::kDecode, Delivery::kNowhere, Content{200 * kFrame, 100e6}, 2};
  EXPECT_TRUE(gpuFinishesFirst(work));
}

TEST(DeviceChooser, ASampleTellsFilmFromAStillPhotoAndFromScrollingText) {
  const PictureFormat format{640, 360, test::layoutNamed("bgr0")};
  const auto bytesPerPixel = [&](const test::Clip& clip, size_t later) {
    const Content content = Content::ofSample(10, format, clip.frames.front().view(), clip.frames[later].view());
    return content.screenBytes / (10 * format.width * format.height);
  };
  const test::Clip film = test::filmClip(format, 3, 1);
  EXPECT_GT(bytesPerPixel(film, 2), 0.15);
  EXPECT_EQ(bytesPerPixel(film, 0), 0);
  EXPECT_LT(bytesPerPixel(test::makeClip(format, {test::Action::kScrollDown, test::Action::kScrollDown}, 1), 2), 0.05);
}

TEST(DeviceChooser, AFilesContentLeavesOutItsRepeatsAndTheFramesThatAreNotSelected) {
  FileSummary file;
  file.bytes = 8000;
  file.index.frames = 100;
  file.index.repeats = 75;
  FormatSpan& span = file.index.spans.emplace_back(FormatSpan{.frames = 100});
  span.video.format.width = 20;
  span.video.format.height = 10;
  const Content half = Content::ofFile(50, file).value_or(Content());
  EXPECT_DOUBLE_EQ(half.pixels, 2500);
  EXPECT_DOUBLE_EQ(half.screenBytes, 4000);
  file.index.trackPackets = {5};
  EXPECT_DOUBLE_EQ(Content::ofFile(50, file).value_or(half).screenBytes, 0);
}

TEST(DeviceChooser, AutoNeverTriesAGpuForArchive) {
  const PictureFormat format{64, 48, test::layoutNamed("bgr0")};
  const OnGpuFallback tried = [](const std::string& cause) { ADD_FAILURE() << cause; };
  const Content endless{1e15 * kFrame};
  ASSERT_TRUE(gpuFinishesFirst({Direction::kEncode, Delivery::kHost, endless, threadCount()}));
  ASSERT_TRUE(gpuFinishesFirst({Direction::kDecode, Delivery::kNowhere, endless, threadCount()}));
  DeviceChooser chooser({.onGpuFallback = tried}, endless);
  EXPECT_NE(chooser.decoders()(CodecId::kArchive, {format, Delivery::kNowhere}), nullptr);
  EXPECT_NE(chooser.encoders()(CodecId::kArchive, {format}), nullptr);
  EXPECT_EQ(chooser.device(), std::nullopt);
}

TEST(DeviceChooser, AFilesArchivePartsAreNoReasonToDecodeTheRestOnAGpu) {
  FileSummary file;
  file.index.frames = 1'000'000;
  for (const int64_t frames : {10, 999'990}) {
    FormatSpan& span = file.index.spans.emplace_back(FormatSpan{.frames = frames});
    span.video.format.width = 1920;
    span.video.format.height = 1080;
  }
  const auto takesGpu = [&](Direction direction) {
    return gpuFinishesFirst({direction, Delivery::kNowhere, Content::ofFile(1e6, file), 1});
  };
  EXPECT_TRUE(takesGpu(Direction::kDecode));
  file.index.spans.back().codec = CodecId::kArchive;
  EXPECT_FALSE(takesGpu(Direction::kDecode));
  EXPECT_TRUE(takesGpu(Direction::kEncode));
}

}  // namespace
}  // namespace rdv
