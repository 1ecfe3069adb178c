#pragma once

#include <cstdint>

#include "core/stream.h"

// The packet type that SoundPlacer produces.
namespace rdv {

// An audio packet with its exact position in time. Hidden samples are decoded but never played: they are an encoder's
// priming and padding, or what a cut or an edit list has left out.
struct PlacedPacket {
  TrackPacket packet;
  int rate = 0;
  int channels = 0;
  int64_t position = 0;     // of its first sample, hidden or not, in samples from timestamp 0
  int64_t samples = 0;      // per channel, including the hidden ones
  int64_t hiddenFront = 0;  // equals `samples` if all are hidden
  int64_t hiddenBack = 0;
  int64_t skippedByDecoder = 0;  // how many samples the decoder asks to have hidden, from this packet's start on
  bool undecodable = false;      // the decoder rejected it, or there is no decoder

  [[nodiscard]] Rational sampleTimeBase() const { return {1, rate}; }
  [[nodiscard]] bool audible() const { return hiddenFront + hiddenBack < samples; }
  [[nodiscard]] int64_t audibleBegin() const { return position + hiddenFront; }
  [[nodiscard]] int64_t audibleEnd() const { return position + samples - hiddenBack; }
  [[nodiscard]] Nanoseconds timeOf(int64_t samplePosition) const {
    return toNanoseconds(samplePosition, sampleTimeBase());
  }

  // Hides at least `front` samples at the start and `back` samples at the end.
  void hide(int64_t front, int64_t back);
  // Returns a copy of `packet` whose timestamps come from `position`, in `timeBase`. Its discard flag and side data
  // mark exactly its own hidden samples, and none of the following packets.
  [[nodiscard]] TrackPacket withExactTimes(Rational timeBase) const;
};

// The value of the side data "skip_samples" (docs/format/side-data.md), which marks hidden samples.
struct SkipSamples {
  uint32_t front = 0;  // may reach into the packets that follow
  uint32_t back = 0;

  static SkipSamples of(const TrackPacket& packet);
  // Replaces the packet's side data of this name, or removes it if both counts are 0.
  void storeIn(TrackPacket& packet) const;
};

}  // namespace rdv
