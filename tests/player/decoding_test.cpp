// The scanner and the prefetcher on real recordings.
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

using player::kMillisecond;
using testing::ElementsAre;

class Decoding : public testing::Test {
 protected:
  static constexpr int kFrames = 60;

  void expectShows(Deck& deck, int64_t frame) const {
    ASSERT_EQ(deck.settle(), frame);
    EXPECT_TRUE(samePixels(clip.format, pictureOf(*deck.transport.shot()).view(), clip.frames[frame].view())) << frame;
  }

  void seekAndExpect(Deck& deck, int64_t asked, int64_t shown) const {
    deck.transport.seekTo(asked * 100 * kMillisecond + 50 * kMillisecond);
    expectShows(deck, shown);
  }

  [[nodiscard]] size_t placeOf(const FileBytes& file, size_t frame) const {
    return std::ranges::search(file, packets[frame].data).begin() - file.begin();
  }

  [[nodiscard]] size_t deltaFrom(size_t frame) const {
    while (packets[frame].kind != FrameKind::kDelta || packets[frame].data.size() < 16) ++frame;
    return frame;
  }

 public:
  Clip clip = randomClip({200, 150, layoutNamed("bgr0")}, kFrames, 5);
  Packets packets = packetsOf(clip, CodecId::kScreen, 20);
  FileBytes bytes = fileOf(clip.format, CodecId::kScreen, packets);
};

TEST_F(Decoding, SeeksAndStepsGiveTheSourceWithEveryCodecAndLittleMemory) {
  for (const CodecEntry& codec : codecs()) {
    SCOPED_TRACE(codec.name);
    const FileBytes file = fileOf(clip.format, codec.id, packetsOf(clip, codec.id, 20));
    Deck deck(descriptorOf(file), {}, {.maxMemory = codec.id == CodecId::kScreen ? 16U << 20 : 1U << 20});
    std::mt19937 random(1);
    for (int i = 0; i < 30; ++i) {
      const auto frame = static_cast<int64_t>(random() % kFrames);
      seekAndExpect(deck, frame, frame);
    }
    seekAndExpect(deck, kFrames + 5, kFrames - 1);
    for (int frame = kFrames - 2; frame >= -1; --frame) {
      deck.transport.step(-1);
      expectShows(deck, std::max(frame, 0));
    }
  }
}

TEST_F(Decoding, PacketsThatFillABatchAloneOrInPairsGiveTheSource) {
  for (const int height : {300, 600}) {
    clip = noiseClip({640, height, layoutNamed("bgra")}, 7, 1);
    Deck deck(descriptorOf(fileOf(clip.format, CodecId::kDiffIndex, packetsOf(clip, CodecId::kDiffIndex, 20))));
    for (const int64_t frame : {6, 0, 3}) seekAndExpect(deck, frame, frame);
  }
}

TEST_F(Decoding, StepsBackNeedNoDecodingEvenOverAKeyFrame) {
  Deck deck(descriptorOf(bytes));
  seekAndExpect(deck, 41, 41);
  const int64_t far = 25;
  deck.until([&] {
    const std::optional<player::FramePosition> spot = deck.scanner.frameTable().atFrame(far);
    return spot && deck.cache.find(spot->picture) && deck.cache.find(deck.scanner.frameTable().atFrame(39)->picture);
  });
  for (int64_t frame = 40; frame >= far; --frame) {
    deck.transport.step(-1);
    deck.transport.update({});
    ASSERT_FALSE(deck.transport.seeking()) << frame;
    expectShows(deck, frame);
  }
}

TEST(Shots, ShareTheTilesThatDidNotChange) {
  const Clip clip = makeClip({640, 640, layoutNamed("bgr0")}, {Action::kOneBit}, 1);
  Deck deck(descriptorOf(fileOf(clip.format, CodecId::kScreen, packetsOf(clip, CodecId::kScreen, 20))));
  deck.transport.step(1);
  ASSERT_EQ(deck.settle(), 1);
  int fresh = 0;
  for (size_t i = 0; i < 100; ++i)
    fresh += deck.transport.shot()->tiles[i] != deck.transport.shotBefore()->tiles[i] ? 1 : 0;
  EXPECT_EQ(fresh, 1);
}

