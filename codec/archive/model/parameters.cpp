#include "codec/archive/model/parameters.h"

namespace rdv::archive {

const StartValues& trainedStartValues() {
  static constexpr StartValues kValues{
#include "codec/archive/model/start_values.inc"
  };
  return kValues;
}

void setToStartValues(Parameters& parameters, const StartValues& values) {
  for (int i = 0; i < kCounters; ++i) {
    const uint32_t probability = probabilityOfLogit(values[i] * kStartLogitStep);
    // A value of 0 means that training never met the context. The more certain any other is, the longer it is trusted.
    const uint32_t updates = values[i] == 0 ? 0 : 30 + 65536 / std::min(probability, 65536 - probability);
    parameters.counters[i] = {probability << 16, updates};
  }
  for (int i = 0; i < kWeights; ++i) parameters.weights[i] = values[kCounters + i] * kStartWeightStep;
}

}  // namespace rdv::archive
