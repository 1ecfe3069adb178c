#include "bench/timing.h"

#include <algorithm>

namespace rdv::bench {

RepeatStats measurePassRate(const TimeBudget& budget, const std::function<double()>& pass) {
  std::vector<double> rates;
  double spent = 0;
  do {
    const double start = spent;
    const double end = budget.seconds * (static_cast<double>(rates.size() + 1) / budget.repeats);
    double passes = 0;
    do {
      spent += pass();
      ++passes;
    } while (spent < end);
    rates.push_back(passes / (spent - start));
  } while (spent < budget.seconds);
  std::ranges::sort(rates);
  return {(rates[(rates.size() - 1) / 2] + rates[rates.size() / 2]) / 2, rates.front(), rates.back(), rates.size()};
}

double percentile(std::vector<double> samples, size_t percent) {
  std::ranges::sort(samples);
  return samples[std::max<size_t>((samples.size() * percent + 99) / 100, 1) - 1];
}

}  // namespace rdv::bench
