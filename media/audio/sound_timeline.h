#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>

#include "media/audio/sound_packet.h"

namespace rdv {

class SoundMeter;

// Gives the packets of one audio track their exact places. Every job that cuts, joins, exports or compares sound goes
// by these places.
//
// Timestamps alone will not do: Matroska rounds them to milliseconds, and those of a live capture jitter. Counting
// samples alone would close the gaps. So a packet follows the one before it, unless its timestamp and those of the next
// second all lie more than a millisecond away on the same side. Then there is a real gap or overlap.
class SoundTimeline {
 public:
  using Callback = std::function<void(SoundPacket&&)>;

  // With `wantsSamples`, each packet comes out with its decoded frames.
  SoundTimeline(const Track& track, bool wantsSamples);
  SoundTimeline(const SoundTimeline&) = delete;
  SoundTimeline& operator=(const SoundTimeline&) = delete;
  ~SoundTimeline();

  // Packets come out in order, about a second after they went in.
  void push(TrackPacket packet, const Callback& callback);
  void finish(const Callback& callback);

  // Decodes a packet of PCM or FLAC that came out without its frames.
  void decodeAlone(SoundPacket& sound);

 private:
  [[nodiscard]] std::optional<int64_t> statedPosition(const SoundPacket& sound) const;
  [[nodiscard]] int64_t correctionOfFirst(int64_t expected);
  void dropGuessedTime(SoundPacket& sound);
  void hidePadding(SoundPacket& sound) const;
  void releaseFirst(const Callback& callback);

  std::unique_ptr<SoundMeter> meter_;
  Rational timeBase_;
  int statedRate_;
  bool exact_;                         // the track's timestamps were made by this class
  bool durationsHidePadding_;          // a last packet that states less than it holds is padded
  std::optional<int64_t> guessedPts_;  // what a demuxer that has missed a change of rate makes up for the next packet
  std::deque<SoundPacket> waiting_;
  int64_t waitingSamples_ = 0;
  std::optional<int64_t> next_;  // the position after the last packet that came out
  int rate_ = 0;                 // of that position
  int64_t jitter_ = 0;           // the largest error so far that was none
};

}  // namespace rdv
