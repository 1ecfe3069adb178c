#include "media/audio/sound_timeline.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/time_base.h"
#include "media/audio/sound_meter.h"
#include "media/tracks/track_info.h"

namespace rdv {
namespace {

// Far beyond any recording, and small enough that sums of positions cannot overflow.
constexpr int64_t kMaxPosition = int64_t{1} << 56;
// Bounds the memory where packets hold few samples or none.
constexpr size_t kMaxWaitingPackets = 512;

}  // namespace

SoundTimeline::SoundTimeline(const Track& track, bool wantsSamples)
    : meter_(std::make_unique<SoundMeter>(track, wantsSamples)),
      timeBase_(track.timeBase),
      statedRate_(sampleRateOf(track)),
      exact_(isEdited(track)),
      durationsHidePadding_(!exact_ && track.timeBase == Rational{1, sampleRateOf(track)}) {}

SoundTimeline::~SoundTimeline() = default;

void SoundTimeline::decodeAlone(SoundPacket& sound) { meter_->decodeAlone(sound); }

void SoundTimeline::push(TrackPacket packet, const Callback& callback) {
  SoundPacket sound = meter_->measure(std::move(packet));
  dropGuessedTime(sound);
  // An edit list ends one stretch and starts the next with hidden packets.
  if (!waiting_.empty() && sound.packet.discard) hidePadding(waiting_.back());
  waitingSamples_ += sound.samples;
  waiting_.push_back(std::move(sound));
  while (waitingSamples_ - waiting_.front().samples > waiting_.front().rate || waiting_.size() > kMaxWaitingPackets) {
    releaseFirst(callback);
  }
}

void SoundTimeline::finish(const Callback& callback) {
  if (!waiting_.empty()) hidePadding(waiting_.back());
  if (SoundPacket rest = meter_->drain(); rest.samples > 0) {
    if (!waiting_.empty() && waiting_.back().hiddenBack > 0) rest.hide(rest.samples, 0);
    waiting_.push_back(std::move(rest));
  }
  while (!waiting_.empty()) releaseFirst(callback);
}

// A transport stream states the times of only some packets. FFmpeg counts on from those, always at the first rate.
void SoundTimeline::dropGuessedTime(SoundPacket& sound) {
  TrackPacket& packet = sound.packet;
  const std::optional<int64_t> guessed = std::exchange(guessedPts_, std::nullopt);
  if (exact_ || !packet.pts || statedRate_ == 0 || sound.rate == statedRate_) return;
  const auto near = [](int64_t a, int64_t b) { return std::abs(av_sat_sub64(a, b) / 2) <= 1; };
  if (near(packet.duration, rescaleNearest(sound.samples, {1, statedRate_}, timeBase_))) {
    guessedPts_ = av_sat_add64(*packet.pts, packet.duration);
  }
  if (guessed && near(*packet.pts, *guessed)) packet.pts = packet.dts = std::nullopt;
}

// MP4 marks an encoder's padding only by a short duration.
void SoundTimeline::hidePadding(SoundPacket& sound) const {
  if (!durationsHidePadding_ || sound.rate != timeBase_.den || sound.packet.duration <= 0) return;
  if (sound.hiddenFront == 0 && sound.hiddenBack == 0) sound.hide(0, sound.samples - sound.packet.duration);
}

std::optional<int64_t> SoundTimeline::statedPosition(const SoundPacket& sound) const {
  const std::optional<int64_t> ticks = sound.packet.pts ? sound.packet.pts : sound.packet.dts;
  if (!ticks) return std::nullopt;
  const int64_t position = std::clamp(rescaleNearest(*ticks, timeBase_, sound.sample()), -kMaxPosition, kMaxPosition);
  if (exact_ || !sound.audible()) return position;
  // A demuxer moves the first packet back by the hidden samples, rounded to a tick. This undoes that rounding.
  const int64_t hiddenTicks = rescaleNearest(sound.hiddenFront, sound.sample(), timeBase_);
  return position + rescaleNearest(hiddenTicks, timeBase_, sound.sample()) - sound.hiddenFront;
}

int64_t SoundTimeline::correctionOfFirst(int64_t expected) {
  const SoundPacket& first = waiting_.front();
  const int64_t error = statedPosition(first).value_or(expected) - expected;
  const int64_t millisecond = first.rate / 1000 + 1;
  if (exact_) return error;
  if (std::abs(error) <= millisecond) return 0;
  int64_t least = error;
  int64_t most = error;
  int64_t ahead = 0;
  for (const SoundPacket& sound : waiting_) {
    const int64_t own = statedPosition(sound).value_or(expected + ahead + error) - (expected + ahead);
    // What follows a further jump says nothing about this packet.
    if (sound.rate != first.rate || sound.audible() != first.audible() || std::abs(own - error) > first.rate / 10)
      break;
    least = std::min(least, own);
    most = std::max(most, own);
    ahead += sound.samples;
  }
  // Few packets can all be off by chance, as at the end of a track.
  const int64_t tolerance = ahead < first.rate / 2 ? std::max(millisecond, jitter_) : millisecond;
  if (least > tolerance) return error - least <= millisecond ? error : least;
  // Some encoders date their padded last packet back.
  const bool isLast = waiting_.size() == 1 && -error < first.samples;
  if (most < -tolerance && !isLast) return most - error <= millisecond ? error : most;
  jitter_ = std::max(jitter_, std::abs(error));
  return 0;
}

void SoundTimeline::releaseFirst(const Callback& callback) {
  SoundPacket& first = waiting_.front();
  if (next_) {
    const int64_t expected = rescaleNearest(*next_, {1, rate_}, first.sample());
    first.position = expected + correctionOfFirst(expected);
  } else {
    first.position = statedPosition(first).value_or(0);
  }
  if (first.samples > 0) {
    next_ = first.position + first.samples;
    rate_ = first.rate;
  }
  SoundPacket sound = std::move(first);
  waiting_.pop_front();
  waitingSamples_ -= sound.samples;
  callback(std::move(sound));
}

}  // namespace rdv
