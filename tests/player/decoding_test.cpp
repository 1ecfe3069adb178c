// Tests FrameIndexer, Prefetcher and Transport together, with their threads, on real recordings.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <future>
#include <random>

#include "platform/files/file_io.h"
#include "recordings.h"
#include "tests/support/layouts.h"

namespace rdv::test {
namespace {

using testing::ElementsAre;

class Decoding : public testing::Test {
 protected:
  static constexpr int kFrames = 60;

  void expectShows(PlayerHarness& harness, int64_t frame) const {
    ASSERT_EQ(harness.settle(), frame);
    EXPECT_TRUE(
        samePixels(clip.format, assemblePicture(*harness.transport.picture()).view(), clip.frames[frame].view()))
        << frame;
  }

  void seekAndExpect(PlayerHarness& harness, int64_t asked, int64_t shown) const {
    harness.transport.seekTo(asked * 100 * kOneMillisecond + 50 * kOneMillisecond);
    expectShows(harness, shown);
  }

  // Returns the offset of a frame's packet in the file.
  [[nodiscard]] size_t packetOffset(const FileBytes& file, size_t frame) const {
    return std::ranges::search(file, packets[frame].data).begin() - file.begin();
  }

  // Returns the first delta from this frame on whose packet is long enough to be found in the file.
  [[nodiscard]] size_t findDelta(size_t frame) const {
    while (packets[frame].kind != FrameKind::kDelta || packets[frame].data.size() < 16) ++frame;
    return frame;
  }

