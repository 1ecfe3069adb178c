#include "player/sound/sound_player.h"

#include "player/sound/sound_feed.h"

namespace rdv::player {
namespace {

// A silent device is closed after this long. It costs CPU time while it is open, but opening it again takes a moment.
constexpr std::chrono::milliseconds kIdleCloseDelay{500};

bool isAudible(const SoundSettings& settings) {
  const double speed = settings.clock.speed();
  return settings.clock.running() && settings.volume > 0 && speed >= Tempo::kSlowest && speed <= Tempo::kFastest;
}

}  // namespace

void SoundPlayer::start(const WakeCallback& wake) {
  worker_.start([this, wake](const std::stop_token& stop) { run(stop, wake); }, wake);
}

void SoundPlayer::follow(const SoundSettings& settings) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(settings_, settings) != settings) changed_.notify_one();
}

std::optional<std::string> SoundPlayer::takeFailure() {
  const std::lock_guard lock(mutex_);
  return std::exchange(failure_, std::nullopt);
}

// Waits until the settings differ from `known`, or until the timeout, and returns the current ones.
SoundSettings SoundPlayer::awaitChange(const SoundSettings& known, std::optional<std::chrono::milliseconds> timeout,
                                       const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const auto changed = [&] { return settings_ != known; };
  timeout ? changed_.wait_for(lock, stop, *timeout, changed) : changed_.wait(lock, stop, changed);
  return settings_;
}

void SoundPlayer::run(const std::stop_token& stop, const WakeCallback& wake) {
  std::unique_ptr<Speaker> speaker;
  SoundFeed feed(std::bind_front(&SoundTrack::read, &track_));
  std::optional<uint32_t> chosen;
  std::optional<uint32_t> failed;
  for (SoundSettings settings; !stop.stop_requested();) {
    if (!isAudible(settings) || failed == settings.track) {
      feed.restart();
      if (speaker) speaker->clear();
      const SoundSettings known =
          std::exchange(settings, awaitChange(settings, speaker ? std::optional(kIdleCloseDelay) : std::nullopt, stop));
      if (settings == known) speaker.reset();
      continue;
    }
    try {
      if (chosen != settings.track) {
        track_.choose(settings.track);
        chosen = settings.track;
        feed.restart();
      }
      if (!speaker) speaker = openSpeaker();
      feed.feed(*speaker, settings.clock, std::chrono::steady_clock::now(), settings.volume);
    } catch (const Error& error) {
      failed = settings.track;
      const std::lock_guard lock(mutex_);
      failure_ = "no sound: " + error.cause();
      wake();
    }
    settings = awaitChange(settings, SoundFeed::kPeriod, stop);
  }
}

}  // namespace rdv::player
