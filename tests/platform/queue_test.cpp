#include "platform/threads/queue.h"

#include <gtest/gtest.h>

#include <future>
#include <numeric>

namespace rdv {
namespace {

using namespace std::chrono_literals;

TEST(Queue, KeepsTheOrderAcrossThreads) {
  Queue<int> queue(10, 3);
  auto producer = std::async(std::launch::async, [&] {
    for (int i = 0; i < 1000; ++i) {
      int item = i;
      queue.push(item, 4);
    }
    queue.close();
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

}  // namespace
}  // namespace rdv
