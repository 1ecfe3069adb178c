// Compares ParallelDecoder with a BatchDecoder on the same packets.

#include "pipeline/parallel/parallel_decoder.h"

#include <gmock/gmock.h>

#include <set>

#include "../media/support.h"
#include "../stream/recording.h"
#include "pipeline/read/rdv_input.h"
#include "tests/support/layouts.h"
#include "tests/support/picture_digest.h"

namespace rdv::test {
namespace {

// Cuts the sample into batches that do not end where its groups do. The frames in `damaged` get a wrong digest.
std::vector<PacketBatch> readBatches(CodecId codec, const std::set<int64_t>& damaged = {}) {
  const File file = SampleRecording().encode(codec);
  MemorySource source(file);
  Demuxer demuxer(source, Tolerance::kStrict);
  std::vector<PacketBatch> batches(1);
  while (std::optional<Demuxer::Item> item = demuxer.next()) {
    auto* coded = std::get_if<CodedFrame>(&*item);
    if (coded == nullptr) {
      batches.back().add(std::get<TrackPacket>(*item));
      continue;
    }
    if (batches.back().entries.size() >= 7 || batches.back().video != coded->frame.video) batches.emplace_back();
    coded->packet.digest += damaged.count(coded->frame.number);
    batches.back().codec = codec;
    batches.back().add(coded->frame, coded->packet).wanted = coded->frame.number != 21 && coded->frame.number != 30;
  }
  return batches;
}

// Notes all that a caller can see.
struct Transcript final : Consumer {
  void take(const Frame& frame) override {
    const uint64_t pixels =
        frame.picture.data[0] != nullptr ? pictureDigest(Geometry::of(frame.video->format), frame.picture) : 0;
    lines.push_back(testing::PrintToString(std::tuple(frame.number, frame.repeat, frame.kind, frame.bytes, pixels)));
  }
  void take(const TrackPacket& /*packet*/) override { lines.emplace_back("packet"); }

  void run(const std::function<std::vector<Loss>()>& decode) {
    try {
      for (const Loss& loss : decode())
        lines.push_back(testing::PrintToString(std::tuple(loss.cause, loss.firstFrame, loss.frames)));
    } catch (const Error& error) {
      lines.emplace_back(error.what());
    }
  }

  std::vector<std::string> lines;
};

// The parameter says whether the pictures are delivered, or only checked.
class DecodingGroups : public testing::TestWithParam<Delivery> {
 protected:
  void expectResultsOfOneDecoder(const std::vector<PacketBatch>& batches, DecoderOptions options) {
    options.delivery = GetParam();
    Transcript expected;
    expected.run([&] {
      BatchDecoder decoder(options);
      for (const PacketBatch& batch : batches) decoder.decode(batch, expected);
      return decoder.losses();
    });
    options.makeDecoder = counting(singleDecoders_, 0);
    Transcript got;
    got.run([&] {
      ParallelDecoder decoder(options, counting(parallelDecoders_, leastParallelMemory_), 4, false, got);
      for (const PacketBatch& batch : batches) decoder.add(batch);
      decoder.finish();
      return decoder.losses();
    });
    EXPECT_EQ(got.lines, expected.lines);
    EXPECT_LE(peakMemory_, options.maxMemory);
    peakMemory_ = 0;
  }

  // Returns the codecs for which RdvInput takes this way.
  static std::vector<CodecId> suitedCodecs() {
    if (GetParam() == Delivery::kHost) return {CodecId::kArchive};
    return {CodecId::kScreen, CodecId::kRle, CodecId::kArchive};
  }

  std::atomic<int> singleDecoders_ = 0;
  std::atomic<int> parallelDecoders_ = 0;
  uint64_t leastParallelMemory_ = 0;

 private:
  // Counts its memory limit as used for as long as it exists.
  struct CountedDecoder final : Decoder {
    [[nodiscard]] size_t batchFrames() const override { return inner->batchFrames(); }
    void decode(std::span<const Packet> packets, const PictureSink& sink) override { inner->decode(packets, sink); }
    [[nodiscard]] std::span<const uint64_t> tileDigests() const override { return inner->tileDigests(); }

    std::unique_ptr<Decoder> inner;
    std::shared_ptr<void> release;
  };

  DecoderFactory counting(std::atomic<int>& count, uint64_t leastMemory) {
    return [this, &count, leastMemory](CodecId codec, const DecoderSettings& settings) -> std::unique_ptr<Decoder> {
      if (GetParam() == Delivery::kHost && codec == CodecId::kScreen) return makeCpuDecoder(codec, settings);
      if (settings.maxMemory < leastMemory) throw Error(ErrorKind::kFailed, "too little memory");
      auto decoder = std::make_unique<CountedDecoder>();
      decoder->inner = makeCpuDecoder(codec, settings);
      ++count;
      const std::scoped_lock lock(mutex_);
      peakMemory_ = std::max<uint64_t>(peakMemory_, memory_ += settings.maxMemory);
      decoder->release = {nullptr, [this, bytes = settings.maxMemory](void*) { memory_ -= bytes; }};
      return decoder;
    };
  }

