#include <gmock/gmock.h>

#include "platform/threads/worker_pool.h"
#include "recording.h"

namespace rdv::test {
namespace {

TEST(StreamEncoder, CallsAndThreadsDoNotChangeTheFile) {
  const SampleRecording recording;
  WorkerPool pool(5);
  for (const CodecEntry& codec : codecs()) {
    const File file = recording.encode(codec.id, 1000, Runtime());
    EXPECT_EQ(recording.encode(codec.id, 1, Runtime()), file) << codec.name;
    EXPECT_EQ(recording.encode(codec.id, 7, pool.runtime()), file) << codec.name;
  }
}

TEST(StreamEncoder, ANewFormatStartsWithAKeyFrame) {
  const File file = SampleRecording().encode(CodecId::kScreen);
  MemorySource source(file);
  std::vector<int64_t> keys;
  Demuxer demuxer(source, Tolerance::kStrict);
  for (const KeyPoint& key : demuxer.summary().index.keys) keys.push_back(key.frame);
  EXPECT_THAT(keys, testing::ElementsAre(0, 10, 20, 25, 30));
}

class CountingScheduler final : public Scheduler {
 public:
  [[nodiscard]] size_t threads() const override { return 1; }
  std::unique_ptr<TaskGroup> makeGroup() override {
    ++groups;
    return serialScheduler().makeGroup();
  }

  int groups = 0;
};

size_t allocatedBytes = 0;

Block allocateAndCount(size_t bytes) {
  allocatedBytes += bytes;
  return allocateFromHeap(bytes);
}

TEST(Runtime, TheCallersThreadsAndMemoryAreUsedAndNoOthers) {
  const SampleRecording recording;
  for (const CodecEntry& codec : codecs()) {
    CountingScheduler ambient;
    const RuntimeScope scope({&ambient, [](size_t /*bytes*/) -> Block { throw std::bad_alloc(); }});
    CountingScheduler given;
    const Runtime runtime{&given, allocateAndCount};

    allocatedBytes = 0;
    const File file = recording.encode(codec.id, 1000, runtime);
    EXPECT_GT(std::exchange(given.groups, 0), 0) << codec.name;
    EXPECT_GE(std::exchange(allocatedBytes, 0), 150 * 90 * 4) << codec.name;

    Collector collector(recording);
    StreamDecoder(Tolerance::kStrict, {.runtime = runtime}).push(file, collector);
    EXPECT_EQ(std::ssize(collector.numbers), SampleRecording::kFrames);
    EXPECT_GT(given.groups, 0) << codec.name;
    EXPECT_GE(allocatedBytes, 150 * 90 * 4) << codec.name;
    EXPECT_EQ(ambient.groups, 0) << codec.name;
  }
}

}  // namespace
}  // namespace rdv::test
