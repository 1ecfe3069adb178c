#pragma once

#include <optional>
#include <random>

#include "tests/reference/terms.h"

// Random choices and fault injection for the stream generators.
namespace rdv::reference {

// A seeded random number generator. It can be armed with one rule of the format, which the stream generator then breaks
// at a random opportunity.
class Random {
 public:
  explicit Random(uint32_t seed) : engine_(seed) {}

  uint32_t word() { return static_cast<uint32_t>(engine_()); }
  int below(int64_t bound) { return static_cast<int>(word() % bound); }
  int between(int min, int max) { return min + below(max - min + 1); }
  bool oneIn(int n) { return below(n) == 0; }
  // Returns a number from 0 to `max`. Each order of magnitude is as likely as the others, and `max` itself is common.
  int upTo(int max) { return std::min(below(int64_t{1} << below(len(max) + 2)), max); }
  int signedUpTo(int max) { return unfold(upTo(2 * max)); }

  void arm(std::optional<Rule> rule) { armed_ = rule; }
  [[nodiscard]] bool armed(Rule rule) const { return armed_ == rule && !broken_; }
  // Returns true at most once, with a chance of one in `odds` if this rule is armed. The caller must then break it.
  bool breakNow(Rule rule, int odds = 1) {
    if (!armed(rule) || !oneIn(odds)) return false;
    broken_ = true;
    return true;
  }
  [[nodiscard]] bool broken() const { return broken_; }
  [[nodiscard]] bool broken(Rule rule) const { return broken_ && armed_ == rule; }

 private:
  std::mt19937 engine_;
  std::optional<Rule> armed_;
  bool broken_ = false;
};

// Zigzag-codes a signed number. This is the inverse of unfold().
inline int fold(int n) { return n >= 0 ? 2 * n : -2 * n - 1; }

}  // namespace rdv::reference
