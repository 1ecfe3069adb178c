#include "codec/archive/model/logistic.h"

namespace rdv::archive {

LogisticTables::LogisticTables() noexcept {
  constexpr uint64_t kOne = uint64_t{1} << 32;
  constexpr uint64_t kStep = 4278222805;  // 2^32 * exp(-1 / 256)
  uint64_t odds = kOne;
  for (int logit = 0; logit <= kMaxLogit; ++logit, odds = odds * kStep >> 32) {
    const uint64_t probability = std::min<uint64_t>((kOne << 16) / (kOne + odds), 65535);
    probabilities[kMaxLogit + logit] = static_cast<uint16_t>(probability);
    probabilities[kMaxLogit - logit] = static_cast<uint16_t>(65536 - probability);
  }
  for (int i = 0, logit = -kMaxLogit; i < std::ssize(logits); ++i) {
    while (probabilities[kMaxLogit + logit] < 16 * i + 8) ++logit;
    logits[i] = static_cast<int16_t>(logit);
  }
  for (uint32_t updates = 0; updates <= kMaxCounterLimit; ++updates)
    rates[updates] = static_cast<uint16_t>(131072 / (2 * updates + 3));
}

const LogisticTables kLogistic;

}  // namespace rdv::archive
