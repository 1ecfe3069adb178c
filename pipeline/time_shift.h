#pragma once

#include <cstdint>
#include <vector>

#include "core/stream.h"

namespace rdv {

// Moves the streams of a recording in time, all by the same amount to the nearest tick.
class TimeShift {
 public:
  explicit TimeShift(Nanoseconds by = 0) : by_(by) {}

  [[nodiscard]] int64_t apply(int64_t ticks, Rational timeBase) const;
  // A subtitle that is moved to before time 0 starts there instead.
  void apply(TrackPacket& packet, const Track& track) const;
  // Drops the chapters that end before time 0.
  void apply(std::vector<Chapter>& chapters) const;

 private:
  Nanoseconds by_;
};

}  // namespace rdv
