#include <gmock/gmock.h>

#include <random>

#include "platform/threads/worker_pool.h"
#include "recording.h"
#include "stream/frame_locator.h"
#include "stream/observer.h"
#include "stream/stream_writer.h"
#include "tests/support/clip_file.h"
#include "tests/support/layouts.h"
#include "tests/support/memory_sink.h"

namespace rdv::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr int64_t kFrames = SampleRecording::kFrames;

// Counts the packets that reach the real decoder.
class CountingDecoder final : public Decoder {
 public:
  CountingDecoder(std::unique_ptr<Decoder> decoder, int& count) : decoder_(std::move(decoder)), count_(count) {}

  [[nodiscard]] size_t batchFrames() const override { return decoder_->batchFrames(); }
  void decode(std::span<const Packet> packets, const PictureSink& sink) override {
    for (const Packet& packet : packets) count_ += packet.kind == FrameKind::kRepeat ? 0 : 1;
    decoder_->decode(packets, sink);
  }
  Rewinder* rewinder() override { return decoder_->rewinder(); }

 private:
  std::unique_ptr<Decoder> decoder_;
  int& count_;
};

class StreamDecoding : public testing::Test {
 protected:
  void pushInPieces(StreamDecoder& decoder, std::span<const uint8_t> bytes, size_t pieceBytes) {
    for (size_t at = 0; at < bytes.size(); at += pieceBytes) {
      decoder.push(bytes.subspan(at, std::min(pieceBytes, bytes.size() - at)), collector);
    }
  }

  [[nodiscard]] uint64_t offsetOfKey(int64_t frame) const {
    MemorySource source(file);
    return Demuxer(source, Tolerance::kStrict).summary().index.keyForFrame(frame).offset;
  }

  // Spoils the last delta before frame 30, which is frame 29.
  void damageFrame29() { file[offsetOfKey(30) - 8] ^= 0xff; }

 public:
  PoolScope pool{3};
  SampleRecording recording;
  File file = recording.encode(CodecId::kScreen);
  Collector collector{recording};
};

TEST_F(StreamDecoding, PushedBytesMayBeCutAnywhere) {
  for (const CodecEntry& codec : codecs()) {
    file = recording.encode(codec.id);
    for (const size_t pieceBytes : {size_t{1}, size_t{777}, file.size()}) {
      if (pieceBytes == 1 && codec.id != CodecId::kScreen) continue;
      StreamDecoder decoder(Tolerance::kStrict);
      pushInPieces(decoder, file, pieceBytes);
      // No frame waits for the end of the file.
      EXPECT_EQ(std::exchange(collector.numbers, {}), numbersFrom(0, kFrames)) << codec.name << ' ' << pieceBytes;
      EXPECT_EQ(std::exchange(collector.trackPackets, 0), 10);
      decoder.finish(collector);
      EXPECT_THAT(collector.numbers, ElementsAre());
    }
  }
}

TEST_F(StreamDecoding, ASeekInArchiveCanBeGivenUpAfterEachFrame) {
  file = recording.encode(CodecId::kArchive);
  MemorySource source(file);
  StreamDecoder decoder(source, Tolerance::kStrict);
  decoder.seek(decoder.demuxer().summary().index.keyForFrame(9), 9);
  int pictures = 0;
  const auto wanted = [&](const Frame& frame) {
    pictures += frame.kind == FrameKind::kRepeat ? 0 : 1;
    return frame.number == 9;
  };
  while (collector.numbers.empty()) {
    ASSERT_TRUE(decoder.decodeBatch(9, wanted, collector));
    EXPECT_LE(std::exchange(pictures, 0), 1);
  }
  EXPECT_THAT(collector.numbers, ElementsAre(9));
}

TEST_F(StreamDecoding, PushedBytesThatEndTooSoonAreUnfinished) {
  for (const Tolerance tolerance : {Tolerance::kStrict, Tolerance::kSalvage}) {
    StreamDecoder decoder(tolerance);
    pushInPieces(decoder, std::span(file).first(offsetOfKey(20) + 5), 100);
    EXPECT_THAT([&] { decoder.finish(collector); },
                ThrowsMessage<Error>(HasSubstr("frame 20: the file is unfinished")));
    EXPECT_EQ(std::exchange(collector.numbers, {}), numbersFrom(0, 20));
    EXPECT_THAT([&] { decoder.push(file, collector); }, ThrowsMessage<Error>(HasSubstr("no more bytes")));
  }
  EXPECT_THAT([&] { StreamDecoder(Tolerance::kStrict).finish(collector); }, ThrowsMessage<Error>(HasSubstr("empty")));
}

