#include "bindings/gstreamer/tracks/packet_samples.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "bindings/gstreamer/tracks/flac_frames.h"
#include "bindings/gstreamer/tracks/track_caps.h"
#include "core/track/track_info.h"

namespace rdv::gst {
namespace {

using Bytes = std::span<const uint8_t>;

// Reads a packet's first bytes (RFC 6716, section 3.1). The result is at 48 kHz.
int64_t opusSamples(Bytes packet) {
  constexpr std::array kSilkSamples{480, 960, 1920, 2880};
  const int mode = packet[0] >> 3;
  const int frameSamples = mode < 12 ? kSilkSamples[mode % 4] : mode < 16 ? 480 << mode % 2 : 120 << mode % 4;
  const int code = packet[0] & 3;
  if (code < 3) return frameSamples * (code == 0 ? 1 : 2);
  return packet.size() < 2 ? 0 : frameSamples * (packet[1] & 0x3f);
}

// Returns 0 if the framing does not tell.
int64_t countSamples(const Track& track, Bytes data, int rate) {
  if (const size_t frameBytes = pcmFrameBytes(track)) return static_cast<int64_t>(data.size() / frameBytes);
  if (track.codec == "flac") return flacSamples(data);
  if (track.codec == "opus") return opusSamples(data) * rate / 48'000;
  if (track.codec == "mp2" || track.codec == "mp3") return track.codec == "mp3" && rate < 32'000 ? 576 : 1152;
  if (track.codec == "ac3") return 1536;
  return track.codec == "aac" ? std::min<int64_t>(numberParameterOf(track, "frame_size"), UINT16_MAX) : 0;
}

}  // namespace

PlacedPacket measureSound(const Track& track, TrackPacket packet) {
  PlacedPacket sound{.rate = sampleRateOf(track)};
  sound.samples = countSamples(track, packet.data, sound.rate);
  if (sound.samples == 0) {
    // The duration leaves out the samples that are hidden at the end.
    const int64_t stated = rescaleNearest(packet.duration, track.timeBase, sound.sampleTimeBase());
    sound.samples = std::clamp<int64_t>(stated, 0, INT32_MAX) + SkipSamples::of(packet).back;
  }
  sound.packet = std::move(packet);
  return sound;
}

}  // namespace rdv::gst
