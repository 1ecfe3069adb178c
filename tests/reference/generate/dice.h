#pragma once

#include <optional>
#include <random>

#include "tests/reference/terms.h"

namespace rdv::reference {

// The generator's chance, and the one rule that it may be waiting to break.
class Dice {
 public:
  explicit Dice(uint32_t seed) : engine_(seed) {}

  uint32_t word() { return static_cast<uint32_t>(engine_()); }
  int below(int64_t bound) { return static_cast<int>(word() % bound); }
  int between(int least, int most) { return least + below(most - least + 1); }
  bool oneIn(int n) { return below(n) == 0; }
  // From 0 to `most`. Each order of magnitude is as likely as the others, and `most` itself is common.
  int upTo(int most) { return std::min(below(int64_t{1} << below(len(most) + 2)), most); }
  int signedUpTo(int most) { return unfold(upTo(2 * most)); }

  void arm(std::optional<Rule> rule) { armed_ = rule; }
  [[nodiscard]] bool armed(Rule rule) const { return armed_ == rule && !struck_; }
  // True at most once. The caller must then break the rule.
  bool strike(Rule rule, int odds = 1) {
    if (!armed(rule) || !oneIn(odds)) return false;
    struck_ = true;
    return true;
  }
  [[nodiscard]] bool struck() const { return struck_; }
  [[nodiscard]] bool struck(Rule rule) const { return struck_ && armed_ == rule; }

 private:
  std::mt19937 engine_;
  std::optional<Rule> armed_;
  bool struck_ = false;
};

inline int fold(int n) { return n >= 0 ? 2 * n : -2 * n - 1; }

}  // namespace rdv::reference