 public:
  Clip clip = randomClip({200, 150, layoutNamed("bgr0")}, kFrames, 5);
  Packets packets = encodeClip(clip, CodecId::kScreen, 20);
  FileBytes bytes = makeFile(clip.format, CodecId::kScreen, packets);
};

TEST_F(Decoding, SeeksAndStepsAreExactWithEveryCodecAndLittleMemory) {
  for (const CodecEntry& codec : codecs()) {
    SCOPED_TRACE(codec.name);
    const FileBytes file = makeFile(clip.format, codec.id, encodeClip(clip, codec.id, 20));
    const uint64_t mebibytes = codec.id == CodecId::kArchive ? 256 : codec.id == CodecId::kScreen ? 16 : 1;
    PlayerHarness harness(makeMemoryFile(file), {}, {.maxMemory = mebibytes << 20});
    std::mt19937 random(1);
    for (int i = 0; i < 30; ++i) {
      const auto frame = static_cast<int64_t>(random() % kFrames);
      seekAndExpect(harness, frame, frame);
    }
    seekAndExpect(harness, kFrames + 5, kFrames - 1);
    for (int frame = kFrames - 2; frame >= -1; --frame) {
      harness.transport.step(-1);
      expectShows(harness, std::max(frame, 0));
    }
  }
}

TEST_F(Decoding, APlayerThatWasGivenAGpuMovesToTheCpuForArchive) {
  PlayerHarness harness(
      makeMemoryFile(makeFile(clip.format, CodecId::kArchive, encodeClip(clip, CodecId::kArchive, 20))), 0);
  for (const int64_t frame : {33, 2}) seekAndExpect(harness, frame, frame);
  EXPECT_EQ(harness.transport.picture()->device, std::nullopt);
}

TEST_F(Decoding, PacketsThatFillABatchAloneOrInPairsDecodeExactly) {
  for (const int height : {300, 600}) {
    clip = noiseClip({640, height, layoutNamed("bgra")}, 7, 1);
    PlayerHarness harness(
        makeMemoryFile(makeFile(clip.format, CodecId::kDiffIndex, encodeClip(clip, CodecId::kDiffIndex, 20))));
    for (const int64_t frame : {6, 0, 3}) seekAndExpect(harness, frame, frame);
  }
}

TEST_F(Decoding, StepsBackNeedNoDecodingEvenOverAKeyFrame) {
  PlayerHarness harness(makeMemoryFile(bytes));
  seekAndExpect(harness, 41, 41);
  const int64_t far = 25;
  harness.waitUntil([&] {
    const std::optional<FramePosition> position = harness.indexer.frameTable().atFrame(far);
    return position && harness.cache.find(position->picture) &&
           harness.cache.find(harness.indexer.frameTable().atFrame(39)->picture);
  });
  for (int64_t frame = 40; frame >= far; --frame) {
    harness.transport.step(-1);
    harness.transport.update({});
    ASSERT_FALSE(harness.transport.seeking()) << frame;
    expectShows(harness, frame);
  }
}

TEST(CachedPictures, ShareTheTilesThatDidNotChange) {
  const Clip clip = makeClip({640, 640, layoutNamed("bgr0")}, {Action::kOneBit}, 1);
  PlayerHarness harness(
      makeMemoryFile(makeFile(clip.format, CodecId::kScreen, encodeClip(clip, CodecId::kScreen, 20))));
  harness.transport.step(1);
  ASSERT_EQ(harness.settle(), 1);
  int fresh = 0;
  for (size_t i = 0; i < 100; ++i)
    fresh += harness.transport.picture()->tiles[i] != harness.transport.previousPicture()->tiles[i] ? 1 : 0;
  EXPECT_EQ(fresh, 1);
}

TEST_F(Decoding, ADamagedChunkOrAWrongDigestLosesFramesUpToTheNextKeyFrame) {
  const auto bad = static_cast<int64_t>(findDelta(25));
  FileBytes flipped = bytes;
  flipped[packetOffset(bytes, bad) + 3] ^= 1;
  Packets forged = packets;
  forged[bad].digest ^= 1;
  for (const FileBytes& file : {flipped, makeFile(clip.format, CodecId::kScreen, forged)}) {
    PlayerHarness harness(makeMemoryFile(file));
    seekAndExpect(harness, 5, 5);
    EXPECT_THAT(harness.transport.takeLosses(), ElementsAre());
    seekAndExpect(harness, 38, 40);
    const std::vector<Loss> losses = harness.transport.takeLosses();
    ASSERT_EQ(losses.size(), 1U);
    // Repeats share the chunk of the frame after them.
    EXPECT_LE(losses[0].firstFrame, bad);
    EXPECT_EQ(losses[0].frames, 40 - losses[0].firstFrame);
    harness.transport.step(-1);
    expectShows(harness, losses[0].firstFrame - 1);
    harness.transport.step(1);
    expectShows(harness, 40);
    EXPECT_EQ(harness.transport.takeLosses().size(), 1U);
  }
}

TEST_F(Decoding, NoFlippedByteHangsThePlayerOrShowsAWrongPicture) {
  for (size_t place = 0; place < bytes.size();
       place += place < 200 || place + 100 > bytes.size() ? 7 : bytes.size() / 40) {
    SCOPED_TRACE(place);
    FileBytes file = bytes;
    file[place] ^= 0x10;
    Descriptor input = makeMemoryFile(file);
    const std::array<timespec, 2> longAgo{};
    // An old file counts as ended at once, even if the flip has broken its closing chunk.
    futimens(input.get(), longAgo.data());
    PlayerHarness harness(std::move(input));
    harness.waitUntil([&] { return harness.indexer.frameTable().extent().ended; });
    for (const int64_t frame : {0, 59, 30, 19}) {
      harness.transport.seekTo(frame * 100 * kOneMillisecond);
      expectShows(harness, harness.settle());
    }
  }
}

TEST_F(Decoding, AGrowingFileIsFollowed) {
  const size_t frame = findDelta(30);
  const size_t cut = packetOffset(bytes, frame) + 5;
  Descriptor input = makeMemoryFile({bytes.begin(), bytes.begin() + static_cast<ptrdiff_t>(cut)});
  const int writer = input.get();
  PlayerHarness harness(std::move(input));
  harness.waitUntil([&] { return harness.indexer.frameTable().extent().frames > 20; });
  EXPECT_LE(harness.indexer.frameTable().extent().frames, static_cast<int64_t>(frame));
  ASSERT_GT(pwrite(writer, &bytes[cut], bytes.size() - cut, static_cast<off_t>(cut)), 0);
  harness.waitUntil(
      [&] { return harness.indexer.frameTable().extent().ended && !harness.indexer.frameTable().extent().unfinished; });
  seekAndExpect(harness, 55, 55);
  EXPECT_THAT(harness.transport.takeLosses(), ElementsAre());
}

TEST_F(Decoding, ALongPipeIsKeptOnlyNearThePlayhead) {
  const FileBytes file = makeFile(clip.format, CodecId::kRle, encodeClip(clip, CodecId::kRle, 1));
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const std::future<void> writing = std::async(std::launch::async, [&] {
    const Descriptor end(ends[1], "make a pipe");
    FileSink(end.get()).write(file);
  });
  PlayerHarness harness({ends[0], "make a pipe"}, {}, {}, file.size() / 10);
  expectShows(harness, 0);
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  EXPECT_LT(harness.spool.size(), file.size() / 2);
  for (int64_t frame = 1; frame < kFrames; ++frame) {
    harness.waitUntil([&] { return harness.indexer.frameTable().extent().frames > frame; });
    harness.transport.step(1);
    expectShows(harness, frame);
  }
  harness.transport.seekTo(0);
  EXPECT_GT(harness.settle(), 10);
  expectShows(harness, harness.transport.position().frame);
}

}  // namespace
}  // namespace rdv::test
