#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "core/track/placed_packet.h"

// Gives the packets of one audio track their exact positions, in samples, and finds which samples are hidden. Whatever
// cuts, joins, exports, compares or loads sound uses these positions. docs/sound.md states the rule for users.
//
// Timestamps alone are not exact: Matroska rounds them to milliseconds, and those of a live capture jitter. Counting
// samples alone would close real gaps. So the placer removes jitter with one second of look-ahead. A packet starts
// where the previous one ended, unless its timestamp and those of the next second all lie more than a millisecond away
// on the same side. That is a real gap or overlap, and the position then jumps.
namespace rdv {

class SoundPlacer {
 public:
  using Callback = std::function<void(PlacedPacket&&)>;

  explicit SoundPlacer(const Track& track);

  // Takes a packet with what its decoder has found: the rate, the channels and the number of samples. Packets are
  // emitted in order, once about a second of sound has followed them.
  void push(PlacedPacket sound, const Callback& callback);
  // `rest` stands for the samples that the decoder has held back. It is emitted last, unless it has none.
  void finish(PlacedPacket rest, const Callback& callback);

 private:
  void hideMarkedSamples(PlacedPacket& sound);
  [[nodiscard]] std::optional<int64_t> statedPosition(const PlacedPacket& sound) const;
  [[nodiscard]] int64_t jumpBeforeOldest(int64_t expected);
  void dropGuessedTime(PlacedPacket& sound);
  void hidePadding(PlacedPacket& sound) const;
  void emitOldest(const Callback& callback);

  Rational timeBase_;
  int statedRate_;
  bool exactTimestamps_;               // a cut or a join wrote the timestamps, so they are trusted as they are
  bool durationsHidePadding_;          // the time base is one sample, so a short duration can mark padding
  int64_t toSkip_;                     // samples still to hide at the front of the coming packets
  std::optional<int64_t> guessedPts_;  // the timestamp that FFmpeg would extrapolate for the next packet
  std::deque<PlacedPacket> waiting_;   // the look-ahead
  int64_t waitingSamples_ = 0;
  std::optional<int64_t> nextPosition_;  // the position after the last packet that was emitted
  int nextPositionRate_ = 0;             // the sample rate in which that position counts
  int64_t maxJitter_ = 0;                // the largest error so far that was judged to be jitter, in samples
};

}  // namespace rdv