TEST_F(StreamDecoding, AStrictDecoderStopsAtDamageWithoutWaitingForTheEnd) {
  EXPECT_THAT([&] { StreamDecoder(Tolerance::kStrict).push(File(100, 'x'), collector); },
              ThrowsMessage<Error>(HasSubstr("not an .rdv file")));
  damageFrame29();
  StreamDecoder decoder(Tolerance::kStrict);
  EXPECT_THAT([&] { decoder.push(file, collector); }, ThrowsMessage<Error>(HasSubstr("frame 29: a chunk is damaged")));
  EXPECT_EQ(collector.numbers, numbersFrom(0, 29));
}

TEST_F(StreamDecoding, ADecoderThatHasFailedTakesNoMoreBytes) {
  file.resize(8);
  file.resize(60, 'x');
  StreamDecoder decoder(Tolerance::kStrict);
  EXPECT_THAT([&] { decoder.push(file, collector); }, ThrowsMessage<Error>(HasSubstr("header is damaged")));
  EXPECT_THAT([&] { decoder.push(file, collector); }, ThrowsMessage<Error>(HasSubstr("no more bytes")));
}

TEST_F(StreamDecoding, ATolerantDecoderEndsWhereAnotherRecordingStarts) {
  StreamDecoder decoder(Tolerance::kSalvage);
  for (int copy = 0; copy < 3; ++copy) pushInPieces(decoder, file, 1000);
  decoder.finish(collector);
  EXPECT_EQ(collector.numbers, numbersFrom(0, kFrames));
}

TEST_F(StreamDecoding, AFrameThatIsAskedForAgainIsDescribedAlike) {
  MemorySource source(file);
  StreamDecoder decoder(source, Tolerance::kStrict);
  std::vector<FrameKind> kinds;
  Observer observer(&collector, [&](const Frame& frame) { kinds.push_back(frame.kind); });
  for (int call = 0; call < 2; ++call) decoder.decodeFrames(numbersFrom(20, 21), observer);
  EXPECT_THAT(kinds, ElementsAre(FrameKind::kKey, FrameKind::kKey));
}

TEST_F(StreamDecoding, ATolerantDecoderGoesOnAtTheNextKeyFrame) {
  damageFrame29();
  std::vector<int64_t> expected = numbersFrom(0, kFrames);
  std::erase(expected, 29);
  for (const size_t pieceBytes : {size_t{1}, size_t{13}, file.size()}) {
    StreamDecoder decoder(Tolerance::kSalvage);
    pushInPieces(decoder, file, pieceBytes);
    decoder.finish(collector);
    EXPECT_EQ(std::exchange(collector.numbers, {}), expected) << pieceBytes;
    ASSERT_EQ(decoder.demuxer().reader().losses().size(), 1);
    EXPECT_EQ(decoder.demuxer().reader().losses().front().firstFrame, 29);
  }
}

TEST_F(StreamDecoding, ATolerantDecoderJoinsAStreamLate) {
  struct Numbers final : Consumer {
    void take(const Frame& frame) override { seen.push_back(frame.number); }
    void take(const TrackPacket& /*packet*/) override {}
    std::vector<int64_t> seen;
  } numbers;
  StreamDecoder decoder(Tolerance::kSalvage);
  for (size_t at = offsetOfKey(10) + 30; at < file.size(); ++at) decoder.push({&file[at], 1}, numbers);
  decoder.finish(numbers);
  EXPECT_EQ(numbers.seen, numbersFrom(20, kFrames));
}

