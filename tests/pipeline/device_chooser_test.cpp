#include "pipeline/device_chooser.h"

#include <gtest/gtest.h>

// Tests the estimate by which a job chooses between the CPU and the GPU.
namespace rdv {
namespace {

TEST(DeviceChooser, OnlyLongJobsOfKnownLengthGoToTheGpu) {
  constexpr double kFrame = 1920 * 1080;
  for (const Direction direction : {Direction::kEncode, Direction::kDecode}) {
    EXPECT_FALSE(gpuFinishesFirst({direction, Delivery::kHost, std::nullopt, 1}));
    EXPECT_FALSE(gpuFinishesFirst({direction, Delivery::kHost, 10 * kFrame, 1}));
  }
  EXPECT_TRUE(gpuFinishesFirst({Direction::kDecode, Delivery::kNowhere, 1e6 * kFrame, 1}));
}

}  // namespace
}  // namespace rdv
