#include "media/audio/sound_timeline.h"

#include <utility>

#include "media/audio/sample_counter.h"

namespace rdv {

SoundTimeline::SoundTimeline(const Track& track, bool wantsFrames)
    : counter_(std::make_unique<SampleCounter>(track, wantsFrames)), placer_(track) {}

SoundTimeline::~SoundTimeline() = default;

void SoundTimeline::ensureDecoded(SoundPacket& sound) { counter_->ensureDecoded(sound); }

PlacedPacket SoundTimeline::setFramesAside(SoundPacket sound) {
  waitingFrames_.push_back(std::move(sound.frames));
  return std::move(static_cast<PlacedPacket&>(sound));
}

SoundPlacer::Callback SoundTimeline::withFrames(const Callback& callback) {
  return [&](PlacedPacket&& placed) {
    SoundPacket sound{std::move(placed), std::move(waitingFrames_.front())};
    waitingFrames_.pop_front();
    callback(std::move(sound));
  };
}

void SoundTimeline::push(TrackPacket packet, const Callback& callback) {
  placer_.push(setFramesAside(counter_->measure(std::move(packet))), withFrames(callback));
}

void SoundTimeline::finish(const Callback& callback) {
  placer_.finish(setFramesAside(counter_->drain()), withFrames(callback));
  waitingFrames_.clear();
}

}  // namespace rdv
