#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "media/audio/tempo.h"
#include "player/play/clock.h"
#include "player/sound/speaker.h"

namespace rdv::player {

// Keeps a speaker's queue filled with the samples that a running clock calls for. The clock leads: a sound card that
// drifts from it is put back in step.
class SoundFeed {
 public:
  using Read = std::function<void(int64_t first, std::span<float> values)>;

  // It must be called at least this often.
  static constexpr std::chrono::milliseconds kPeriod{40};

  explicit SoundFeed(Read read) : read_(std::move(read)) {}

  void feed(Speaker& speaker, const Clock& clock, Moment now, float volume);
  // The speaker's queue no longer holds what was fed.
  void restart() { followed_.reset(); }

 private:
  Read read_;
  std::optional<Clock> followed_;
  std::optional<Tempo> tempo_;
  int64_t first_ = 0;  // the recording's sample with which it last started
  int64_t taken_ = 0;  // since then, from the recording
  int64_t given_ = 0;  // and to the speaker
};

}  // namespace rdv::player
