// Synchronises sound with the picture, for SoundPlayer. It keeps a speaker's queue filled with the samples that the
// running clock calls for, time-stretched to the clock's speed.
//
// The clock is the master, and the sound card follows. Each call compares the samples that the speaker has played with
// the time that has passed. If they have drifted too far apart, or the clock was changed, the queue is cleared and
// filled again from the right place.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "media/audio/tempo.h"
#include "player/play/clock.h"
#include "player/sound/speaker.h"

namespace rdv::player {

class SoundFeed {
 public:
  // Fills `values` with interleaved samples, starting at sample `first` of the recording.
  using Read = std::function<void(int64_t first, std::span<float> values)>;

  // `feed` must be called at least this often.
  static constexpr std::chrono::milliseconds kPeriod{40};

  explicit SoundFeed(Read read) : read_(std::move(read)) {}

  void feed(Speaker& speaker, const Clock& clock, TimePoint now, float volume);
  // Makes the next `feed` start afresh. Call it when the speaker's queue no longer holds what was fed.
  void restart() { followed_.reset(); }

 private:
  Read read_;
  std::optional<Clock> followed_;  // the clock as it was at the last start
  std::optional<Tempo> tempo_;
  int64_t first_ = 0;          // the recording's sample at the last start
  int64_t samplesRead_ = 0;    // samples read from the recording since then
  int64_t samplesQueued_ = 0;  // samples given to the speaker since then
};

}  // namespace rdv::player
