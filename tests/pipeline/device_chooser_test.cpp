#include "pipeline/device_chooser.h"

#include <gtest/gtest.h>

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

}  // namespace
}  // namespace rdv
