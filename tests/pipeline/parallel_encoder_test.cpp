// Compares ParallelEncoder with a StreamEncoder on the same items.

#include "pipeline/parallel/parallel_encoder.h"

#include <gmock/gmock.h>

#include "stream/stream_writer.h"
#include "tests/support/layouts.h"
#include "tests/support/memory_sink.h"
#include "tests/support/screens.h"

namespace rdv::test {
namespace {

constexpr Rational kMinute{60, 1};
constexpr Nanoseconds kMinuteLength = Nanoseconds{60} * 1'000'000'000;

// Holds a recording with one frame a minute, so that few frames make many runs.
class EncodingRuns : public testing::Test {
 protected:
  void addClip(Clip clip) {
    const Clip& kept = clips_.emplace_back(std::move(clip));
    const auto video = std::make_shared<VideoDescription>(screenVideo(kept.format, kMinute));
    for (const Picture& picture : kept.frames) {
      const int64_t number = frames_++;
      if (number % 4 == 0) items_.push_back({.track = TrackPacket{.pts = number, .data = {1, 2, 3}}});
      items_.push_back({.frame = {.video = video,
                                  .time = {number, 1},
                                  .start = number * kMinuteLength,
                                  .wallClock = (number + (number >= clockJumpsAt_ ? 100 : 0)) * 60'000'000,
                                  .picture = picture.view()}});
    }
  }
  void addTyping(size_t frames) {
    addClip(makeClip({150, 90, layoutNamed("bgr0")}, std::vector(frames - 1, Action::kType), 1));
  }

  // Returns the file. One worker stands for a StreamEncoder.
  std::vector<uint8_t> encode(size_t workers, size_t itemsPerCall, uint64_t maxMemory = kDefaultMaxMemory) {
    MemorySink sink;
    StreamWriter writer(sink, {.tracks = {{.kind = TrackKind::kSubtitle, .codec = "text", .timeBase = kMinute}}});
    keys_.clear();
    passedFrames_.clear();
    size_t written = 0;
    const auto write = [&](PacketBatch& batch) {
      for (const PacketBatch::Entry& entry : batch.entries) {
        if (!entry.track && entry.frame.kind == FrameKind::kKey) keys_.push_back(entry.frame.time.pts);
      }
      written += batch.entries.size();
      writer.write(batch);
    };
    StreamEncoder serial(options_, clips_.front().format);
    ParallelEncoder parallel(options_, clips_.front().format, workers, {.maxMemory = maxMemory}, write);
    std::vector<StreamItem> items = items_;
    for (size_t first = 0; first < items.size(); first += itemsPerCall) {
      const auto some = std::span(items).subspan(first, std::min(itemsPerCall, items.size() - first));
      workers > 1 ? parallel.encode(some) : serial.encode(some, write);
      if (written == first + some.size() && !some.back().track) passedFrames_.push_back(some.back().frame.time.pts);
    }
    parallel.finish();
    writer.finish();
    return sink.bytes();
  }

  void expectFileOfOneEncoder(uint64_t maxMemory = kDefaultMaxMemory) {
    const std::vector<uint8_t> expected = encode(1, 1000);
    for (const size_t itemsPerCall : {1000, 7, 1})
      EXPECT_TRUE(encode(3, itemsPerCall, maxMemory) == expected)
          << itemsPerCall << " items, " << maxMemory << " bytes";
  }

  EncoderOptions options_{&findCodec("archive")};
  int64_t clockJumpsAt_ = INT64_MAX;
  std::vector<int64_t> keys_;          // the key frames of the last file
  std::vector<int64_t> passedFrames_;  // those of its frames that were written in the call that they ended
  std::vector<StreamItem> items_;

