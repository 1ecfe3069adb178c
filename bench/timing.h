#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <vector>

// The timing loop and the statistics behind every speed that rdvbench reports. A "pass" is one run of the work to be
// timed. A "repeat" is one sample of its speed, made of as many passes as fill its share of the time.
namespace rdv::bench {

// The time to spend on one figure, which the repeats share equally.
struct TimeBudget {
  double seconds = 1;
  int repeats = 3;
};

// The median and the extremes of one figure's repeats.
struct RepeatStats {
  double median = 0;
  double min = 0;
  double max = 0;
  size_t repeats = 1;

  [[nodiscard]] RepeatStats scaled(double factor) const {
    return {median * factor, min * factor, max * factor, repeats};
  }
  // Turns rates into times, or times into rates.
  [[nodiscard]] RepeatStats inverse() const { return {1 / median, 1 / max, 1 / min, repeats}; }
  [[nodiscard]] double relativeRange() const { return (max - min) / median; }
};

template <class Action>
double secondsFor(const Action& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Returns the speed in passes a second. `pass` does the work and returns the seconds that count. It runs at least once
// and until the budget's time is spent, so slow passes give fewer repeats.
RepeatStats measurePassRate(const TimeBudget& budget, const std::function<double()>& pass);

// Returns the nearest-rank percentile: the smallest sample that at least `percent` percent of the samples do not
// exceed. `samples` must not be empty.
double percentile(std::vector<double> samples, size_t percent);

}  // namespace rdv::bench
