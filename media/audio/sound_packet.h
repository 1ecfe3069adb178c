#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/stream.h"

struct AVFrame;

namespace rdv {

// An audio packet with its exact place in time. Hidden samples are decoded but never played: they are an encoder's
// priming and padding, or what a cut or an edit list has left out.
struct SoundPacket {
  TrackPacket packet;
  std::vector<std::shared_ptr<AVFrame>> frames;  // its decoded samples, where they were asked for or needed
  int rate = 0;
  int channels = 0;
  int64_t position = 0;  // of its first sample, hidden or not, in samples from timestamp 0
  int64_t samples = 0;
  int64_t hiddenFront = 0;  // equals `samples` where all are hidden
  int64_t hiddenBack = 0;
  bool broken = false;  // the decoder has rejected it

  [[nodiscard]] Rational sample() const { return {1, rate}; }
  [[nodiscard]] bool audible() const { return hiddenFront + hiddenBack < samples; }
  [[nodiscard]] int64_t audibleBegin() const { return position + hiddenFront; }
  [[nodiscard]] int64_t audibleEnd() const { return position + samples - hiddenBack; }
  [[nodiscard]] Nanoseconds timeOf(int64_t place) const { return toNanoseconds(place, sample()); }

  // Hides at least that many samples at each end.
  void hide(int64_t front, int64_t back);
  // Returns the packet with these times, in that time base, and with its hidden samples stated on it alone.
  [[nodiscard]] TrackPacket restated(Rational timeBase) const;
};

// The value of the side data "skip_samples".
struct SkipSamples {
  uint32_t front = 0;  // may reach into the packets that follow
  uint32_t back = 0;

  static SkipSamples of(const TrackPacket& packet);
  void setIn(TrackPacket& packet) const;
};

}  // namespace rdv
