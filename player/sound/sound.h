#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

#include "platform/threads/worker_thread.h"
#include "player/play/wake.h"
#include "player/sound/sound_track.h"

namespace rdv::player {

struct SoundWish {
  Clock clock;
  uint32_t track = 0;
  float volume = 1;  // 0 closes the device

  bool operator==(const SoundWish&) const = default;
};

// Plays one audio track on a thread of its own, in step with a clock.
class Sound {
 public:
  // Borrows both.
  Sound(ByteSource& source, const FrameTable& frameTable) : track_(source, frameTable) {}

  void start(const Wake& wake);
  void follow(const SoundWish& wish);
  // Why the track cannot be heard; given once for each track chosen.
  std::optional<std::string> takeTrouble();
  void rethrow() { worker_.rethrow(); }

 private:
  void run(const std::stop_token& stop, const Wake& wake);
  SoundWish awaitChange(const SoundWish& known, std::optional<std::chrono::milliseconds> patience,
                        const std::stop_token& stop);

  SoundTrack track_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  SoundWish wish_;
  std::optional<std::string> trouble_;
  WorkerThread worker_;
};

}  // namespace rdv::player
