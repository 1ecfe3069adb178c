// Tests that whatever the writer accepts is read back unchanged, what framing costs, and what the writer refuses.

#include <gtest/gtest.h>

#include <limits>
#include <random>

#include "container/format/description.h"
#include "container/writer.h"
#include "recording.h"
#include "tests/support/layouts.h"
#include "tests/support/memory_sink.h"

namespace rdv::test {
namespace {

using enum FrameKind;

void expectRoundTrip(const Recording& recording) {
  const Reading reading = readFile(recording.write());
  ASSERT_FALSE(reading.error) << reading.error->what();
  EXPECT_TRUE(reading.recording.metadata == recording.metadata);
  EXPECT_TRUE(reading.recording.items == recording.items);
}

// Returns a frame's time at 30 frames a second, rounded to milliseconds as in Matroska.
FrameTime steady(int64_t frame) { return {(frame * 100 + 1) / 3, 33}; }

std::vector<std::optional<int64_t>> wallClocks(const File& file) {
  MemorySource source(file);
  Reader reader(source);
  std::vector<std::optional<int64_t>> clocks;
  while (const auto record = reader.next()) {
    if (const auto* frame = std::get_if<StoredFrame>(&*record)) clocks.push_back(frame->wallClock);
  }
  return clocks;
}

TEST(Container, KeepsEveryField) { expectRoundTrip(richRecording()); }

TEST(Container, KeepsEveryLayout) {
  Recording recording;
  for (const PixelLayout& layout : sampleLayouts()) recording.add(kKey, {}).video.format = {kMaxSide, 1, layout};
  expectRoundTrip(recording);
}

TEST(Container, KeepsAnyTimes) {
  using Limits = std::numeric_limits<int64_t>;
  const std::vector<int64_t> values{0, 0, 1, -1, 33, -1000, Limits::min(), Limits::max()};
  std::mt19937 random(1);
  const auto pick = [&] { return values[random() % values.size()]; };
  Recording recording{.metadata = {.wallClock = Limits::max()}};
  for (int i = 0; i < 2000; ++i) recording.add(i % 97 == 0 ? kKey : random() % 2 ? kDelta : kRepeat, {pick(), pick()});
  // Random 64-bit times make the longest possible list of times.
  std::mt19937_64 wide(1);
  for (int i = 0; i < 5000; ++i) recording.add(kRepeat, {static_cast<int64_t>(wide()), static_cast<int64_t>(wide())});
  expectRoundTrip(recording);
}

TEST(Container, KeepsEmptyPacketsAndTheLargest) {
  Recording recording;
  recording.add(kKey, steady(0), 0);
  recording.add(kDelta, steady(1), maxPacketBytes(smallVideo().format.bytes()));
  recording.add(kDelta, steady(2), 0);
  expectRoundTrip(recording);
}

// The writer hashes a body in two parts, and sends large data past its buffer. The reader does neither.
TEST(Container, KeepsPacketsOfAnySize) {
  constexpr size_t kBuffered = size_t{256} << 10;
  Recording recording;
  int64_t frame = 0;
  for (size_t bytes = 0; bytes < 1100; ++bytes) recording.add(bytes % 9 == 0 ? kKey : kDelta, steady(frame++), bytes);
  for (const size_t bytes : {kBuffered - 1, kBuffered, size_t{1}, 3 * kBuffered + 1}) {
    for (const FrameKind kind : {kKey, kRepeat, kDelta}) recording.add(kind, steady(frame++), bytes);
  }
  expectRoundTrip(recording);
}

TEST(Container, PutsEarlyPacketsAfterTheFirstFrame) {
  Recording recording = richRecording();
  std::swap(recording.items[0], recording.items[1]);
  EXPECT_EQ(recording.write(), richRecording().write());
}

TEST(Container, SpendsNineteenBytesOnAChangedFrameAndTheRepeatsBeforeIt) {
  Recording recording;
  recording.add(kKey, steady(0));
  for (int i = 1; i <= 300; ++i) recording.add(i % 5 == 0 ? kDelta : kRepeat, steady(i), 300);
  const std::vector<File> chunks = split(recording.write());
  ASSERT_EQ(chunks.size(), 4 + 60 + 1);  // signature, head, sync and key; the deltas; closing
  for (size_t i = 5; i < 64; ++i) EXPECT_EQ(chunks[i].size(), 300 + 19);
}

TEST(Container, StoresAnIdleQuarterHourInAFewBytes) {
  Recording recording;
  recording.add(kKey, steady(0));
  const size_t alone = recording.write().size();
  for (int i = 1; i < 27000; ++i) recording.add(kRepeat, steady(i));
  EXPECT_LT(recording.write().size() - alone, 100);
  expectRoundTrip(recording);
}

TEST(Container, GivesEachFrameItsWallClockTime) {
  const auto clocks = wallClocks(richRecording().write());
  ASSERT_EQ(clocks.size(), 18);
  for (int i = 0; i < 18; ++i) EXPECT_EQ(clocks[i], 1'700'000'000'000'000 + int64_t{100'000} * i);
}

TEST(Container, JoinsPartsByChangingOnlyTheirSyncChunks) {
  MemorySink sink;
  Writer writer(sink, {.tracks = {{.timeBase = {1, 8000}}}});
  writer.describe(CodecId::kRle, smallVideo());
  for (const int64_t start : {0, 5000}) {
    writer.startPart(start == 0 ? std::nullopt : std::optional<int64_t>(77));
    writer.writeFrame({kKey, 1}, {start, 40});
    writer.writeTrackPacket({.pts = 8 * start + 3});
    writer.writeFrame({kDelta, 2}, {start + 45, 40});
  }
  writer.finish();
  EXPECT_EQ(writer.bytes(), sink.bytes().size());
  EXPECT_EQ(writer.frames(), 4);
  const std::vector<File> chunks = split(sink.bytes());
  for (int i = 3; i < 6; ++i) EXPECT_EQ(chunks[i], chunks[i + 4]);
  EXPECT_EQ(wallClocks(sink.bytes()), (std::vector<std::optional<int64_t>>{{}, {}, 77, 45077}));
  EXPECT_EQ(std::get<TrackPacket>(readFile(sink.bytes()).recording.items[4]).pts, 40003);
}

TEST(Container, MarksEachNewDescription) {
  const File file = richRecording().write();
  MemorySource source(file);
  Reader reader(source);
  std::vector<int64_t> marked;
  while (const auto record = reader.next()) {
    const auto* frame = std::get_if<StoredFrame>(&*record);
    if (frame != nullptr && frame->newDescription) marked.push_back(frame->number);
  }
  EXPECT_EQ(marked, (std::vector<int64_t>{0, 12}));
}

TEST(Writer, RefusesWhatCouldNotBeReadBackAndStaysUsable) {
  MemorySink sink;
  Writer writer(sink, {});
  const auto refuses = [](const std::function<void()>& call) { return errorKindThrownBy(call) == ErrorKind::kFailed; };
  const auto refusesVideo = [&](void (*spoil)(VideoDescription&)) {
    VideoDescription video = smallVideo();
    spoil(video);
    return refuses([&] { writer.describe(CodecId::kRle, video); });
  };
  EXPECT_TRUE(refuses([&] { writer.writeFrame({kKey}, {}); }));
  EXPECT_TRUE(refusesVideo([](VideoDescription& video) { video.timeBase = {0, 1}; }));
  EXPECT_TRUE(refusesVideo([](VideoDescription& video) { video.format.width = kMaxSide + 1; }));
  writer.describe(CodecId::kRle, smallVideo());
  EXPECT_TRUE(refuses([&] { writer.finish(); }));
  EXPECT_TRUE(refuses([&] { writer.writeFrame({kDelta}, {}); }));
  writer.writeFrame({kKey, 5}, {});
  EXPECT_TRUE(refuses([&] { writer.writeFrame({kRepeat, 6}, {}); }));
  EXPECT_TRUE(refuses([&] { writer.writeTrackPacket({}); }));
  const File huge(maxPacketBytes(smallVideo().format.bytes()) + 1);
  EXPECT_TRUE(refuses([&] { writer.writeFrame({kDelta, 6, huge}, {}); }));
  const FrameExtras tooLongList{.sideData = std::make_shared<SideData>(container::kMaxListItems + 1)};
  EXPECT_TRUE(refuses([&] { writer.writeFrame({kDelta, 6}, {}, tooLongList); }));
  writer.describe(CodecId::kScreen, smallVideo());
  EXPECT_TRUE(refuses([&] { writer.writeFrame({kRepeat, 5}, {}); }));
  writer.finish();
  EXPECT_TRUE(refuses([&] { writer.writeFrame({kKey}, {}); }));

  const Reading reading = readFile(sink.bytes());
  EXPECT_FALSE(reading.error);
  EXPECT_EQ(reading.recording.items.size(), 1);
}

}  // namespace
}  // namespace rdv::test
