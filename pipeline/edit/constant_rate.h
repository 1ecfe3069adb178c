#pragma once

#include <optional>

#include "stream/frame.h"

namespace rdv {

// Passes on the frame that is showing at each tick of a rate. The ticks count from the first frame, and are the new
// frames' numbers. Their times are in nanoseconds, on the same clock as before.
class ConstantRate final : public Consumer {
 public:
  // Borrows `next`. With `merges`, a picture is passed on once for all its ticks.
  ConstantRate(Rational rate, bool merges, Consumer& next) : tick_(reciprocal(rate)), merges_(merges), next_(next) {}

  void take(const Frame& frame) override;
  void take(const TrackPacket& packet) override { next_.take(packet); }
  void finish();

  // How many pictures never showed at a tick.
  [[nodiscard]] int64_t dropped() const { return dropped_; }

 private:
  void start(const Frame& frame);
  void hold(const Frame& frame);
  // Up to the first tick at which a frame with that start shows.
  void passUntil(Nanoseconds start, int64_t least = 0);

  Rational tick_;
  bool merges_;
  Consumer& next_;
  std::optional<Nanoseconds> first_;  // the first frame's start
  Nanoseconds firstTime_ = 0;         // and its timestamp
  Nanoseconds end_ = 0;
  int64_t ticks_ = 0;  // passed on
  int64_t dropped_ = 0;
  std::shared_ptr<const VideoDescription> given_;  // from which the held frame's description was made
  std::optional<Picture> picture_;
  Frame held_;
};

}  // namespace rdv