TEST_F(StreamDecoding, FramesComeByNumberInAnyOrderOfCalls) {
  std::mt19937 random(1);
  for (const CodecEntry& codec : codecs()) {
    file = recording.encode(codec.id);
    MemorySource source(file);
    StreamDecoder decoder(source, Tolerance::kStrict, {.batchBytes = 2000});
    for (int round = 0; round < 60; ++round) {
      std::vector<int64_t> wanted;
      std::ranges::sample(numbersFrom(0, kFrames), std::back_inserter(wanted), round % 5, random);
      decoder.decodeFrames(wanted, collector);
      ASSERT_EQ(std::exchange(collector.numbers, {}), wanted) << codec.name;
    }
    EXPECT_THAT([&] { decoder.decodeFrames(std::vector{kFrames}, collector); },
                ThrowsMessage<Error>(HasSubstr("has no frame 40; its last is 39")));
  }
}

TEST_F(StreamDecoding, NoFrameIsDecodedTwiceOrWithoutNeed) {
  int decoded = 0;
  const auto makeCounting = [&](CodecId codec, const DecoderSettings& settings) {
    return std::make_unique<CountingDecoder>(makeCpuDecoder(codec, settings), decoded);
  };
  MemorySource source(file);
  StreamDecoder decoder(source, Tolerance::kStrict, {.makeDecoder = makeCounting});
  const auto costOf = [&](const std::vector<int64_t>& numbers) {
    decoder.decodeFrames(numbers, collector);
    return std::exchange(decoded, 0);
  };
  EXPECT_EQ(costOf({2, 5, 31, 33}), 6 + 4);
  EXPECT_EQ(costOf({33}), 0);
  EXPECT_EQ(costOf({35}), 2);
  EXPECT_EQ(costOf({34}), 5);
  EXPECT_EQ(costOf({15}), 2);  // The frames 11 to 14 are repeats.
  EXPECT_LE(costOf({14}), 1);
  EXPECT_EQ(costOf({10, 12}), 0);
}

TEST_F(StreamDecoding, ALostFrameIsNamedAndTheOthersStillCome) {
  damageFrame29();
  MemorySource source(file);
  StreamDecoder decoder(source, Tolerance::kSalvage);
  EXPECT_THAT([&] { decoder.decodeFrames(numbersFrom(27, 31), collector); },
              ThrowsMessage<Error>(HasSubstr("frame 29: is lost to damage")));
  decoder.decodeFrames(std::vector<int64_t>{28, 30}, collector);
  EXPECT_THAT(collector.numbers, ElementsAre(27, 28, 28, 30));
}

