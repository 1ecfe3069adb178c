#pragma once

#include <cstdint>
#include <memory>
#include <span>

namespace rdv::player {

// Plays the sound of media/audio/audio_decoder.h from a queue.
class Speaker {
 public:
  virtual ~Speaker() = default;

  virtual void queue(std::span<const float> values) = 0;
  // The samples that it has not yet played.
  [[nodiscard]] virtual int64_t queued() const = 0;
  virtual void clear() = 0;
};

// The system's default. Throws ErrorKind::kFailed with the cause.
std::unique_ptr<Speaker> openSpeaker();

}  // namespace rdv::player
