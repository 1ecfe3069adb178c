// Tests rdvbench's method: how clips are looped, that a wrong decoder is caught, and the timing, memory and mean
// figures.

#include "bench/measure.h"

#include <gmock/gmock.h>

#include <cstring>
#include <set>

#include "bench/memory_gauge.h"
#include "bench/report/tables.h"
#include "bench/timing.h"
#include "tests/support/gpu.h"
#include "tests/support/layouts.h"

namespace rdv::bench {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr MeasureOptions kOnce{.budget = {.seconds = 0}};

// Returns six frames, of which every other one repeats the one before.
Clip smallClip() {
  Clip clip{.video = {.format = {40, 24, test::layoutNamed("yuv420p")}}, .changed = {0, 2, 4}};
  for (int frame = 0; frame < 6; ++frame) {
    clip.pictures.emplace_back(clip.video.format).mutableView().row(1, 11)[39] = static_cast<uint8_t>(frame / 2);
    clip.times.push_back({frame, 1});
  }
  return clip;
}

// Delivers a black picture for each packet, except for the last `Omitted` packets.
template <size_t Omitted>
class BlackDecoder final : public Decoder {
 public:
  explicit BlackDecoder(const PictureFormat& format) : black_(format) {}

  static std::unique_ptr<Decoder> make(const DecoderSettings& settings) {
    return std::make_unique<BlackDecoder>(settings.format);
  }
  [[nodiscard]] size_t batchFrames() const override { return 1; }
  void decode(std::span<const Packet> packets, const PictureSink& sink) override {
    for (size_t i = 0; i + Omitted < packets.size(); ++i) sink(i, black_.view());
  }

