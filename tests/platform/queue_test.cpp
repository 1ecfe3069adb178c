#include "platform/threads/queue.h"

#include <gtest/gtest.h>

#include <future>
#include <numeric>

#include "pipeline/device_choice.h"

namespace rdv {
namespace {

using namespace std::chrono_literals;

TEST(Queue, KeepsTheOrderAcrossThreads) {
  Queue<int> queue(10, 3);
  auto producer = std::async(std::launch::async, [&] {
    const QueueCloser closer(queue);
    for (int i = 0; i < 1000; ++i) {
      int item = i;
      queue.push(item, 4);
    }
  });
  std::vector<int> got;
  for (int item = 0; queue.pop(item);) got.push_back(item);
  std::vector<int> want(1000);
  std::iota(want.begin(), want.end(), 0);
  EXPECT_EQ(got, want);
}

TEST(Queue, TakesOneOversizedItemAndThenWaitsUntilClosed) {
  Queue<int> queue(10, 8);
  int item = 1;
  ASSERT_TRUE(queue.push(item, 1000));
  auto second = std::async(std::launch::async, [&] { return queue.push(item, 1); });
  EXPECT_EQ(second.wait_for(50ms), std::future_status::timeout);
  queue.close();
  EXPECT_FALSE(second.get());
  EXPECT_TRUE(queue.pop(item));
  EXPECT_EQ(item, 1);
  EXPECT_FALSE(queue.pop(item));
}

TEST(Queue, TellsATimeoutFromTheEnd) {
  Queue<int> queue(1, 1);
  int item = 0;
  EXPECT_EQ(queue.popUntil(item, {}), Queue<int>::Popped::kTimeout);
  queue.close();
  EXPECT_EQ(queue.popUntil(item, {}), Queue<int>::Popped::kEnd);
}

TEST(DeviceChoice, OnlyLongJobsOfKnownLengthGoToTheGpu) {
  constexpr double kFrame = 1920 * 1080;
  for (const Direction direction : {Direction::kEncode, Direction::kDecode}) {
    EXPECT_FALSE(gpuFinishesFirst({direction, Delivery::kHost, std::nullopt, 1}));
    EXPECT_FALSE(gpuFinishesFirst({direction, Delivery::kHost, 10 * kFrame, 1}));
  }
  EXPECT_TRUE(gpuFinishesFirst({Direction::kDecode, Delivery::kNowhere, 1e6 * kFrame, 1}));
}

}  // namespace
}  // namespace rdv
