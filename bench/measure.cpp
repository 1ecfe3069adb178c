#include "bench/measure.h"

#include <algorithm>
#include <limits>

#include "bench/timing.h"
#include "container/writer.h"
#include "gpu/device.h"
#include "media/peer.h"

namespace rdv::bench {
namespace {

// A sequence with its packets.
struct Coded {
  Sequence sequence;
  std::vector<std::vector<uint8_t>> bytes;
  std::vector<Packet> packets;
};

class DiscardingSink final : public ByteSink {
 public:
  void write(std::span<const uint8_t> /*bytes*/) override {}
};

void check(bool holds, const char* cause) {
  if (!holds) throw Error(Fault::kMismatch, cause);
}

// Tells how much device memory has been taken since it was made.
class DeviceGauge {
 public:
  explicit DeviceGauge(CudaIndex device) : active_(device.has_value()), before_(active_ ? gpu::usedDeviceBytes() : 0) {}

  [[nodiscard]] std::optional<uint64_t> taken() const {
    if (!active_) return std::nullopt;
    return std::max(gpu::usedDeviceBytes(), before_) - before_;
  }

 private:
  bool active_;
  size_t before_;
};

// Also warms the encoder up.
Coded encodeAndKeep(Encoder& encoder, Sequence sequence) {
  Coded coded{std::move(sequence)};
  encoder.encode(coded.sequence.frames, [&](const Packet& packet) {
    coded.packets.push_back(
        {packet.kind, packet.digest, coded.bytes.emplace_back(packet.data.begin(), packet.data.end())});
  });
  check(coded.packets.size() == coded.sequence.frames.size(), "the encoder did not give one packet for each frame");
  return coded;
}

// Also warms the decoder up.
void decodeAndCompare(Decoder& decoder, const Stage& stage, const Coded& coded) {
  size_t next = 0;
  decoder.decode(coded.packets, [&](size_t index, const PictureView& picture) {
    const size_t number = coded.sequence.numbers.at(next);
    if (index == next++ && stage.holds(picture, number)) return;
    throw Error(Fault::kMismatch, "the decoded pixels differ from the source's").atFrame(static_cast<int64_t>(number));
  });
  check(next == coded.packets.size(), "the decoder left frames out");
}

// Codes `count` frames from `first` in one call, and returns the seconds that it took.
using TimedCall = std::function<double(const Coded& coded, size_t first, size_t count)>;

TimedCall timedCallOf(Encoder& encoder) {
  return [&encoder](const Coded& coded, size_t first, size_t count) {
    size_t next = first;
    const PacketSink sink = [&](const Packet& packet) {
      const Packet& kept = coded.packets.at(next++);
      check(packet.digest == kept.digest && packet.data.size() == kept.data.size(), "the encoder's packets vary");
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

Latency latencyOf(const TimedCall& call, const Coded& coded, double seconds) {
  std::vector<double> keys;
  std::vector<double> others;
  passRate(seconds, [&] {
    return secondsFor([&] {
      for (size_t i = 0; i < coded.packets.size(); ++i) {
        (coded.packets[i].kind == FrameKind::kKey ? keys : others).push_back(call(coded, i, 1));
      }
    });
  });
  if (others.empty()) return {.keyMedian = percentile(keys, 50)};
  return {percentile(others, 50), percentile(others, 99), percentile(keys, 50)};
}

Speed speedOf(const TimedCall& call, const Coded& all, const std::optional<Coded>& changed, const Trial& trial) {
  const auto fps = [&](const Coded& coded) {
    const size_t frames = coded.packets.size();
    return static_cast<double>(frames) * passRate(trial.seconds, [&] { return call(coded, 0, frames); });
  };
  Speed speed{.fps = fps(all)};
  speed.changedFps = changed ? fps(*changed) : speed.fps;
  if (trial.latency) speed.latency = latencyOf(call, all, trial.seconds);
  return speed;
}

uint64_t fileBytes(CodecId codec, const Clip& clip, const Coded& coded) {
  DiscardingSink sink;
  Writer writer(sink, clip.metadata);
  writer.describe(codec, clip.video);
  for (size_t i = 0; i < clip.times.size(); ++i) writer.writeFrame(coded.packets[i], clip.times[i]);
  writer.finish();
  return writer.bytes();
}

}  // namespace

Row measureCodec(const CodecEntry& codec, const Stage& stage, const Trial& trial) {
  const Clip& clip = stage.clip();
  Row row;

  const DeviceGauge encoderGauge(trial.device);
  auto encoder = makeEncoder(codec, trial.device, {clip.video.format, trial.effort, trial.plain});
  const Coded all = encodeAndKeep(*encoder, stage.loop(clip.allFrames(), encoder->batchFrames()));
  std::optional<Coded> changed;
  if (clip.changed.size() < clip.pictures.size()) {
    changed = encodeAndKeep(*encoder, stage.loop(clip.changed, encoder->batchFrames()));
  }
  row.bytes = fileBytes(codec.id, clip, all);
  row.encode = speedOf(timedCallOf(*encoder), all, changed, trial);
  row.encode.deviceBytes = encoderGauge.taken();
  encoder.reset();

  const DeviceGauge decoderGauge(trial.device);
  constexpr uint64_t kNoLimit = std::numeric_limits<uint64_t>::max();  // the packets are our own
  const auto decoder = makeDecoder(codec, trial.device, {clip.video.format, stage.delivery(), kNoLimit, trial.plain});
  decodeAndCompare(*decoder, stage, all);
  if (changed) decodeAndCompare(*decoder, stage, *changed);
  row.decode = speedOf(timedCallOf(*decoder), all, changed, trial);
  row.decode.deviceBytes = decoderGauge.taken();
  return row;
}

Row measurePeer(const std::string& name, const Clip& clip, int threads, double seconds) {
  const auto frames = static_cast<double>(clip.pictures.size());
  std::optional<Peer> peer;
  Row row;
  row.encode.fps = frames * passRate(seconds, [&] {
                     peer.emplace(name, clip.video.format, threads);
                     for (const Picture& picture : clip.pictures) peer->encode(picture.view());
                     peer->finish();
                     return peer->encodeSeconds();
                   });
  row.bytes = peer->bytes();
  check(peer->verify([&](size_t number) { return clip.pictures.at(number).view(); }),
        "the decoded pixels differ from the source's");
  row.decode.fps =
      frames * passRate(seconds, [&] {
        return secondsFor([&] { check(peer->decode() == clip.pictures.size(), "the decoder left frames out"); });
      });
  return row;
}

}  // namespace rdv::bench
