#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

namespace rdv {

// Times a sound card's samples by another clock. One block follows the last exactly, however its measured time jitters,
// until the two clocks have been apart for a whole second.
class SampleClock {
 public:
  explicit SampleClock(int rate) : rate_(rate) {}

  // All in samples. Returns the time to give a block whose start was measured so.
  int64_t next(int64_t measured, int64_t count) {
    if (!std::exchange(started_, true)) next_ = measured;
    const int64_t error = measured - next_;
    least_ = watched_ == 0 ? error : std::min(least_, error);
    most_ = watched_ == 0 ? error : std::max(most_, error);
    watched_ += count;
    if (watched_ >= rate_) {
      const int64_t tolerance = rate_ * kToleranceMilliseconds / 1000;
      next_ += least_ > tolerance ? least_ : most_ < -tolerance ? most_ : 0;
      watched_ = 0;
    }
    next_ += count;
    return next_ - count;
  }

 private:
  static constexpr int64_t kToleranceMilliseconds = 30;

  int64_t rate_;
  bool started_ = false;
  int64_t next_ = 0;
  // Of the errors since the last look.
  int64_t watched_ = 0;
  int64_t least_ = 0;
  int64_t most_ = 0;
};

}  // namespace rdv
