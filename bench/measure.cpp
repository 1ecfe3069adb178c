#include "bench/measure.h"

#include <limits>

#include "bench/coded.h"
#include "bench/ffmpeg_peer.h"
#include "bench/memory.h"
#include "container/writer.h"

namespace rdv::bench {
namespace {

class DiscardingSink final : public ByteSink {
 public:
  void write(std::span<const uint8_t> /*bytes*/) override {}
};

// Codes `count` frames from `first` in one call, and returns the seconds that it took.
using TimedCall = std::function<double(const Coded& coded, size_t first, size_t count)>;

// Only our own encoders promise the same packets each time.
TimedCall timedCallOf(Encoder& encoder, bool repeatable) {
  return [&encoder, repeatable](const Coded& coded, size_t first, size_t count) {
    size_t next = first;
    const PacketSink sink = [&](const Packet& packet) {
      const Packet& kept = coded.packets.at(next++);
      expect(!repeatable || (packet.digest == kept.digest && packet.data.size() == kept.data.size()),
             "the encoder's packets vary");
    };
    return secondsFor([&] { encoder.encode(std::span(coded.sequence.frames).subspan(first, count), sink); });
  };
}

TimedCall timedCallOf(Decoder& decoder) {
  return [&decoder](const Coded& coded, size_t first, size_t count) {
    const PictureSink sink = [](size_t, const PictureView&) {};
    return secondsFor([&] { decoder.decode(std::span(coded.packets).subspan(first, count), sink); });
  };
}

Latency latencyOf(const TimedCall& call, const Coded& coded, const Budget& budget) {
  std::vector<double> keys;
  std::vector<double> others;
  passRate(budget, [&] {
    return secondsFor([&] {
      for (size_t i = 0; i < coded.packets.size(); ++i) {
        (coded.packets[i].kind == FrameKind::kKey ? keys : others).push_back(call(coded, i, 1));
      }
    });
  });
  if (others.empty()) return {.keyMedian = percentile(keys, 50)};
  return {percentile(others, 50), percentile(others, 99), percentile(keys, 50)};
}

Spread fpsOf(const TimedCall& call, const Coded& coded, const Budget& budget) {
  const size_t frames = coded.packets.size();
  return passRate(budget, [&] { return call(coded, 0, frames); }).times(static_cast<double>(frames));
}

// Of the clip once through: the whole file for our codecs, and the bare packets for a peer.
uint64_t clipBytes(std::optional<CodecId> codec, const Clip& clip, const Coded& coded) {
  if (!codec) {
    uint64_t bytes = 0;
    for (const Packet& packet : std::span(coded.packets).first(clip.times.size())) bytes += packet.data.size();
    return bytes;
  }
  DiscardingSink sink;
  Writer writer(sink, clip.metadata);
  writer.describe(*codec, clip.video);
  for (size_t i = 0; i < clip.times.size(); ++i) writer.writeFrame(coded.packets[i], clip.times[i]);
  writer.finish();
  return writer.bytes();
}

}  // namespace

Row measure(const Contender& contender, const Stage& stage, const Trial& trial) {
  const Clip& clip = stage.clip();
  const bool ours = contender.id.has_value();
  const MemoryGauge encoderGauge(trial.device);
  auto encoder = contender.makeEncoder();
  const Coded all = encodeAndKeep(*encoder, stage.loop(clip.allFrames(), encoder->batchFrames()));
  std::optional<Coded> changed;
  if (ours && clip.changed.size() < clip.pictures.size()) {
    changed = encodeAndKeep(*encoder, stage.loop(clip.changed, encoder->batchFrames()));
  }
  const auto speedOf = [&](const TimedCall& call, const MemoryGauge& gauge, uint64_t keptBytes) {
    Speed speed{.fps = fpsOf(call, all, trial.budget)};
    if (ours) speed.changedFps = changed ? fpsOf(call, *changed, trial.budget).median : speed.fps.median;
    if (trial.latency) speed.latency = latencyOf(call, all, trial.budget);
    speed.hostBytes = gauge.hostBytes(keptBytes);
    speed.deviceBytes = gauge.deviceBytes();
    return speed;
  };

  Row row;
  row.encode = speedOf(timedCallOf(*encoder, ours), encoderGauge, all.bytes + (changed ? changed->bytes : 0));
  row.bytes = clipBytes(contender.id, clip, all);
  encoder.reset();

  const MemoryGauge decoderGauge(trial.device);
  const auto decoder = contender.makeDecoder();
  decodeAndCompare(*decoder, stage, all);
  if (changed) decodeAndCompare(*decoder, stage, *changed);
  row.decode = speedOf(timedCallOf(*decoder), decoderGauge, 0);
  return row;
}

Row measureCodec(const CodecEntry& codec, const Stage& stage, const Trial& trial) {
  constexpr uint64_t kNoLimit = std::numeric_limits<uint64_t>::max();  // the packets are our own
  const PictureFormat& format = stage.clip().video.format;
  const EncoderSettings encoding{format, trial.effort, trial.scalar};
  const DecoderSettings decoding{format, stage.delivery(), kNoLimit, trial.scalar};
  return measure({[&] { return makeEncoder(codec.id, trial.device, encoding); },
                  [&] { return makeDecoder(codec.id, trial.device, decoding); }, codec.id},
                 stage, trial);
}

Row measureGpuPeer(const GpuPeer& peer, const Stage& stage, const Trial& trial) {
  const PictureFormat& format = stage.clip().video.format;
  return measure({[&] { return peer.makeEncoder(format); }, [&] { return peer.makeDecoder(format); }}, stage, trial);
}

Row measurePeer(const std::string& name, const Clip& clip, int threads, const Budget& budget) {
  const size_t frames = clip.pictures.size();
  Peer peer(name, clip.video.format, clip.pictures, threads);
  Row row;
  row.encode.fps = passRate(budget, [&] { return peer.encode(); }).times(static_cast<double>(frames));
  row.bytes = peer.bytes();
  expect(peer.verify([&](size_t number) { return clip.pictures.at(number).view(); }),
         "the decoded pixels differ from the source's");
  const auto decode = [&] { expect(peer.decode() == frames, "the decoder left frames out"); };
  row.decode.fps = passRate(budget, [&] { return secondsFor(decode); }).times(static_cast<double>(frames));
  return row;
}

}  // namespace rdv::bench
