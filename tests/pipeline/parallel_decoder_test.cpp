// Compares GroupChecker with a BatchDecoder on the same packets.

#include "pipeline/read/group_checker.h"

#include <gmock/gmock.h>

#include <set>

#include "../media/support.h"
#include "../stream/recording.h"
#include "pipeline/read/rdv_input.h"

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
    batches.back().add(coded->frame, coded->packet).wanted = coded->frame.number != 21;
  }
  return batches;
}

// Notes all that a caller can see.
struct Transcript final : Consumer {
  void take(const Frame& frame) override { lines.push_back(std::to_string(frame.number) + (frame.repeat ? "=" : "")); }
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

class CheckingGroups : public testing::Test {
 protected:
  void expectResultsOfOneDecoder(const std::vector<PacketBatch>& batches, DecoderOptions options) {
    options.delivery = Delivery::kNowhere;
    Transcript expected;
    expected.run([&] {
      BatchDecoder decoder(options);
      for (const PacketBatch& batch : batches) decoder.decode(batch, expected);
      return decoder.losses();
    });
    options.makeDecoder = counting(singleDecoders_, 0);
    Transcript got;
    got.run([&] {
      GroupChecker checker(options, counting(parallelDecoders_, leastParallelMemory_), 8, got);
      for (const PacketBatch& batch : batches) checker.add(batch);
      checker.finish();
      return checker.losses();
    });
    EXPECT_EQ(got.lines, expected.lines);
    EXPECT_LE(peakMemory_, options.maxMemory);
    peakMemory_ = 0;
  }

  std::atomic<int> singleDecoders_ = 0;
  std::atomic<int> parallelDecoders_ = 0;
  uint64_t leastParallelMemory_ = 0;

 private:
  // Counts its memory limit as used for as long as it exists.
  struct CountedDecoder final : Decoder {
    [[nodiscard]] size_t batchFrames() const override { return inner->batchFrames(); }
    void decode(std::span<const Packet> packets, const PictureSink& sink) override { inner->decode(packets, sink); }

    std::unique_ptr<Decoder> inner;
    std::shared_ptr<void> release;
  };

  DecoderFactory counting(std::atomic<int>& count, uint64_t leastMemory) {
    return [this, &count, leastMemory](CodecId codec, const DecoderSettings& settings) -> std::unique_ptr<Decoder> {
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

TEST_F(CheckingGroups, IntactGroupsAreDecodedOnlyInParallel) {
  for (const CodecId codec : {CodecId::kScreen, CodecId::kRle}) expectResultsOfOneDecoder(readBatches(codec), {});
  EXPECT_GT(parallelDecoders_, 0);
  EXPECT_EQ(singleDecoders_, 0);
}

TEST_F(CheckingGroups, DamageGivesTheSameErrorsAndLosses) {
  for (const std::set<int64_t>& damaged : {std::set<int64_t>{0}, {39}, {8, 20}, {3, 17, 25, 36}}) {
    for (const bool skips : {false, true})
      expectResultsOfOneDecoder(readBatches(CodecId::kScreen, damaged), {.skipsDamage = skips});
  }
  EXPECT_GT(singleDecoders_, 0);
}

TEST_F(CheckingGroups, FewerDecodersRunIfTheirMemoryIsTooLittle) {
  leastParallelMemory_ = kDefaultMaxMemory / 3;
  expectResultsOfOneDecoder(readBatches(CodecId::kScreen), {});
  EXPECT_EQ(singleDecoders_, 0);

  leastParallelMemory_ = kDefaultMaxMemory;
  expectResultsOfOneDecoder(readBatches(CodecId::kScreen), {});
  EXPECT_GT(singleDecoders_, 0);
}

// The lower limits hold no whole group, and the lowest not even one decoder.
TEST_F(CheckingGroups, EveryMemoryLimitGivesTheSameResults) {
  for (const CodecId codec : {CodecId::kScreen, CodecId::kRle}) {
    const std::vector<PacketBatch> batches = readBatches(codec, {17});
    for (uint64_t limit = 16 << 10; limit < 256 << 20; limit *= 2) {
      expectResultsOfOneDecoder(batches, {.maxMemory = limit, .skipsDamage = true});
    }
  }
}

class VerifyingFiles : public MediaTest {
 protected:
  // Returns the frames, the error and the warnings of a check.
  std::vector<std::string> check(const File& file, bool salvage, int threads) {
    std::ofstream(path("a.rdv")) << std::string(file.begin(), file.end());
    const PoolScope pool(threads);
    Interruption interruption;
    OutputGuard guard(false);
    RdvInput input(path("a.rdv"), {.salvage = salvage}, PixelMode::kChecked, {{}, guard, interruption, {}});
    const bool intact = !input.summary()->damage;
    EXPECT_TRUE(!intact || GroupChecker::suits(*input.summary(), {}) == (threads > 1));
    Transcript transcript;
    transcript.run([&] {
      input.read(transcript);
      return std::vector<Loss>();
    });
    for (const std::string& warning : input.takeWarnings()) transcript.lines.push_back(warning);
    return transcript.lines;
  }
};

TEST_F(VerifyingFiles, ResultsDoNotDependOnTheThreads) {
  const File intact = SampleRecording().encode(CodecId::kScreen);
  File flipped = intact;
  flipped[flipped.size() / 2] ^= 1;
  for (const File& file : {intact, flipped, File(intact.begin(), intact.end() - std::ssize(intact) / 5)}) {
    for (const bool salvage : {false, true}) EXPECT_EQ(check(file, salvage, 4), check(file, salvage, 1));
  }
}

}  // namespace
}  // namespace rdv::test
