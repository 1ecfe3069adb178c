// Tests how the FLAC encoder for captured audio handles gaps and overlaps between the blocks that it is given.

#include "media/audio/flac_encoder.h"

#include <gtest/gtest.h>

#include <span>

#include "media/ffmpeg/av.h"
#include "media/tracks/av_tracks.h"

namespace rdv {
namespace {

constexpr int kRate = 8000;

struct SampleRun {
  int64_t start = 0;
  int16_t value = 0;
  int64_t samples = 0;

  bool operator==(const SampleRun&) const = default;
};

// Encodes runs of equal samples, and returns the runs that FFmpeg decodes from the packets.
std::vector<SampleRun> roundTrip(const std::vector<SampleRun>& runs) {
  FlacEncoder encoder(kRate, 1);
  const av::Owned<AVCodecParameters> parameters = toCodecParameters(encoder.track());
  const auto decoder = av::makeDecoder(avcodec_find_decoder(AV_CODEC_ID_FLAC), *parameters, {1, kRate});
  av::check(avcodec_open2(decoder.get(), nullptr, nullptr), "open");
  const av::Owned<AVFrame> frame = av::own(av_frame_alloc());
  std::vector<SampleRun> decoded;
  const auto decode = [&](const std::vector<TrackPacket>& packets) {
    for (const TrackPacket& packet : packets) {
      av::check(avcodec_send_packet(decoder.get(), toAvPacket(packet).get()), "decode");
      av::check(avcodec_receive_frame(decoder.get(), frame.get()), "decode");
      int64_t time = frame->pts;
      for (const int16_t value : std::span(reinterpret_cast<const int16_t*>(frame->data[0]), frame->nb_samples)) {
        if (decoded.empty() || decoded.back().value != value || decoded.back().start + decoded.back().samples != time) {
          decoded.push_back({time, value});
        }
        ++decoded.back().samples;
        ++time;
      }
    }
  };
  for (const SampleRun& run : runs) decode(encoder.encode(run.start, std::vector<int16_t>(run.samples, run.value)));
  decode(encoder.finish());
  return decoded;
}

TEST(FlacEncoder, AGapBecomesSilenceAndAnOverlapIsCut) {
  EXPECT_EQ(roundTrip({{100, 1, 900}, {3000, 2, 1000}, {3500, 3, 1000}, {3600, 4, 10}}),
            (std::vector<SampleRun>{{100, 1, 900}, {1000, 0, 2000}, {3000, 2, 1000}, {4000, 3, 500}}));
}

TEST(FlacEncoder, ALongGapTakesNoPackets) {
  const std::vector<SampleRun> decoded = roundTrip({{0, 1, 100}, {3600 * kRate, 2, 100}});
  ASSERT_EQ(decoded.size(), 3);
  EXPECT_EQ(decoded[0], (SampleRun{0, 1, 100}));
  EXPECT_LT(decoded[1].samples, kRate);
  EXPECT_EQ(decoded[2], (SampleRun{3600 * kRate, 2, 100}));
}

}  // namespace
}  // namespace rdv
