#include "core/track/sound_placer.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/time_base.h"
#include "core/track/side_data_names.h"
#include "core/track/track_info.h"

namespace rdv {
namespace {

// This lies far beyond any recording, and is small enough that sums of positions cannot overflow.
constexpr int64_t kMaxPosition = int64_t{1} << 56;
// This bounds the look-ahead when packets hold few samples or none.
constexpr size_t kMaxWaitingPackets = 512;

// Keeps a forged time so small that the sum or the difference of two cannot overflow.
int64_t bounded(int64_t ticks) { return std::clamp(ticks, INT64_MIN / 4, INT64_MAX / 4); }

}  // namespace

SoundPlacer::SoundPlacer(const Track& track)
    : timeBase_(track.timeBase),
      statedRate_(sampleRateOf(track)),
      exactTimestamps_(isEdited(track)),
      durationsHidePadding_(!exactTimestamps_ && track.timeBase == Rational{1, sampleRateOf(track)}),
      // FFmpeg 5 reports Matroska's codec delay in this parameter, but does not mark the packets with it.
      toSkip_(exactTimestamps_ ? 0 : numberParameterOf(track, parameter::kInitialPadding)) {}

void SoundPlacer::hideMarkedSamples(PlacedPacket& sound) {
  const SkipSamples skip = SkipSamples::of(sound.packet);
  toSkip_ = std::max(skip.front > 0 ? int64_t{skip.front} : toSkip_, sound.skippedByDecoder);
  sound.hide(sound.packet.discard ? sound.samples : toSkip_, skip.back);
  toSkip_ = std::max<int64_t>(toSkip_ - sound.samples, 0);
}

void SoundPlacer::push(PlacedPacket sound, const Callback& callback) {
  // The stated duration is the only clue to the length of an undecodable packet.
  if (sound.undecodable && sound.samples == 0) {
    sound.samples =
        std::clamp<int64_t>(rescaleNearest(sound.packet.duration, timeBase_, sound.sampleTimeBase()), 0, INT32_MAX);
  }
  hideMarkedSamples(sound);
  dropGuessedTime(sound);
  // A discarded packet starts the next entry of an edit list, so the packet before it is the last of an entry.
  if (!waiting_.empty() && sound.packet.discard) hidePadding(waiting_.back());
  waitingSamples_ += sound.samples;
  waiting_.push_back(std::move(sound));
  while (waitingSamples_ - waiting_.front().samples > waiting_.front().rate || waiting_.size() > kMaxWaitingPackets) {
    emitOldest(callback);
  }
}

void SoundPlacer::finish(PlacedPacket rest, const Callback& callback) {
  if (!waiting_.empty()) hidePadding(waiting_.back());
  // The samples that the decoder held back follow the last packet, so they are hidden if its end is.
  if (rest.samples > 0) {
    if (!waiting_.empty() && waiting_.back().hiddenBack > 0) rest.hide(rest.samples, 0);
    waiting_.push_back(std::move(rest));
  }
  while (!waiting_.empty()) emitOldest(callback);
}

// Removes a timestamp that FFmpeg has extrapolated wrongly. A transport stream states the times of only some packets.
// FFmpeg derives the others from the track's first sample rate, even after the rate has changed.
void SoundPlacer::dropGuessedTime(PlacedPacket& sound) {
  TrackPacket& packet = sound.packet;
  const std::optional<int64_t> guessed = std::exchange(guessedPts_, std::nullopt);
  if (exactTimestamps_ || !packet.pts || statedRate_ == 0 || sound.rate == statedRate_) return;
  const auto withinThreeTicks = [](int64_t a, int64_t b) { return std::abs(bounded(a) - bounded(b)) <= 3; };
  if (withinThreeTicks(packet.duration, rescaleNearest(sound.samples, {1, statedRate_}, timeBase_))) {
    guessedPts_ = bounded(*packet.pts) + bounded(packet.duration);
  }
  if (guessed && withinThreeTicks(*packet.pts, *guessed)) packet.pts = packet.dts = std::nullopt;
}

// Hides the samples of a final packet that lie beyond its duration. MP4 marks an encoder's padding only in this way.
void SoundPlacer::hidePadding(PlacedPacket& sound) const {
  if (!durationsHidePadding_ || sound.rate != timeBase_.den || sound.packet.duration <= 0) return;
  if (sound.hiddenFront == 0 && sound.hiddenBack == 0) sound.hide(0, sound.samples - sound.packet.duration);
}

// Returns the position that the packet's own timestamp gives, if it has one.
std::optional<int64_t> SoundPlacer::statedPosition(const PlacedPacket& sound) const {
  const std::optional<int64_t> ticks = sound.packet.pts ? sound.packet.pts : sound.packet.dts;
  if (!ticks) return std::nullopt;
  const int64_t position =
      std::clamp(rescaleNearest(*ticks, timeBase_, sound.sampleTimeBase()), -kMaxPosition, kMaxPosition);
  if (exactTimestamps_ || !sound.audible()) return position;
  // A demuxer moves the first packet back by the hidden samples, rounded to a tick. This undoes that rounding.
  const int64_t hiddenTicks = rescaleNearest(sound.hiddenFront, sound.sampleTimeBase(), timeBase_);
  return position + rescaleNearest(hiddenTicks, timeBase_, sound.sampleTimeBase()) - sound.hiddenFront;
}

// Returns how many samples the oldest waiting packet starts after `expected`, the end of the previous packet. The
// result is 0 for jitter, positive for a gap and negative for an overlap. The size of a jump is the error that all
// packets of the look-ahead share, or the packet's own error if the two agree within a millisecond.
int64_t SoundPlacer::jumpBeforeOldest(int64_t expected) {
  const PlacedPacket& first = waiting_.front();
  const int64_t error = statedPosition(first).value_or(expected) - expected;
  const int64_t millisecond = first.rate / 1000 + 1;
  if (exactTimestamps_) return error;
  if (std::abs(error) <= millisecond) return 0;
  int64_t minError = error;
  int64_t maxError = error;
  int64_t samplesAhead = 0;
  for (const PlacedPacket& sound : waiting_) {
    const int64_t laterError =
        statedPosition(sound).value_or(expected + samplesAhead + error) - (expected + samplesAhead);
    // The search stops at a further jump (of over 0.1 s) or a change of rate or audibility, because the packets after
    // that say nothing about the oldest one.
    if (sound.rate != first.rate || sound.audible() != first.audible() ||
        std::abs(laterError - error) > first.rate / 10)
      break;
    minError = std::min(minError, laterError);
    maxError = std::max(maxError, laterError);
    samplesAhead += sound.samples;
  }
  // With under half a second of look-ahead, as at the end of a track, all packets can be off by chance. The error must
  // then also exceed the jitter seen so far.
  const int64_t tolerance = samplesAhead < first.rate / 2 ? std::max(millisecond, maxJitter_) : millisecond;
  if (minError > tolerance) return error - minError <= millisecond ? error : minError;
  // Some encoders give their padded last packet an early timestamp, which is not an overlap.
  const bool isLast = waiting_.size() == 1 && -error < first.samples;
  if (maxError < -tolerance && !isLast) return maxError - error <= millisecond ? error : maxError;
  maxJitter_ = std::max(maxJitter_, std::abs(error));
  return 0;
}

void SoundPlacer::emitOldest(const Callback& callback) {
  PlacedPacket& first = waiting_.front();
  if (nextPosition_) {
    const int64_t expected = rescaleNearest(*nextPosition_, {1, nextPositionRate_}, first.sampleTimeBase());
    first.position = expected + jumpBeforeOldest(expected);
  } else {
    first.position = statedPosition(first).value_or(0);
  }
  if (first.samples > 0) {
    nextPosition_ = first.position + first.samples;
    nextPositionRate_ = first.rate;
  }
  PlacedPacket sound = std::move(first);
  waiting_.pop_front();
  waitingSamples_ -= sound.samples;
  callback(std::move(sound));
}

}  // namespace rdv