TEST_F(Decoding, ADamagedChunkOrAWrongDigestLosesFramesUpToTheNextKeyFrame) {
  const auto bad = static_cast<int64_t>(deltaFrom(25));
  FileBytes flipped = bytes;
  flipped[placeOf(bytes, bad) + 3] ^= 1;
  Packets forged = packets;
  forged[bad].digest ^= 1;
  for (const FileBytes& file : {flipped, fileOf(clip.format, CodecId::kScreen, forged)}) {
    Deck deck(descriptorOf(file));
    seekAndExpect(deck, 5, 5);
    EXPECT_THAT(deck.transport.takeLosses(), ElementsAre());
    seekAndExpect(deck, 38, 40);
    const std::vector<Loss> losses = deck.transport.takeLosses();
    ASSERT_EQ(losses.size(), 1U);
    // Repeats share the chunk of the frame after them.
    EXPECT_LE(losses[0].firstFrame, bad);
    EXPECT_EQ(losses[0].frames, 40 - losses[0].firstFrame);
    deck.transport.step(-1);
    expectShows(deck, losses[0].firstFrame - 1);
    deck.transport.step(1);
    expectShows(deck, 40);
    EXPECT_EQ(deck.transport.takeLosses().size(), 1U);
  }
}

TEST_F(Decoding, NoFlippedByteHangsItOrShowsAWrongPicture) {
  for (size_t place = 0; place < bytes.size();
       place += place < 200 || place + 100 > bytes.size() ? 7 : bytes.size() / 40) {
    SCOPED_TRACE(place);
    FileBytes file = bytes;
    file[place] ^= 0x10;
    Descriptor input = descriptorOf(file);
    const std::array<timespec, 2> longAgo{};
    futimens(input.get(), longAgo.data());
    Deck deck(std::move(input));
    deck.until([&] { return deck.scanner.frameTable().extent().ended; });
    for (const int64_t frame : {0, 59, 30, 19}) {
      deck.transport.seekTo(frame * 100 * kMillisecond);
      expectShows(deck, deck.settle());
    }
  }
}

TEST_F(Decoding, AGrowingFileIsFollowed) {
  const size_t frame = deltaFrom(30);
  const size_t cut = placeOf(bytes, frame) + 5;
  Descriptor input = descriptorOf({bytes.begin(), bytes.begin() + static_cast<ptrdiff_t>(cut)});
  const int writer = input.get();
  Deck deck(std::move(input));
  deck.until([&] { return deck.scanner.frameTable().extent().frames > 20; });
  EXPECT_LE(deck.scanner.frameTable().extent().frames, static_cast<int64_t>(frame));
  ASSERT_GT(pwrite(writer, &bytes[cut], bytes.size() - cut, static_cast<off_t>(cut)), 0);
  deck.until(
      [&] { return deck.scanner.frameTable().extent().ended && !deck.scanner.frameTable().extent().unfinished; });
  seekAndExpect(deck, 55, 55);
  EXPECT_THAT(deck.transport.takeLosses(), ElementsAre());
}

TEST_F(Decoding, ALongPipeIsKeptOnlyNearThePlaceThatPlays) {
  const FileBytes file = fileOf(clip.format, CodecId::kRle, packetsOf(clip, CodecId::kRle, 1));
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const std::future<void> writing = std::async(std::launch::async, [&] {
    const Descriptor end(ends[1], "make a pipe");
    FileSink(end.get()).write(file);
  });
  Deck deck({ends[0], "make a pipe"}, {}, {}, file.size() / 10);
  expectShows(deck, 0);
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  EXPECT_LT(deck.spool.size(), file.size() / 2);
  for (int64_t frame = 1; frame < kFrames; ++frame) {
    deck.until([&] { return deck.scanner.frameTable().extent().frames > frame; });
    deck.transport.step(1);
    expectShows(deck, frame);
  }
  deck.transport.seekTo(0);
  EXPECT_GT(deck.settle(), 10);
  expectShows(deck, deck.transport.spot().frame);
}

}  // namespace
}  // namespace rdv::test
