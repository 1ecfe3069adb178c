#include "player/sound/sound.h"

#include "player/sound/sound_feed.h"

namespace rdv::player {
namespace {

// An open device costs CPU time even in silence, but opening it again takes a moment.
constexpr std::chrono::milliseconds kKeptOpen{500};

bool audible(const SoundWish& wish) {
  const double speed = wish.clock.speed();
  return wish.clock.running() && wish.volume > 0 && speed >= Tempo::kSlowest && speed <= Tempo::kFastest;
}

}  // namespace

void Sound::start(const Wake& wake) {
  worker_.start([this, wake](const std::stop_token& stop) { run(stop, wake); }, wake);
}

void Sound::follow(const SoundWish& wish) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(wish_, wish) != wish) changed_.notify_one();
}

std::optional<std::string> Sound::takeTrouble() {
  const std::lock_guard lock(mutex_);
  return std::exchange(trouble_, std::nullopt);
}

SoundWish Sound::awaitChange(const SoundWish& known, std::optional<std::chrono::milliseconds> patience,
                             const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const auto changed = [&] { return wish_ != known; };
  patience ? changed_.wait_for(lock, stop, *patience, changed) : changed_.wait(lock, stop, changed);
  return wish_;
}

void Sound::run(const std::stop_token& stop, const Wake& wake) {
  std::unique_ptr<Speaker> speaker;
  SoundFeed feed(std::bind_front(&SoundTrack::read, &track_));
  std::optional<uint32_t> chosen;
  std::optional<uint32_t> failed;
  for (SoundWish wish; !stop.stop_requested();) {
    if (!audible(wish) || failed == wish.track) {
      feed.restart();
      if (speaker) speaker->clear();
      const SoundWish known =
          std::exchange(wish, awaitChange(wish, speaker ? std::optional(kKeptOpen) : std::nullopt, stop));
      if (wish == known) speaker.reset();
      continue;
    }
    try {
      if (chosen != wish.track) {
        track_.choose(wish.track);
        chosen = wish.track;
        feed.restart();
      }
      if (!speaker) speaker = openSpeaker();
      feed.feed(*speaker, wish.clock, std::chrono::steady_clock::now(), wish.volume);
    } catch (const Error& error) {
      failed = wish.track;
      const std::lock_guard lock(mutex_);
      trouble_ = "no sound: " + error.cause();
      wake();
    }
    wish = awaitChange(wish, SoundFeed::kPeriod, stop);
  }
}

}  // namespace rdv::player
