#include "tests/reference/archive/photo_model.h"

#include <numeric>

namespace rdv::reference::archive {

Histogram::Histogram(int size, int shade) {
  const int e = shade == 4 ? 128 : expected(size);
  k_ = std::max(len(e) - 12, 0);
  const int m = ((2 * e) >> k_) + 1;
  int left = 1024;
  for (uint64_t& count : counts_) {
    const int n = 32 * left / (m + 32);
    left -= n;
    count = n + 1;
  }
  rebuild();
}

void Histogram::rebuild() {
  const uint64_t total = std::accumulate(counts_.begin(), counts_.end(), uint64_t{0});
  const uint64_t f = (uint64_t{32736} << 32) / total;
  uint64_t below = 0;
  for (int t = 0; t < 32; ++t) {
    starts_[t] = t + ((f * below) >> 32);
    below += counts_[t];
  }
  if (total > 262144) {
    for (uint64_t& count : counts_) count -= count / 2;
  }
  interval_ = std::min(interval_ + interval_ / 2, 256);
  due_ = interval_;
}

int Histogram::readNumber(ArithmeticDecoder& in, int channelBits) {
  const int t = in.token(starts_);
  counts_[t] += 32;
  if (--due_ == 0) rebuild();
  if (t < 16) return (t << k_) + in.raw(k_);
  if (t == 31) return in.raw(channelBits);
  const int s = t / 2 - 5 + k_;
  return ((2 + (t & 1)) << s) + in.raw(s);
}

Fit::Fit(int c) : taps_(tapCount(c)) {
  using Table = std::vector<std::pair<int, int>>;
  const Table table = c == 0 ? Table{{0, 12}, {2, -7}, {3, 2}}
                             : Table{{0, 10}, {2, -3}, {3, 2}, {15, 16}, {16, -10}, {17, 3}, {18, -2}};
  for (const auto& [tap, number] : table) prior_[tap] = 256 * number;
  weights_ = prior_;
}

void Fit::learn(const std::vector<Taps>& samples) {
  for (int i = 0; i <= taps_; ++i) {
    for (int j = 0; j <= i; ++j) {
      int64_t sum = s(i, j) - (s(i, j) >> 4);
      for (const Taps& features : samples) sum += features[i] * features[j];
      s(i, j) = sum;
    }
  }
  for (int pass = 0; pass < 2; ++pass) {
    for (int i = 0; i < taps_; ++i) {
      int64_t rest = 4096 * s(taps_, i) + int64_t{8192} * (prior_[i] - weights_[i]);
      for (int j = 0; j < taps_; ++j) rest -= s(i, j) * weights_[j];
      weights_[i] = static_cast<int>(std::clamp<int64_t>(weights_[i] + rest / (s(i, i) + 8192), -32768, 32768));
    }
  }
}

}  // namespace rdv::reference::archive
