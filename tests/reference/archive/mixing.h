#pragma once

#include "tests/reference/archive/arithmetic.h"

// Follows docs/format/archive.md, "Counters and mixers".
namespace rdv::reference::archive {

inline int rate(int64_t n) { return static_cast<int>(131072 / (2 * n + 3)); }

struct Counter {
  int64_t p = 0;
  int64_t n = 0;

  [[nodiscard]] int logit() const;
  [[nodiscard]] int lean() const { return static_cast<int>(p >> 22) - 512; }
  void learn(bool bit, int64_t limit);
  bool read(ArithmeticDecoder& in) const { return in.bit(std::max(static_cast<int>(p >> 16), 1)); }
  // Reads a flag or a bit of a number's width, and learns it with the limit 63.
  bool readAndLearn(ArithmeticDecoder& in);
};

using BitHistory = uint8_t;
void update(BitHistory& history, bool bit);

// A family with fewer than 32 weights in a set uses the first of these.
using Inputs = std::array<int, 32>;
using Choices = std::array<int, 4>;

// A family of weights.
struct Weights {
  int n = 0;
  std::vector<int32_t> values;

  [[nodiscard]] int mix(const Inputs& inputs, const Choices& choices) const;
  void train(const Inputs& inputs, const Choices& choices, int64_t step);
};

// Gathers the inputs of one decision, and then reads it.
class Decision {
 public:
  void input(int j, int value) { inputs_.at(j) = value; }
  // These list a counter for input `j`, or for inputs `j` and `j + 1`.
  void listForOne(int j, Counter& counter);
  void listForTwo(int j, Counter& counter);

  bool read(ArithmeticDecoder& in, Weights& weights, int decisionRate, const Choices& choices);

 private:
  Inputs inputs_{};
  std::array<Counter*, 32> listed_{};
};

// All the counters and weights, under the names of "Start values".
struct Models {
  using Counters = std::vector<Counter>;
  Counters flag, map, number, gate, table, pattern, base, outcome, distance, shape, literal, predictor, refusal, size,
      chroma, kin, twin, parity, line;
  Weights mapWeights, candidateWeights, literalWeights, photoWeights, filterWeights;
};

const Models& startValues();

}  // namespace rdv::reference::archive
