#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <vector>

namespace rdv::bench {

template <class Action>
double secondsFor(const Action& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Runs `pass`, which returns the seconds that count, at least once and for at least `seconds`. Gives passes a second.
double passRate(double seconds, const std::function<double()>& pass);

// The smallest sample that at least `percent` percent of them do not exceed. There must be one.
double percentile(std::vector<double> samples, size_t percent);

}  // namespace rdv::bench
