#include "player/play/spooled_source.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <random>

#include "recordings.h"

namespace rdv::test {
namespace {

TEST(SpooledSource, AReadThatThreadsShareEndsWhereTheFileDoes) {
  constexpr size_t kAsked = (size_t{4} << 20) + 3;
  constexpr int kThreads = 8;
  FileBytes bytes(kAsked + 1000);
  std::ranges::generate(bytes, std::mt19937(1));
  player::SpooledSource spool(descriptorOf(bytes));
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, kThreads);
  for (const size_t left : {bytes.size(), kAsked, kAsked - 1, kAsked / 2, kAsked / 3, size_t{1}, size_t{0}}) {
    FileBytes read(kAsked);
    const size_t offset = bytes.size() - left;
    read.resize(tbb::task_arena(kThreads).execute([&] { return spool.read(offset, read); }));
    EXPECT_TRUE(std::ranges::equal(read, std::span(bytes).subspan(offset, std::min(left, kAsked)))) << left;
  }
}

}  // namespace
}  // namespace rdv::test
