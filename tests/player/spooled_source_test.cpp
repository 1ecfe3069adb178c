#include "player/play/spooled_source.h"

#include <algorithm>
#include <random>

#include "platform/threads/worker_pool.h"
#include "recordings.h"

namespace rdv::test {
namespace {

TEST(SpooledSource, AParallelReadEndsWhereTheFileDoes) {
  constexpr size_t kAsked = (size_t{4} << 20) + 3;
  constexpr int kThreads = 8;
  FileBytes bytes(kAsked + 1000);
  std::ranges::generate(bytes, std::mt19937(1));
  player::SpooledSource spool(makeMemoryFile(bytes));
  const PoolScope pool(kThreads);
  for (const size_t left : {bytes.size(), kAsked, kAsked - 1, kAsked / 2, kAsked / 3, size_t{1}, size_t{0}}) {
    FileBytes read(kAsked);
    const size_t offset = bytes.size() - left;
    read.resize(spool.read(offset, read));
    EXPECT_TRUE(std::ranges::equal(read, std::span(bytes).subspan(offset, std::min(left, kAsked)))) << left;
  }
}

}  // namespace
}  // namespace rdv::test
