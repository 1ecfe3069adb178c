#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

// Corrects the drift between a sound card's clock and the recording's clock, for capture/audio/microphones.cpp.
//
// The measured start of each block of samples jitters, so a block normally gets the time at which the previous one
// ended. The error between the two is observed over windows of one second. If every error in a window exceeds the
// tolerance in the same direction, the clocks have really drifted apart, and the time jumps by the smallest of them.
namespace rdv {

class SampleClock {
 public:
  explicit SampleClock(int rate) : rate_(rate) {}

  // Returns the timestamp for a block of `count` samples whose start was measured as `measured`. Times are in samples.
  int64_t next(int64_t measured, int64_t count) {
    if (!std::exchange(started_, true)) next_ = measured;
    const int64_t error = measured - next_;
    minError_ = windowLength_ == 0 ? error : std::min(minError_, error);
    maxError_ = windowLength_ == 0 ? error : std::max(maxError_, error);
    windowLength_ += count;
    if (windowLength_ >= rate_) {
      const int64_t tolerance = rate_ * kToleranceMilliseconds / 1000;
      next_ += minError_ > tolerance ? minError_ : maxError_ < -tolerance ? maxError_ : 0;
      windowLength_ = 0;
    }
    next_ += count;
    return next_ - count;
  }

 private:
  static constexpr int64_t kToleranceMilliseconds = 30;

  int64_t rate_;
  bool started_ = false;
  int64_t next_ = 0;  // the time at which the previous block ended
  // These describe the current window, in samples.
  int64_t windowLength_ = 0;
  int64_t minError_ = 0;
  int64_t maxError_ = 0;
};

}  // namespace rdv
