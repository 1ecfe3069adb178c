#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>

#include "media/audio/sound_packet.h"

// Gives the packets of one audio track their exact positions, in samples. Every job that cuts, joins, exports or
// compares sound uses these positions. docs/sound.md states the rule for users.
//
// Timestamps alone are not exact: Matroska rounds them to milliseconds, and those of a live capture jitter. Counting
// samples alone would close real gaps. So the timeline removes jitter with one second of look-ahead. A packet starts
// where the previous one ended, unless its timestamp and those of the next second all lie more than a millisecond away
// on the same side. That is a real gap or overlap, and the position then jumps.
namespace rdv {

class SampleCounter;

class SoundTimeline {
 public:
  using Callback = std::function<void(SoundPacket&&)>;

  // With `wantsFrames`, each packet is emitted with its decoded frames.
  SoundTimeline(const Track& track, bool wantsFrames);
  SoundTimeline(const SoundTimeline&) = delete;
  SoundTimeline& operator=(const SoundTimeline&) = delete;
  ~SoundTimeline();

  // Packets are emitted in order, once about a second of sound has followed them.
  void push(TrackPacket packet, const Callback& callback);
  void finish(const Callback& callback);

  // Decodes a packet of PCM or FLAC that was emitted without its frames.
  void ensureDecoded(SoundPacket& sound);

 private:
  [[nodiscard]] std::optional<int64_t> statedPosition(const SoundPacket& sound) const;
  [[nodiscard]] int64_t jumpBeforeOldest(int64_t expected);
  void dropGuessedTime(SoundPacket& sound);
  void hidePadding(SoundPacket& sound) const;
  void emitOldest(const Callback& callback);

  std::unique_ptr<SampleCounter> counter_;
  Rational timeBase_;
  int statedRate_;
  bool exactTimestamps_;               // a cut or a join wrote the timestamps, so they are trusted as they are
  bool durationsHidePadding_;          // the time base is one sample, so a short duration can mark padding
  std::optional<int64_t> guessedPts_;  // the timestamp that FFmpeg would extrapolate for the next packet
  std::deque<SoundPacket> waiting_;    // the look-ahead
  int64_t waitingSamples_ = 0;
  std::optional<int64_t> nextPosition_;  // the position after the last packet that was emitted
  int nextPositionRate_ = 0;             // the sample rate in which that position counts
  int64_t maxJitter_ = 0;                // the largest error so far that was judged to be jitter, in samples
};

}  // namespace rdv
