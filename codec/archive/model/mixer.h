#pragma once

#include <array>
#include <cstdint>

#include "codec/archive/model/kernels.h"
#include "codec/archive/model/logistic.h"
#include "codec/archive/model/range_coder.h"
#include "codec/common/portable.h"

// Codes one binary decision by logistic mixing: the logits of several counters are weighted and added. The weights are
// the sum of a few sets, which small contexts pick, and they learn by gradient descent.
namespace rdv::archive {

// A weight of 1 is 2^20. The last input is a constant, and any input that is not set is 0.
template <int kInputs>
class Decision {
  static_assert(kInputs % kKernelLanes == 0);

 public:
  Decision() { inputs_.back() = 256; }

  void setInput(int input, int value) { inputs_[input] = value; }
  // Makes the counter's logit an input. The counter then learns from the decision.
  void use(int input, Counter& counter) {
    inputs_[input] = counter.logit();
    counters_[counterCount_++] = &counter;
  }
  // Does the same, and makes the counter's probability the next input.
  void useTwice(int input, Counter& counter) {
    use(input, counter);
    inputs_[input + 1] = static_cast<int>(counter.ofOne >> 22) - 512;
  }

  bool code(RangeCoder& coder, const Kernels& kernels, bool bit, const WeightSets& sets, int rate) {
    const uint32_t probability = probabilityOfLogit(kernels.mix(inputs_.data(), kInputs, sets) >> 12);
    bit = coder.codeBit(bit, probability);
    const int error = (bit ? 65536 : 0) - static_cast<int>(probability);
    if (absolute(error) >= kMinError) kernels.train(inputs_.data(), kInputs, sets, error * rate >> 3);
    for (int i = 0; i < counterCount_; ++i) counters_[i]->learn(bit);
    return bit;
  }

 private:
  static constexpr int kMinError = 32;  // The weights ignore smaller errors, which saves time.

  alignas(64) std::array<int32_t, kInputs> inputs_{};
  std::array<Counter*, kInputs> counters_;
  int counterCount_ = 0;
};

}  // namespace rdv::archive
