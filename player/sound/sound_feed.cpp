#include "player/sound/sound_feed.h"

#include <vector>

#include "player/sound/sound_track.h"

namespace rdv::player {
namespace {

constexpr int64_t kQueueSamples = kSoundRate * 3 / 20;  // The queue is filled up to 150 ms,
constexpr int64_t kBlockSamples = kSoundRate / 50;      // in blocks of 20 ms.
// The assumed time from the head of the queue to the ear.
constexpr std::chrono::milliseconds kLatency{30};
// A drift of less than 60 ms goes unnoticed. The limit must also exceed the 20 ms that a device takes from the queue at
// once.
constexpr double kMaxDrift = kSoundRate * 0.06;

}  // namespace

void SoundFeed::feed(Speaker& speaker, const Clock& clock, TimePoint now, float volume) {
  const int64_t due = rescaleDown(clock.at(now + kLatency), kNanosecondTimeBase, kSample);
  const double drift =
      static_cast<double>(samplesQueued_ - speaker.queued()) - static_cast<double>(due - first_) / clock.speed();
  if (followed_ != clock || std::abs(drift) > kMaxDrift) {
    speaker.clear();
    followed_ = clock;
    tempo_.emplace(clock.speed());
    first_ = due;
    samplesRead_ = samplesQueued_ = 0;
  }
  std::vector<float> values(kBlockSamples * kSoundChannels);
  for (int64_t wanted = kQueueSamples - speaker.queued(); wanted > 0; samplesRead_ += kBlockSamples) {
    read_(first_ + samplesRead_, values);
    std::vector<float> stretched = tempo_->stretch(values);
    for (float& value : stretched) value *= volume;
    speaker.queue(stretched);
    samplesQueued_ += std::ssize(stretched) / kSoundChannels;
    wanted -= std::ssize(stretched) / kSoundChannels;
  }
}

}  // namespace rdv::player
