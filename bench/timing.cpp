#include "bench/timing.h"

#include <algorithm>

namespace rdv::bench {

double passRate(double seconds, const std::function<double()>& pass) {
  double spent = 0;
  double passes = 0;
  do {
    spent += pass();
    ++passes;
  } while (spent < seconds);
  return passes / spent;
}

double percentile(std::vector<double> samples, size_t percent) {
  std::ranges::sort(samples);
  return samples[std::max<size_t>((samples.size() * percent + 99) / 100, 1) - 1];
}

}  // namespace rdv::bench