 private:
  Picture black_;
};

TEST(BenchStagedClip, LoopsAClipWholeFromItsKeyFrameInMemoryOfItsOwn) {
  const Clip clip = smallClip();
  const StagedClip staged(clip, FrameLocation::kHost);
  const FrameSequence sequence = staged.loop(clip.allFrames(), 1);
  ASSERT_EQ(sequence.frames.size(), 258);  // the first multiple of 6 that reaches 256
  std::set<const uint8_t*> addresses;
  for (size_t i = 0; i < sequence.frames.size(); ++i) {
    EXPECT_EQ(sequence.frames[i].key, i % 6 == 0);
    EXPECT_TRUE(staged.matchesFrame(sequence.frames[i].picture, i % 6));
    addresses.insert(sequence.frames[i].picture.data[0]);
  }
  EXPECT_EQ(addresses.size(), 258);
  const FrameSequence changed = staged.loop(clip.changed, 1000);
  EXPECT_EQ(changed.numbers.size(), 1002);
  EXPECT_EQ(changed.numbers.back(), 4);
}

TEST(BenchStagedClip, ComparesEveryRowOfALargePicture) {
  Clip clip{.video = {.format = {2048, 67, test::layoutNamed("bgr0")}}};
  clip.pictures.emplace_back(clip.video.format);
  const StagedClip staged(clip, FrameLocation::kHost);
  Picture other(clip.video.format);
  for (int y = 0; y < 67; ++y) {
    uint8_t& last = other.mutableView().row(0, y)[2048 * 4 - 1];
    last = 1;
    EXPECT_FALSE(staged.matchesFrame(other.view(), 0)) << y;
    last = 0;
  }
  EXPECT_TRUE(staged.matchesFrame(other.view(), 0));
}

void measureWithDecoder(std::unique_ptr<Decoder> (*make)(const DecoderSettings&), const Clip& clip) {
  const PictureFormat& format = clip.video.format;
  const CodecFactory factory{[&] { return makeCpuEncoder(CodecId::kScreen, {format}); }, [&] { return make({format}); },
                             CodecId::kScreen};
  measure(factory, StagedClip(clip, FrameLocation::kHost), kOnce);
}

TEST(BenchMeasure, FindsOneWrongByte) {
  const Clip clip = smallClip();
  EXPECT_THAT([&] { measureWithDecoder(BlackDecoder<0>::make, clip); },
              testing::ThrowsMessage<Error>(HasSubstr("frame 2: the decoded pixels differ")));
}

TEST(BenchMeasure, FindsAMissingFrame) {
  Clip clip = smallClip();
  for (Picture& picture : clip.pictures) picture = Picture(clip.video.format);
  EXPECT_THAT([&] { measureWithDecoder(BlackDecoder<1>::make, clip); },
              testing::ThrowsMessage<Error>(HasSubstr("left frames out")));
}

TEST(BenchTiming, PercentilesUseTheNearestRank) {
  std::vector<double> samples;
  for (int i = 200; i > 0; --i) samples.push_back(i);
  EXPECT_EQ(percentile(samples, 50), 100);
  EXPECT_EQ(percentile(samples, 99), 198);
  EXPECT_EQ(percentile({7}, 99), 7);
}

TEST(BenchTiming, RepeatsShareTheTimeAsked) {
  const std::array seconds{0.5, 0.5, 1.0, 0.25, 0.25, 0.25, 0.25};
  size_t passes = 0;
  const RepeatStats rate = measurePassRate({3, 3}, [&] { return seconds.at(passes++); });
  EXPECT_EQ(passes, seconds.size());
  EXPECT_THAT(rate, testing::FieldsAre(2, 1, 4, 3));
  EXPECT_THAT(rate.inverse(), testing::FieldsAre(0.5, 0.25, 1, 3));
}

TEST(BenchTiming, NoRepeatStartsOnceTheTimeIsSpent) {
  int passes = 0;
  EXPECT_THAT(measurePassRate({3, 5}, [&] { return ++passes == 1 ? 2.0 : 4.0; }),
              testing::FieldsAre(0.375, 0.25, 0.5, 2));
  EXPECT_EQ(passes, 2);
}

TEST(BenchMemory, CountsOnlyWhatWasTakenSinceItStarted) {
  constexpr size_t kBytes = size_t{64} << 20;
  const auto touched = [](size_t bytes) {
    Block block = allocateHost(bytes);
    std::memset(block.get(), 1, bytes);
    return block;
  };
  touched(3 * kBytes);
  const MemoryGauge gauge(std::nullopt);
  const Block block = touched(kBytes);
  EXPECT_NEAR(static_cast<double>(gauge.hostBytes().value()), kBytes, kBytes * 0.25);
  EXPECT_LT(gauge.hostBytes(kBytes).value(), kBytes / 4);
  EXPECT_FALSE(gauge.deviceBytes());
}

TEST(BenchTables, MeansAreGeometricAndOnlyOfWhatEveryClipHas) {
  const auto resultWith = [](uint64_t bytes, double fps) {
    return ClipResult{.format = PictureFormat{1000, 1000},
                      .rawBytes = 800,
                      .rows = {{{.codec = "both"}, bytes, {.fps = {fps}}, {.fps = {2 * fps}}}}};
  };
  std::vector results{resultWith(400, 1000), resultWith(100, 9000)};
  results[0].rows.push_back({{.codec = "once"}, 1});
  EXPECT_THAT(meanTable(results), ContainsRegex("both +1 +4.00 +3.00 +3000 +- +6.00 +6000 +-\n"));
  EXPECT_THAT(meanTable(results), Not(HasSubstr("once")));
}

class GpuBench : public testing::Test {
 protected:
  void SetUp() override { test::requireGpu(); }
};

TEST_F(GpuBench, RoundTripsFromDeviceAndPinnedMemory) {
  const Clip clip = smallClip();
  const CodecEntry& codec = findCodec("rdvideo");
  const uint64_t cpuBytes = measureCodec(codec, StagedClip(clip, FrameLocation::kHost), kOnce).bytes;
  for (const FrameLocation location : {FrameLocation::kDevice, FrameLocation::kPinned}) {
    const ResultRow row =
        measureCodec(codec, StagedClip(clip, location), {.device = 0, .latency = true, .budget = kOnce.budget});
    EXPECT_EQ(row.bytes, cpuBytes);
    EXPECT_TRUE(row.decode.deviceBytes);
  }
}

}  // namespace
}  // namespace rdv::bench
