#include "player/sound/sound_feed.h"

#include <vector>

#include "player/sound/sound_track.h"

namespace rdv::player {
namespace {

constexpr int64_t kQueued = kSoundRate * 3 / 20;
constexpr int64_t kPiece = kSoundRate / 50;
// From the queue to the ear.
constexpr std::chrono::milliseconds kLatency{30};
// Less goes unnoticed, and a device takes a fiftieth of a second from the queue at once.
constexpr double kMaxDrift = kSoundRate * 0.06;

}  // namespace

void SoundFeed::feed(Speaker& speaker, const Clock& clock, Moment now, float volume) {
  const int64_t due = rescaleDown(clock.at(now + kLatency), kNanosecond, kSample);
  const double drift =
      static_cast<double>(given_ - speaker.queued()) - static_cast<double>(due - first_) / clock.speed();
  if (followed_ != clock || std::abs(drift) > kMaxDrift) {
    speaker.clear();
    followed_ = clock;
    tempo_.emplace(clock.speed());
    first_ = due;
    taken_ = given_ = 0;
  }
  std::vector<float> values(kPiece * kSoundChannels);
  for (int64_t wanted = kQueued - speaker.queued(); wanted > 0; taken_ += kPiece) {
    read_(first_ + taken_, values);
    std::vector<float> stretched = tempo_->stretch(values);
    for (float& value : stretched) value *= volume;
    speaker.queue(stretched);
    given_ += std::ssize(stretched) / kSoundChannels;
    wanted -= std::ssize(stretched) / kSoundChannels;
  }
}

}  // namespace rdv::player