 private:
  PoolScope threads_{4};
  std::deque<Clip> clips_;
  int64_t frames_ = 0;
};

TEST_F(EncodingRuns, TracksFormatsAndClockJumpsGiveTheSameFile) {
  clockJumpsAt_ = 14;
  addTyping(28);
  addClip(randomClip({70, 130, layoutNamed("yuv420p10le")}, 25, 2));
  addClip(randomClip({80, 70, layoutNamed("pal8")}, 12, 3));
  expectFileOfOneEncoder();
  EXPECT_THAT(keys_, testing::IsSupersetOf({0, 10, 20, 28, 53}));
  EXPECT_THAT(passedFrames_, testing::IsEmpty());

  options_.keyInterval = 3 * kMinuteLength;
  options_.effort = Effort::kFast;
  expectFileOfOneEncoder();
}

TEST_F(EncodingRuns, AStillScreenGetsNoKeyFrame) {
  std::vector<Action> actions(30, Action::kType);
  std::fill_n(actions.begin() + 7, 6, Action::kNothing);
  addClip(makeClip({150, 90, layoutNamed("bgr0")}, actions, 1));
  expectFileOfOneEncoder();
  EXPECT_THAT(keys_, testing::ElementsAre(0, 14, 24));
}

TEST_F(EncodingRuns, TheCodecsOwnKeyFramesDoNotMoveTheForcedOnes) {
  addClip(filmClip({96, 64, layoutNamed("bgr0")}, 32, 1));
  size_t ownKeys = 0;
  for (const Nanoseconds seekTime : {1, 1'000'000, 3'000'000}) {
    options_.seekTime = seekTime;
    expectFileOfOneEncoder();
    EXPECT_THAT(keys_, testing::IsSupersetOf({0, 10, 20, 30}));
    ownKeys += keys_.size() - 4;
  }
  EXPECT_GT(ownKeys, 0);
}

TEST_F(EncodingRuns, ARunBeyondTheCapIsNotHeld) {
  constexpr uint64_t kLimit = 512 << 20;
  options_.keyInterval = 10 * kMinuteLength;
  options_.effort = Effort::kFast;
  addTyping(45);
  const auto afterFrame13 = std::ranges::find(items_, 14, [](const StreamItem& item) { return item.frame.time.pts; });
  const TrackPacket large{.pts = 13, .data = std::vector<uint8_t>(GroupPool::maxHeldBytes(kLimit) / 8)};
  items_.insert(afterFrame13, 8, {.track = large});
  expectFileOfOneEncoder(kLimit);
  EXPECT_THAT(passedFrames_, testing::ElementsAre(14, 15, 16, 17, 18, 19));
}

// With the lowest limit, even the track packet before the first frame is beyond the cap.
TEST_F(EncodingRuns, TooLittleMemoryForTheWorkersGivesTheSameFile) {
  addTyping(45);
  for (const uint64_t limit : {1 << 10, 64 << 10, 10 << 20, 300 << 20}) expectFileOfOneEncoder(limit);
}

TEST_F(EncodingRuns, OnlyALongFileWithASerialCodecGetsWorkers) {
  const PictureFormat format{1920, 1080, layoutNamed("bgr0")};
  const auto workers = [&](double seconds, uint64_t maxMemory = kDefaultMaxMemory) {
    return ParallelEncoder::workersFor(options_, format, seconds, {.maxMemory = maxMemory});
  };
  EXPECT_EQ(workers(0), 1);
  EXPECT_EQ(workers(660), 1);
  EXPECT_EQ(workers(1200), 2);
  EXPECT_EQ(workers(36000), 4);
  EXPECT_EQ(workers(36000, 400 << 20), 1);
  {
    const PoolScope oneThread(1);
    EXPECT_EQ(workers(36000), 1);
  }
  options_.keyInterval = kMinuteLength;
  EXPECT_EQ(workers(180), 3);
  options_.codec = &findCodec("screen");
  EXPECT_EQ(workers(36000), 1);
}

TEST(Transcoder, StopsAsSoonAsItsResultIsTooLarge) {
  const Clip clip = noiseClip({64, 64, layoutNamed("bgra")}, 8, 1);
  const auto video = std::make_shared<VideoDescription>(screenVideo(clip.format, kMinute));
  PacketBatch batch;
  for (const Picture& picture : clip.frames) {
    makeCpuEncoder(batch.codec, {clip.format})
        ->encode(std::array{InputFrame{.picture = picture.view()}},
                 [&](const Packet& packet) { batch.add({.video = video}, packet); });
  }
  const auto transcode = [&](size_t maxBytes) {
    Transcoder transcoder(cpuDecoders(false), TranscodeTarget::temporary(false), kDefaultMaxMemory, currentRuntime());
    return transcoder.transcode(batch, true, maxBytes).entries.size();
  };
  EXPECT_EQ(transcode(9 * clip.format.bytes()), 8);
  EXPECT_THROW(transcode(3 * clip.format.bytes()), std::length_error);
}

}  // namespace
}  // namespace rdv::test
