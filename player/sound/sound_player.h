// The player's sound thread, which plays one audio track in step with the playback clock. Playback owns it. The samples
// go from SoundTrack through SoundFeed to a Speaker.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

#include "platform/threads/worker_thread.h"
#include "player/play/clock.h"
#include "player/play/wake.h"
#include "player/sound/sound_track.h"

namespace rdv::player {

struct SoundSettings {
  Clock clock;
  uint32_t track = 0;
  float volume = 1;  // a linear gain; 0 closes the device

  bool operator==(const SoundSettings&) const = default;
};

class SoundPlayer {
 public:
  // Borrows the source and the table.
  SoundPlayer(ByteSource& source, const FrameTable& frameTable) : track_(source, frameTable) {}

  void start(const WakeCallback& wake);
  // Hands the current clock, track and volume to the thread.
  void follow(const SoundSettings& settings);
  // Returns why the track cannot be heard, once for each time that it fails.
  std::optional<std::string> takeFailure();
  void rethrow() { worker_.rethrow(); }

 private:
  void run(const std::stop_token& stop, const WakeCallback& wake);
  SoundSettings awaitChange(const SoundSettings& known, std::optional<std::chrono::milliseconds> timeout,
                            const std::stop_token& stop);

  SoundTrack track_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  SoundSettings settings_;
  std::optional<std::string> failure_;
  WorkerThread worker_;
};

}  // namespace rdv::player
