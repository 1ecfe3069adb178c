#include "codec/archive/model/parameters.h"

namespace rdv::archive {

const StartValues& trainedStartValues() {
  static StartValues values = [] {
    StartValues v{};
    FILE* f = getenv("PRIOR") ? fopen(getenv("PRIOR"), "rb") : nullptr;
    if (f && fread(v.data(), 1, v.size(), f) == v.size()) return v;
    v = {};
    for (int i = 0; i < 64 * kMapInputs; ++i) v[kCounters + kMapWeights.first + i] = 35;
    for (int i = 0; i < 64 * kCandidateInputs; ++i) v[kCounters + kCandidateWeights.first + i] = 14;
    for (int i = 0; i < 64 * kLiteralInputs; ++i) v[kCounters + kLiteralWeights.first + i] = 14;
    for (int i = 0; i < 64 * kPhotoInputs; ++i) v[kCounters + kPhotoWeights.first + i] = 16;
    return v;
  }();
  return values;
}

void setToStartValues(Parameters& parameters, const StartValues& values) {
  for (int i = 0; i < kCounters; ++i) {
    const uint32_t probability = probabilityOfLogit(values[i] * kStartLogitStep);
    // A value of 0 means that training never met the context. The more certain any other is, the longer it is trusted.
    const uint32_t updates = values[i] == 0 ? 0 : K(TRUST, 30) + K(TRUST2, 65536) / std::min(probability, 65536 - probability);
    parameters.counters[i] = {probability << 16, updates};
  }
  for (int i = 0; i < kWeights; ++i) parameters.weights[i] = values[kCounters + i] * kStartWeightStep;
}

}  // namespace rdv::archive
