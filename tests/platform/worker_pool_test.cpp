#include "platform/threads/worker_pool.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pthread.h>

#include <atomic>
#include <latch>
#include <stdexcept>
#include <string_view>
#include <thread>
#include <vector>

#include "core/runtime/parallel.h"
#include "tests/support/fork.h"

namespace rdv::test {
namespace {

// The parameter is the number of threads, which may well exceed the cores.
class TaskGroups : public testing::TestWithParam<int> {
 protected:
  PoolScope pool_{GetParam()};
  std::unique_ptr<TaskGroup> group_ = makeTaskGroup();
};

INSTANTIATE_TEST_SUITE_P(Threads, TaskGroups, testing::Values(1, 2, 7));

// This returns only if that many threads are inside the loop at the same time.
void meetOnAllThreads(TaskGroup& group) {
  std::latch meeting(static_cast<ptrdiff_t>(group.threads()));
  group.forEach(group.threads(), [&](size_t /*index*/) { meeting.arrive_and_wait(); });
}

bool loopsAndTasksWork(TaskGroup& group) {
  std::atomic<size_t> sum = 0;
  group.post(0, [&] { sum += 50; });
  group.forEach(100, [&](size_t index) { sum += index; });
  group.runUntil([&] { return sum == 5000; });
  group.cancel();
  return sum == 5000;
}

TEST_P(TaskGroups, EachLoopCallsEachIndexOnce) {
  ASSERT_EQ(group_->threads(), GetParam());
  for (size_t round = 0; round < 3000; ++round) {
    std::vector<int> calls(round * 7 % 40);
    group_->forEach(calls.size(), [&](size_t i) { ++calls[i]; });
    ASSERT_THAT(calls, testing::Each(1)) << round;
  }
}

TEST_P(TaskGroups, AllThreadsComeWhetherTheyWereSpinningOrAsleep) {
  for (int round = 0; round < 100; ++round) {
    meetOnAllThreads(*makeTaskGroup());
    std::this_thread::sleep_for(std::chrono::microseconds(round * 10));
  }
  EXPECT_TRUE(loopsAndTasksWork(*group_));
}

TEST_P(TaskGroups, ALoopThatThrowsLeavesTheGroupUsable) {
  const auto failing = [](size_t i) {
    if (i % 10 == 9) throw std::runtime_error("no");
  };
  EXPECT_THROW(group_->forEach(100, failing), std::runtime_error);
  EXPECT_TRUE(loopsAndTasksWork(*group_));
}

TEST_P(TaskGroups, TasksPostOthersWhileLoopsRun) {
  std::atomic<int> done = 0;
  for (int i = 0; i < 200; ++i) {
    group_->post(i, [&] { group_->post(0, [&] { ++done; }); });
    group_->forEach(5, [&](size_t /*index*/) { ++done; });
  }
  group_->runUntil([&] { return done == 1200; });
  group_->cancel();
  EXPECT_EQ(done, 1200);
}

TEST_P(TaskGroups, ATasksExceptionReachesTheOwner) {
  group_->post(0, [] { throw std::runtime_error("no"); });
  EXPECT_THROW(group_->runUntil([] { return false; }), std::runtime_error);
}

TEST_P(TaskGroups, LoopsNestAndSeveralThreadsShareThePool) {
  std::atomic<int> calls = 0;
  const auto run = [&, runtime = currentRuntime()] {
    const RuntimeScope scope(runtime);
    for (int round = 0; round < 200; ++round) {
      parallelFor(5, [&](size_t /*outer*/) { parallelFor(3, [&](size_t /*inner*/) { calls += threadCount(); }); });
    }
  };
  {
    const std::jthread other(run);
    run();
  }
  EXPECT_EQ(calls, 2 * 200 * 15 * GetParam());
}

TEST(SerialScheduler, RunsTasksInTheirOrderAndCancelsTheRest) {
  const std::unique_ptr<TaskGroup> group = serialScheduler().makeGroup();
  std::vector<int> ran;
  for (const int order : {3, 1, 4, 2}) group->post(order, [&ran, order] { ran.push_back(order); });
  group->runUntil([&] { return ran.size() == 3; });
  group->cancel();
  group->post(9, [&] { ran.push_back(9); });
  group->runUntil([&] { return ran.size() == 4; });
  EXPECT_THAT(ran, testing::ElementsAre(1, 2, 3, 9));
}

TEST(ForkedPool, OldAndNewGroupsGetWorkersInTheChild) {
#ifdef RDV_SANITIZED
  if (std::string_view(RDV_SANITIZED) == "thread") GTEST_SKIP() << "ThreadSanitizer forbids new threads after fork()";
#endif
  auto pool = std::make_unique<WorkerPool>(4);
  std::unique_ptr<TaskGroup> group = pool->makeGroup();
  for (int round = 0; round < 20; ++round) {
    meetOnAllThreads(*group);  // The workers are still spinning at the fork.
    const auto inChild = [&] {
      meetOnAllThreads(*group);
      meetOnAllThreads(*pool->makeGroup());
      const bool works = loopsAndTasksWork(*group);
      group.reset();
      pool.reset();
      return works;
    };
    ASSERT_EQ(statusOfChild(inChild), 0);
  }
}

TEST(ForkedPool, CanBeDestroyedUnusedInTheChild) {
  auto pool = std::make_unique<WorkerPool>(4);
  std::unique_ptr<TaskGroup> group = pool->makeGroup();
  meetOnAllThreads(*group);
  const auto inChild = [&] {
    group.reset();
    pool.reset();
    return true;
  };
  EXPECT_EQ(statusOfChild(inChild), 0);
}

TEST(ForkedPool, WorksOnWhenNoThreadCanStart) {
  const auto inChild = [] {
    // A thread's stack then does not fit into the address space that is left.
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, size_t{1} << 47);
    pthread_setattr_default_np(&attributes);
    WorkerPool pool(4);
    const std::unique_ptr<TaskGroup> group = pool.makeGroup();
    std::atomic<bool> helped = false;
    group->forEach(50, [&, owner = std::this_thread::get_id()](size_t /*index*/) {
      if (std::this_thread::get_id() != owner) helped = true;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    });
    return !helped && loopsAndTasksWork(*group);
  };
  EXPECT_EQ(statusOfChild(inChild), 0);
}

}  // namespace
}  // namespace rdv::test
