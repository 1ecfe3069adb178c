#pragma once

#include <optional>
#include <vector>

#include "pipeline/frame.h"
#include "pipeline/time_shift.h"

namespace rdv {

// Passes on the frame that is showing at each tick of a rate. Ticks are the new frames' numbers and times, and count
// from the first frame; tracks and chapters move with them.
class ConstantRate final : public Consumer {
 public:
  // Borrows `next` and the metadata, which it changes before it passes anything on. With `merges`, a picture is passed
  // on once for all its ticks.
  ConstantRate(Rational rate, bool merges, Metadata& metadata, Consumer& next);

  void take(const Frame& frame) override;
  void take(const TrackPacket& packet) override;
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
  Metadata& metadata_;
  Consumer& next_;
  TimeShift shift_;
  std::vector<TrackPacket> early_;  // before the first frame
  std::optional<Nanoseconds> first_;
  Nanoseconds end_ = 0;
  int64_t ticks_ = 0;  // passed on
  int64_t dropped_ = 0;
  std::shared_ptr<const VideoDescription> given_;  // from which the held frame's description was made
  std::optional<Picture> picture_;
  Frame held_;
};

}  // namespace rdv
