#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

// Probabilities, their logits, and the counters that learn them. A probability has 16 bits. A logit is
// 256 * ln(p / (1 - p)). All tables are built from integers, so that every machine has the same ones.
namespace rdv::archive {

inline constexpr int kMaxLogit = 12 * 256 - 1;
inline constexpr uint32_t kMaxCounterLimit = 4095;

struct LogisticTables {
  std::array<uint16_t, 2 * kMaxLogit + 1> probabilities;  // of the logits from -kMaxLogit up
  std::array<int16_t, 4096> logits;                       // of the probabilities, by their highest 12 bits
  std::array<uint16_t, kMaxCounterLimit + 1> rates;       // of a counter after so many updates, in 65536ths

  LogisticTables() noexcept;
};
extern const LogisticTables kLogistic;

inline uint32_t probabilityOfLogit(int logit) {
  return kLogistic.probabilities[std::clamp(logit, -kMaxLogit, kMaxLogit) + kMaxLogit];
}

// Estimates how likely a 1 is in one context. It is the mean of all bits so far, until it has seen `limit` of them.
// From then on it forgets the old ones.
struct Counter {
  uint32_t ofOne = 1U << 31;  // the probability, with 32 bits
  uint32_t updates = 0;

  [[nodiscard]] uint32_t probability() const { return std::max(ofOne >> 16, 1U); }
  [[nodiscard]] int logit() const { return kLogistic.logits[ofOne >> 20]; }

  void learn(bool bit, uint32_t limit = 1023) {
    const int64_t error = int64_t{bit ? UINT32_MAX : 0} - ofOne;
    ofOne += static_cast<uint32_t>(error * kLogistic.rates[std::min(updates, limit)] >> 16);
    updates += updates != UINT32_MAX ? 1 : 0;
  }
};

// Counts the recent zeros and ones of one context in a byte. Hash tables hold these, and a Counter for each value of
// the byte learns what it predicts.
constexpr uint8_t nextBitHistory(uint8_t history, bool bit) {
  int same = bit ? history >> 4 : history & 15;
  int other = bit ? history & 15 : history >> 4;
  if (same == 15) {
    other = other * 3 / 4;
  } else {
    ++same;
    if (other > 4) --other;
  }
  return static_cast<uint8_t>(bit ? same << 4 | other : other << 4 | same);
}

}  // namespace rdv::archive
