#include "bench/measure.h"

#include <limits>

#include "bench/ffmpeg_peer.h"
#include "bench/memory_gauge.h"
#include "bench/round_trip.h"
#include "container/writer.h"

namespace rdv::bench {
namespace {

class DiscardingSink final : public ByteSink {
 public:
  void write(std::span<const uint8_t> /*bytes*/) override {}
};

// Encodes or decodes `count` frames from `first` in one call, and returns the seconds that it took.
using TimedCall = std::function<double(const EncodedSequence& encoded, size_t first, size_t count)>;

// If `deterministic`, each packet's digest and size are checked against the first pass. Only our own encoders promise
// that.
TimedCall makeTimedCall(Encoder& encoder, bool deterministic) {
  return [&encoder, deterministic](const EncodedSequence& encoded, size_t first, size_t count) {
    size_t next = first;
    const PacketSink sink = [&](const Packet& packet) {
      const Packet& kept = encoded.packets.at(next++);
      expect(!deterministic || (packet.digest == kept.digest && packet.data.size() == kept.data.size()),
             "the encoder's packets vary");
    };
    return secondsFor([&] { encoder.encode(std::span(encoded.sequence.frames).subspan(first, count), sink); });
  };
}

TimedCall makeTimedCall(Decoder& decoder) {
  return [&decoder](const EncodedSequence& encoded, size_t first, size_t count) {
    const PictureSink sink = [](size_t, const PictureView&) {};
    return secondsFor([&] { decoder.decode(std::span(encoded.packets).subspan(first, count), sink); });
  };
}

Latency measureLatency(const TimedCall& call, const EncodedSequence& encoded, const TimeBudget& budget) {
  std::vector<double> keys;
  std::vector<double> others;
  measurePassRate(budget, [&] {
    return secondsFor([&] {
      for (size_t i = 0; i < encoded.packets.size(); ++i) {
        (encoded.packets[i].kind == FrameKind::kKey ? keys : others).push_back(call(encoded, i, 1));
      }
    });
  });
  if (others.empty()) return {.keyMedian = percentile(keys, 50)};
  return {percentile(others, 50), percentile(others, 99), percentile(keys, 50)};
}

RepeatStats measureFps(const TimedCall& call, const EncodedSequence& encoded, const TimeBudget& budget) {
  const size_t frames = encoded.packets.size();
  return measurePassRate(budget, [&] { return call(encoded, 0, frames); }).scaled(static_cast<double>(frames));
}

// Returns the encoded size of one pass through the clip, even if the timed sequence repeats it. That is the whole .rdv
// file for our codecs, and the bare packets for the codecs that we compare with.
uint64_t encodedClipBytes(std::optional<CodecId> codec, const Clip& clip, const EncodedSequence& encoded) {
  if (!codec) {
    uint64_t bytes = 0;
    for (const Packet& packet : std::span(encoded.packets).first(clip.times.size())) bytes += packet.data.size();
    return bytes;
  }
  DiscardingSink sink;
  Writer writer(sink, clip.metadata);
  writer.describe(*codec, clip.video);
  for (size_t i = 0; i < clip.times.size(); ++i) writer.writeFrame(encoded.packets[i], clip.times[i]);
  writer.finish();
  return writer.bytes();
}

}  // namespace

ResultRow measure(const CodecFactory& factory, const StagedClip& staged, const MeasureOptions& options) {
  const Clip& clip = staged.clip();
  const bool ours = factory.id.has_value();
  const MemoryGauge encoderGauge(options.device);
  auto encoder = factory.makeEncoder();
  const EncodedSequence all = encodeAndKeep(*encoder, staged.loop(clip.allFrames(), encoder->batchFrames()));
  std::optional<EncodedSequence> changed;
  if (ours && clip.changed.size() < clip.pictures.size()) {
    changed = encodeAndKeep(*encoder, staged.loop(clip.changed, encoder->batchFrames()));
  }
  const auto measureSpeed = [&](const TimedCall& call, const MemoryGauge& gauge, uint64_t keptBytes) {
    Speed speed{.fps = measureFps(call, all, options.budget)};
    if (ours) speed.fpsWithoutRepeats = changed ? measureFps(call, *changed, options.budget).median : speed.fps.median;
    if (options.latency) speed.latency = measureLatency(call, all, options.budget);
    speed.hostBytes = gauge.hostBytes(keptBytes);
    speed.deviceBytes = gauge.deviceBytes();
    return speed;
  };

  ResultRow row;
  row.encode = measureSpeed(makeTimedCall(*encoder, ours), encoderGauge, all.bytes + (changed ? changed->bytes : 0));
  row.bytes = encodedClipBytes(factory.id, clip, all);
  encoder.reset();

  const MemoryGauge decoderGauge(options.device);
  const auto decoder = factory.makeDecoder();
  decodeAndCompare(*decoder, staged, all);
  if (changed) decodeAndCompare(*decoder, staged, *changed);
  row.decode = measureSpeed(makeTimedCall(*decoder), decoderGauge, 0);
  return row;
}

ResultRow measureCodec(const CodecEntry& codec, const StagedClip& staged, const MeasureOptions& options) {
  constexpr uint64_t kNoLimit = std::numeric_limits<uint64_t>::max();  // the packets are our own
  const PictureFormat& format = staged.clip().video.format;
  const EncoderSettings encoding{format, options.effort, options.scalar};
  const DecoderSettings decoding{format, staged.delivery(), kNoLimit, options.scalar};
  return measure({[&] { return makeEncoder(codec.id, options.device, encoding); },
                  [&] { return makeDecoder(codec.id, options.device, decoding); }, codec.id},
                 staged, options);
}

ResultRow measureGpuPeer(const GpuPeer& peer, const StagedClip& staged, const MeasureOptions& options) {
  const PictureFormat& format = staged.clip().video.format;
  return measure({[&] { return peer.makeEncoder(format); }, [&] { return peer.makeDecoder(format); }}, staged, options);
}

ResultRow measureFfmpegPeer(const std::string& name, const Clip& clip, int threads, const TimeBudget& budget) {
  const size_t frames = clip.pictures.size();
  FfmpegPeer peer(name, clip.video.format, clip.pictures, threads);
  ResultRow row;
  row.encode.fps = measurePassRate(budget, [&] { return peer.encode(); }).scaled(static_cast<double>(frames));
  row.bytes = peer.bytes();
  expect(peer.verify([&](size_t number) { return clip.pictures.at(number).view(); }),
         "the decoded pixels differ from the source's");
  const auto decode = [&] { expect(peer.decode() == frames, "the decoder left frames out"); };
  row.decode.fps = measurePassRate(budget, [&] { return secondsFor(decode); }).scaled(static_cast<double>(frames));
  return row;
}

}  // namespace rdv::bench
