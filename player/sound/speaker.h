// The audio output device, behind an interface so that tests can replace it. SoundFeed fills its queue, and speaker.cpp
// implements it with SDL.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

namespace rdv::player {

// Plays interleaved samples from a queue, at the rate and with the channels of media/audio/audio_decoder.h.
class Speaker {
 public:
  virtual ~Speaker() = default;

  virtual void queue(std::span<const float> values) = 0;
  // Returns how many samples of each channel have not been played yet.
  [[nodiscard]] virtual int64_t queued() const = 0;
  virtual void clear() = 0;
};

// Opens the system's default device. Throws ErrorKind::kFailed with the cause.
std::unique_ptr<Speaker> openSpeaker();

}  // namespace rdv::player