  PoolScope threads_{8};
  std::mutex mutex_;
  std::atomic<uint64_t> memory_ = 0;
  uint64_t peakMemory_ = 0;
};

INSTANTIATE_TEST_SUITE_P(, DecodingGroups, testing::Values(Delivery::kNowhere, Delivery::kHost));

TEST_P(DecodingGroups, IntactGroupsAreDecodedOnlyInParallel) {
  for (const CodecId codec : suitedCodecs()) expectResultsOfOneDecoder(readBatches(codec), {});
  EXPECT_GT(parallelDecoders_, 0);
  EXPECT_EQ(singleDecoders_, 0);
}

TEST_P(DecodingGroups, ASingleGroupTakesNoDetour) {
  std::vector<PacketBatch> batches = readBatches(suitedCodecs().front());
  batches.resize(2);  // The first batch is empty.
  expectResultsOfOneDecoder(batches, {});
  EXPECT_EQ(parallelDecoders_, 0);
  EXPECT_EQ(singleDecoders_, 1);
}

TEST_P(DecodingGroups, DamageGivesTheSameErrorsAndLosses) {
  for (const std::set<int64_t>& damaged : {std::set<int64_t>{0}, {39}, {8, 20}, {3, 17, 25, 36}}) {
    for (const bool skips : {false, true})
      expectResultsOfOneDecoder(readBatches(suitedCodecs().front(), damaged), {.skipsDamage = skips});
  }
  EXPECT_GT(singleDecoders_, 0);
}

TEST_P(DecodingGroups, FewerDecodersRunIfTheirMemoryIsTooLittle) {
  leastParallelMemory_ = kDefaultMaxMemory / 3;
  expectResultsOfOneDecoder(readBatches(suitedCodecs().front()), {});
  EXPECT_EQ(singleDecoders_, 0);

  leastParallelMemory_ = kDefaultMaxMemory;
  expectResultsOfOneDecoder(readBatches(suitedCodecs().front()), {});
  EXPECT_GT(singleDecoders_, 0);
}

// The lower limits hold no whole group, and the lowest not even one decoder.
TEST_P(DecodingGroups, EveryMemoryLimitGivesTheSameResults) {
  for (const CodecId codec : suitedCodecs()) {
    const std::vector<PacketBatch> batches = readBatches(codec, {17});
    for (uint64_t limit = 16 << 10; limit < 256 << 20; limit *= 2) {
      expectResultsOfOneDecoder(batches, {.maxMemory = limit, .skipsDamage = true});
    }
  }
}

class ReadingFiles : public MediaTest {
 protected:
  // Returns the frames, the error and the warnings of one reading.
  std::vector<std::string> read(const File& file, PixelMode pixels, bool salvage, int threads) {
    std::ofstream(path("a.rdv")) << std::string(file.begin(), file.end());
    const PoolScope pool(threads);
    Interruption interruption;
    OutputGuard guard(false);
    RdvInput input(path("a.rdv"), {.salvage = salvage}, pixels, {{}, guard, interruption, {}});
    const Delivery delivery = pixels == PixelMode::kChecked ? Delivery::kNowhere : Delivery::kHost;
    const bool intact = !input.summary()->damage;
    EXPECT_TRUE(!intact || (ParallelDecoder::workersFor(*input.summary(), {delivery}) > 1) == (threads > 1));
    Transcript transcript;
    transcript.run([&] {
      input.read(transcript);
      return std::vector<Loss>();
    });
    for (const std::string& warning : input.takeWarnings()) transcript.lines.push_back(warning);
    return transcript.lines;
  }

  void expectResultsOfOneThread(CodecId codec, PixelMode pixels, int threads) {
    const File intact = SampleRecording().encode(codec);
    File flipped = intact;
    flipped[flipped.size() / 2] ^= 1;
    for (const File& file : {intact, flipped, File(intact.begin(), intact.end() - std::ssize(intact) / 5)}) {
      for (const bool salvage : {false, true})
        EXPECT_EQ(read(file, pixels, salvage, threads), read(file, pixels, salvage, 1));
    }
  }
};

TEST_F(ReadingFiles, ResultsDoNotDependOnTheThreads) {
  expectResultsOfOneThread(CodecId::kScreen, PixelMode::kChecked, 4);
  expectResultsOfOneThread(CodecId::kArchive, PixelMode::kChecked, 2);
  expectResultsOfOneThread(CodecId::kArchive, PixelMode::kDelivered, 2);
}

TEST(ParallelDecoder, PicturesTakeTheDetourOnlyForASerialCodecWithoutMuchFilm) {
  const PoolScope threads(16);
  const auto workers = [](CodecId codec, size_t groups, uint64_t bytes, Delivery delivery) {
    FileSummary file;
    file.bytes = bytes;
    file.index.keys.resize(groups);
    file.index.frames = 1000;
    file.index.spans = {{.codec = codec, .video = {.format = {1920, 1080, layoutNamed("bgr0")}}, .frames = 1000}};
    return ParallelDecoder::workersFor(file, {delivery});
  };
  EXPECT_EQ(workers(CodecId::kArchive, 20, 1 << 20, Delivery::kHost), 16);
  EXPECT_EQ(workers(CodecId::kArchive, 3, 1 << 20, Delivery::kHost), 3);
  EXPECT_EQ(workers(CodecId::kArchive, 1, 1 << 20, Delivery::kHost), 1);
  EXPECT_EQ(workers(CodecId::kArchive, 20, 200 << 20, Delivery::kHost), 1);
  EXPECT_EQ(workers(CodecId::kArchive, 20, 200 << 20, Delivery::kNowhere), 16);
  EXPECT_EQ(workers(CodecId::kScreen, 20, 1 << 20, Delivery::kHost), 1);
  EXPECT_EQ(workers(CodecId::kScreen, 20, 1 << 20, Delivery::kNowhere), 8);
}

}  // namespace
}  // namespace rdv::test
