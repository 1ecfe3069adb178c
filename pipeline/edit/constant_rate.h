#pragma once

#include <optional>

#include "stream/frame.h"

// Resamples frames to a constant rate by dropping and repeating them, for an export with a set rate and for GIF.
namespace rdv {

// Returns how many ticks have passed when a frame takes over that starts this long after the first frame.
int64_t ticksBefore(Nanoseconds start, Rational tick);

// Passes on the frame that is showing at each tick of a rate. It holds a copy of the latest picture until the next
// frame tells how many ticks that covers. The ticks count from the first frame, and become the numbers of the new
// frames. Their times are in nanoseconds, on the same clock as the input's.
class ConstantRate final : public Consumer {
 public:
  // Borrows `next`. With `mergesRepeats`, a picture is passed on once, with a duration that covers all its ticks.
  ConstantRate(Rational rate, bool mergesRepeats, Consumer& next)
      : tick_(reciprocal(rate)), mergesRepeats_(mergesRepeats), next_(next) {}

  void take(const Frame& frame) override;
  void take(const TrackPacket& packet) override { next_.take(packet); }
  void finish();

  // Returns how many pictures were not showing at any tick.
  [[nodiscard]] int64_t dropped() const { return dropped_; }

 private:
  void start(const Frame& frame);
  void hold(const Frame& frame);
  // Passes the held picture on for each tick before the one at which a frame that starts at `start` takes over, but for
  // at least `minTicks`.
  void passUntil(Nanoseconds start, int64_t minTicks = 0);

  Rational tick_;
  bool mergesRepeats_;
  Consumer& next_;
  std::optional<Nanoseconds> first_;  // the first frame's start
  Nanoseconds firstTime_ = 0;         // the first frame's timestamp
  Nanoseconds end_ = 0;               // the latest end of any frame
  int64_t ticks_ = 0;                 // the number of ticks that have been passed on
  int64_t dropped_ = 0;
  std::shared_ptr<const VideoDescription> inputVideo_;  // the input's description, from which that of `held_` was made
  std::optional<Picture> picture_;
  Frame held_;  // Its `repeat` is set once it has been passed on.
};

}  // namespace rdv
