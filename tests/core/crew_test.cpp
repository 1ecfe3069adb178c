#include "core/crew.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <stdexcept>
#include <vector>

namespace rdv {
namespace {

// The parameter is the number of threads, which may well exceed the cores.
class CrewTest : public testing::TestWithParam<int> {
 protected:
  void withCrew(const std::function<void(Crew&)>& body) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, GetParam());
    tbb::task_arena(GetParam()).execute([&] {
      Crew crew;
      ASSERT_EQ(crew.size(), GetParam());
      body(crew);
    });
  }
};

INSTANTIATE_TEST_SUITE_P(Threads, CrewTest, testing::Values(1, 2, 7));

TEST_P(CrewTest, EachLoopCallsEachIndexOnce) {
  withCrew([](Crew& crew) {
    for (size_t round = 0; round < 3000; ++round) {
      std::vector<int> calls(round * 7 % 40);
      crew.forEach(calls.size(), [&](size_t i) { ++calls[i]; });
      ASSERT_THAT(calls, testing::Each(1)) << round;
    }
  });
}

TEST_P(CrewTest, ALoopThatThrowsLeavesItUsable) {
  withCrew([](Crew& crew) {
    const auto failing = [](size_t i) {
      if (i % 10 == 9) throw std::runtime_error("no");
    };
    EXPECT_THROW(crew.forEach(100, failing), std::runtime_error);
    std::atomic<size_t> sum = 0;
    crew.forEach(100, [&](size_t i) { sum += i; });
    EXPECT_EQ(sum, 4950U);
  });
}

TEST_P(CrewTest, ChoresPostOthersWhileLoopsRun) {
  withCrew([](Crew& crew) {
    std::atomic<int> done = 0;
    for (int i = 0; i < 200; ++i) {
      crew.post(i, [&] { crew.post(0, [&] { ++done; }); });
      crew.forEach(5, [&](size_t) { ++done; });
    }
    crew.helpUntil([&] { return done == 1200; });
    crew.dropChores();
    EXPECT_EQ(done, 1200);
  });
}

TEST_P(CrewTest, AChoresExceptionReachesTheLeader) {
  withCrew([](Crew& crew) {
    crew.post(0, [] { throw std::runtime_error("no"); });
    EXPECT_THROW(crew.helpUntil([] { return false; }), std::runtime_error);
  });
}

TEST(Crew, AloneItDoesChoresByRankAndDropsTheRest) {
  tbb::task_arena(1).execute([] {
    Crew crew;
    std::vector<int> order;
    for (const int rank : {3, 1, 4, 2}) crew.post(rank, [&order, rank] { order.push_back(rank); });
    crew.helpUntil([&] { return order.size() == 3; });
    crew.dropChores();
    crew.post(9, [&] { order.push_back(9); });
    crew.helpUntil([&] { return order.size() == 4; });
    EXPECT_THAT(order, testing::ElementsAre(1, 2, 3, 9));
  });
}

}  // namespace
}  // namespace rdv
