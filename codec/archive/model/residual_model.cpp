#include "codec/archive/model/residual_model.h"

#include <numeric>

namespace rdv::archive {

// The counts start as a geometric distribution with the expected mean.
ResidualModel::ResidualModel(uint32_t expected) : rawBits_(std::max(bitWidth(expected) - 12, 0)) {
  const uint32_t mean = (2 * expected >> rawBits_) + 1;
  uint32_t left = 32 * kIncrement;
  for (uint32_t& count : counts_) {
    count = left * 32 / (mean + 32);
    left -= count;
    ++count;
  }
  rebuild();
}

void ResidualModel::rebuild() {
  const uint32_t total = std::accumulate(counts_.begin(), counts_.end(), 0U);
  const uint64_t scale = (uint64_t{(1 << kFrequencyBits) - kTokens} << 32) / total;
  uint32_t below = 0;
  for (int token = 0; token < kTokens; ++token) {
    starts_[token] = static_cast<int16_t>((below * scale >> 32) + token);
    below += counts_[token];
  }
  if (total > 8192 * kIncrement) {
    for (uint32_t& count : counts_) count -= count / 2;
  }
  untilRebuild_ = interval_ = std::min(interval_ + interval_ / 2, 256);
}

}  // namespace rdv::archive
