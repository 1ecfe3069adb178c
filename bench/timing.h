#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <vector>

namespace rdv::bench {

// For one figure. The repeats share the time.
struct Budget {
  double seconds = 1;
  int repeats = 3;
};

// Of the repeats of one figure.
struct Spread {
  double median = 0;
  double least = 0;
  double greatest = 0;
  size_t repeats = 1;

  [[nodiscard]] Spread times(double factor) const {
    return {median * factor, least * factor, greatest * factor, repeats};
  }
  [[nodiscard]] Spread inverse() const { return {1 / median, 1 / greatest, 1 / least, repeats}; }
  [[nodiscard]] double relativeRange() const { return (greatest - least) / median; }
};

template <class Action>
double secondsFor(const Action& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Runs `pass`, which returns the seconds that count, at least once and until the budget's time is spent, so slow passes
// give fewer repeats. Gives passes a second.
Spread passRate(const Budget& budget, const std::function<double()>& pass);

// The smallest sample that at least `percent` percent of them do not exceed. There must be one.
double percentile(std::vector<double> samples, size_t percent);

}  // namespace rdv::bench