TEST_F(StreamDecoding, TheMemoryLimitHolds) {
  MemorySource source(file);
  StreamDecoder decoder(source, Tolerance::kStrict, {.maxMemory = 1000});
  EXPECT_THAT([&] { decoder.decodeFrames(numbersFrom(0, 1), collector); },
              ThrowsMessage<Error>(HasSubstr("more than the memory limit allows")));

  // The times of one group of ten frames take 80 bytes.
  const Index& index = decoder.demuxer().summary().index;
  EXPECT_THAT([&] { FrameLocator(source, index, 79).frameAt(0); }, ThrowsMessage<Error>(HasSubstr("memory limit")));
  FrameLocator locator(source, index, 80);
  for (const int64_t second : {0, 3, 1, 0}) EXPECT_EQ(locator.frameAt(second * 1'000'000'000), 10 * second);
}

TEST_F(StreamDecoding, EachTimeFindsTheFrameThatShows) {
  constexpr Nanoseconds kTenth = 100'000'000;
  damageFrame29();
  MemorySource source(file);
  Demuxer demuxer(source, Tolerance::kSalvage);
  FrameLocator locator(source, demuxer.summary().index);
  for (int64_t number = kFrames - 1; number >= 0; --number) {
    if (number == 29) continue;
    EXPECT_EQ(locator.frameAt(number * kTenth), number);
    EXPECT_EQ(locator.startOf(number), number * kTenth);
    EXPECT_EQ(locator.frameAt(number * kTenth + kTenth * 99 / 100), number);
  }
  EXPECT_THAT([&] { locator.frameAt(29 * kTenth); }, ThrowsMessage<Error>(HasSubstr("at 2.9 s is lost")));
  EXPECT_THAT([&] { locator.startOf(29); }, ThrowsMessage<Error>(HasSubstr("frame 29: is lost")));
  EXPECT_THAT([&] { locator.startOf(kFrames); }, ThrowsMessage<Error>(HasSubstr("has no frame 40")));
  for (const Nanoseconds outside : {-kTenth, kFrames * kTenth}) {
    EXPECT_THAT([&] { locator.frameAt(outside); }, ThrowsMessage<Error>(HasSubstr("from 0 to 4.000 s")));
  }
}

// Seeks in one long group of small frames, and counts the packets that this decodes.
class Seeking : public testing::Test {
 protected:
  static constexpr int64_t kLength = 700;

  void open(uint64_t maxMemory) {
    const auto makeCounting = [this](CodecId codec, const DecoderSettings& settings) {
      auto counting = std::make_unique<CountingDecoder>(makeCpuDecoder(codec, settings), decoded_);
      rewinder = counting->rewinder();
      return counting;
    };
    decoder.emplace(*source, Tolerance::kStrict, DecoderOptions{.maxMemory = maxMemory, .makeDecoder = makeCounting});
    ASSERT_EQ(decoder->demuxer().summary().index.keys.size(), 1);
  }

  int costOf(int64_t number) {
    std::vector<int64_t> delivered;
    Observer check(nullptr, [&](const Frame& frame) {
      EXPECT_TRUE(samePixels(clip.format, frame.picture, clip.frames[number].view())) << "frame " << number;
      delivered.push_back(frame.number);
    });
    decoder->decodeFrames({&number, 1}, check);
    EXPECT_THAT(delivered, ElementsAre(number));
    return std::exchange(decoded_, 0);
  }

  [[nodiscard]] bool hasCheckpoint() { return decoder->batchDecoder().checkpoints().findLast(0, kLength) != nullptr; }

 public:
  Clip clip = randomClip({70, 66, layoutNamed("bgr0")}, kLength, 4);
  File file = encodeAsFile(clip);
  std::optional<MemorySource> source{std::in_place, file};
  std::optional<StreamDecoder> decoder;
  Rewinder* rewinder = nullptr;

 private:
  int decoded_ = 0;
};

TEST_F(Seeking, GoingForwardsSavesNoCheckpoint) {
  open(kDefaultMaxMemory);
  for (int64_t number = 0; number < kLength; number += 9) EXPECT_LE(costOf(number), 9);
  EXPECT_FALSE(hasCheckpoint());
}

TEST_F(Seeking, AJumpStartsAtTheNearestCheckpoint) {
  open(kDefaultMaxMemory);
  EXPECT_GT(costOf(690), 512);
  EXPECT_LT(costOf(620), 128);
  EXPECT_GT(costOf(500), 256);
  for (const int64_t number : {100, 450, 230, 330, 20}) EXPECT_LE(costOf(number), 64) << number;
}

TEST_F(Seeking, GoingBackwardsDecodesEachFrameOnlyAFewTimes) {
  open(kDefaultMaxMemory);
  int cost = 0;
  for (int64_t number = kLength - 1; number >= 0; --number) cost += costOf(number);
  EXPECT_LT(cost, 8 * kLength);
}

TEST_F(Seeking, CheckpointsStayWithinTheMemoryLimit) {
  for (const uint64_t mebibytes : {3, 4, 10}) {
    open(mebibytes << 20);
    for (int64_t number = kLength - 1; number > kLength - 20; --number) {
      costOf(number);
      uint64_t bytes = 0;
      const Checkpoints& checkpoints = decoder->batchDecoder().checkpoints();
      for (auto* item = checkpoints.findLast(0, kLength); item != nullptr;
           item = checkpoints.findLast(0, item->first)) {
        bytes += item->second.state->ownBytes();
      }
      EXPECT_LE(bytes, rewinder->maxBytes());
      EXPECT_LE(rewinder->maxBytes(), (mebibytes << 20) / 2);
    }
    EXPECT_EQ(hasCheckpoint(), mebibytes == 10);
  }
}

TEST_F(Seeking, CheckpointsAreNotUsedOnceTheFileHasChanged) {
  file.resize(2 * file.size());
  source.emplace(file);
  open(kDefaultMaxMemory);
  costOf(690);
  ASSERT_TRUE(hasCheckpoint());
  clip = randomClip(clip.format, kLength, 5);
  std::ranges::copy(encodeAsFile(clip), file.begin());
  EXPECT_GT(costOf(680), 512);
}

}  // namespace
}  // namespace rdv::test
