// Tests how the machine's memory is found, and how threads share a budget of it.

#include <gtest/gtest.h>
#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <latch>
#include <thread>
#include <vector>

#include "core/error.h"
#include "platform/machine_memory.h"
#include "platform/threads/memory_budget.h"

namespace rdv {
namespace {

namespace fs = std::filesystem;

class MachineMemory : public testing::Test {
 protected:
  ~MachineMemory() override { fs::remove_all(root); }

  void write(const fs::path& path, const char* text) const {
    fs::create_directories((root / path).parent_path());
    std::ofstream(root / path) << text;
  }

 public:
  fs::path root = fs::path(testing::TempDir()) / ("rdv-memory-" + std::to_string(getpid()));
};

TEST_F(MachineMemory, WhatIsAvailableStaysWithinTheLimit) {
  write("proc/meminfo", "MemTotal: 900 kB\nMemAvailable: 5 kB\n");
  EXPECT_EQ(availableMemoryBytes(root), 5120);
  write("proc/self/cgroup", "0::/\n");
  write("sys/fs/cgroup/memory.max", "2000\n");
  EXPECT_EQ(availableMemoryBytes(root), 2000);
}

TEST_F(MachineMemory, IsTheLowestLimitOfTheControlGroups) {
  const uint64_t physical = machineMemoryBytes(root);
  EXPECT_GT(physical, uint64_t{100} << 20);
  write("proc/self/cgroup", "4:cpu,cpuacct:/other\n3:memory:/job\n0::/outer/inner\n");
  write("sys/fs/cgroup/outer/inner/memory.max", "max\n");
  EXPECT_EQ(machineMemoryBytes(root), physical);
  write("sys/fs/cgroup/outer/memory.max", "3000\n");
  EXPECT_EQ(machineMemoryBytes(root), 3000);
  write("sys/fs/cgroup/memory.max", "2000\n");
  EXPECT_EQ(machineMemoryBytes(root), 2000);
  write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "1000\n");
  EXPECT_EQ(machineMemoryBytes(root), 1000);
}

TEST(MemoryBudget, WorkThatFitsRunsAtOnce) {
  MemoryBudget budget(10);
  std::latch bothRun(2);
  std::atomic<int> finished = 0;
  const auto work = [&] {
    bothRun.arrive_and_wait();
    ++finished;
  };
  std::jthread other([&] { budget.run(6, work); });
  budget.run(4, work);
  other.join();
  EXPECT_EQ(finished, 2);
}

TEST(MemoryBudget, WorkThatDoesNotFitWaitsAndTooLargeWorkRunsAlone) {
  MemoryBudget budget(10);
  EXPECT_THROW(budget.run(10, [] { throw Error(ErrorKind::kFailed, "this frees its bytes too"); }), Error);
  std::atomic<uint64_t> held = 0;
  std::vector<std::jthread> threads;
  for (const uint64_t bytes : {4, 4, 4, 25, 7, 3}) {
    threads.emplace_back([&, bytes] {
      budget.run(bytes, [&] {
        EXPECT_LE(held += bytes, std::max<uint64_t>(bytes, 10));
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        held -= bytes;
      });
    });
  }
}

}  // namespace
}  // namespace rdv
