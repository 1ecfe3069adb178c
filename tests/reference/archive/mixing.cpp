#include "tests/reference/archive/mixing.h"

namespace rdv::reference::archive {
namespace {

constexpr int kMaxLogit = 3071;

int squash(int i) {
  static const std::vector<int> table = [] {
    std::vector<int> values;
    for (uint64_t e = uint64_t{1} << 32; values.size() <= kMaxLogit; e = (e * 4278222805) >> 32) {
      values.push_back(std::min(static_cast<int>((uint64_t{1} << 48) / ((uint64_t{1} << 32) + e)), 65535));
    }
    return values;
  }();
  i = std::clamp(i, -kMaxLogit, kMaxLogit);
  return i >= 0 ? table[i] : 65536 - table[-i];
}

int stretch(int64_t j) {
  static const std::vector<int> table = [] {
    std::vector<int> values;
    int i = -kMaxLogit;
    for (int next = 0; next < 4096; ++next) {
      while (squash(i) < 16 * next + 8) ++i;
      values.push_back(i);
    }
    return values;
  }();
  return table[j];
}

// Returns the index of the first weight of each chosen set.
std::array<int, 4> chosenSets(int n, const Choices& choices) {
  std::array<int, 4> sets{};
  for (int i = 0; i < 4; ++i) {
    if (choices[i] < 0 || choices[i] >= 64) throw std::out_of_range("a choice outside its 64 sets");
    sets[i] = (64 * i + choices[i]) * n;
  }
  return sets;
}

// The list belongs to the specification, and is all that this decoder takes from the product's folders.
constexpr int16_t kStartValues[] = {
#include "../../../codec/archive/model/start_values.inc"
};
static_assert(std::size(kStartValues) == 97315);

Models readStartValues() {
  size_t next = 0;
  const auto counters = [&](int count) {
    Models::Counters list;
    for (int i = 0; i < count; ++i) {
      const int v = kStartValues[next++];
      const int64_t p = squash(32 * v);
      list.push_back({p << 16, v == 0 ? 0 : 30 + 65536 / std::min(p, 65536 - p)});
    }
    return list;
  };
  const auto weights = [&](int n) {
    Weights family{n, {}};
    for (int i = 0; i < 4 * 64 * n; ++i) family.values.push_back(8192 * kStartValues[next++]);
    return family;
  };
  Models models{.flag = counters(4),
                .map = counters(16384),
                .number = counters(119),
                .gate = counters(9216),
                .table = counters(8448),
                .pattern = counters(2048),
                .base = counters(3072),
                .outcome = counters(2048),
                .distance = counters(576),
                .shape = counters(1024),
                .literal = counters(7680),
                .predictor = counters(4096),
                .refusal = counters(72),
                .size = counters(1792),
                .chroma = counters(1152),
                .kin = counters(1536),
                .twin = counters(672),
                .parity = counters(1536),
                .line = counters(3072),
                .mapWeights = weights(16),
                .candidateWeights = weights(32),
                .literalWeights = weights(32),
                .photoWeights = weights(16),
                .filterWeights = weights(32)};
  if (next != std::size(kStartValues)) throw std::logic_error("the tables do not use up the start values");
  return models;
}

}  // namespace

const Models& startValues() {
  static const Models models = readStartValues();
  return models;
}

int Counter::logit() const { return stretch(p >> 20); }

void Counter::learn(bool bit, int64_t limit) {
  const int64_t target = bit ? (int64_t{1} << 32) - 1 : 0;
  p += ((target - p) * rate(std::min(n, limit))) >> 16;
  ++n;
}

bool Counter::readAndLearn(ArithmeticDecoder& in) {
  const bool bit = read(in);
  learn(bit, 63);
  return bit;
}

void update(BitHistory& history, bool bit) {
  int ones = history >> 4;
  int zeros = history & 15;
  int& same = bit ? ones : zeros;
  int& other = bit ? zeros : ones;
  if (same == 15) {
    other = other * 3 / 4;
  } else {
    ++same;
    if (other > 4) --other;
  }
  history = static_cast<BitHistory>(16 * ones + zeros);
}

int Weights::mix(const Inputs& inputs, const Choices& choices) const {
  const std::array<int, 4> sets = chosenSets(n, choices);
  int64_t sum = 0;
  for (int j = 0; j < n; ++j) {
    if (inputs[j] == 0) continue;
    uint32_t w = 0;
    for (const int set : sets) w += u32(values[set + j]);
    sum += int64_t{inputs[j]} * (i32(w) >> 8);
  }
  return i32(sum) >> 12;
}

void Weights::train(const Inputs& inputs, const Choices& choices, int64_t step) {
  const std::array<int, 4> sets = chosenSets(n, choices);
  for (int j = 0; j < n; ++j) {
    const uint32_t change = u32(i32(inputs[j] * step + 8192) >> 14);
    if (change == 0) continue;
    for (const int set : sets) values[set + j] = i32(u32(values[set + j]) + change);
  }
}

void Decision::listForOne(int j, Counter& counter) {
  input(j, counter.logit());
  listed_.at(j) = &counter;
}

void Decision::listForTwo(int j, Counter& counter) {
  listForOne(j, counter);
  input(j + 1, counter.lean());
}

bool Decision::read(ArithmeticDecoder& in, Weights& weights, int decisionRate, const Choices& choices) {
  input(weights.n - 1, 256);
  const int p = squash(weights.mix(inputs_, choices));
  const bool b = in.bit(p);
  const int error = 65536 * b - p;
  if (std::abs(error) >= 32) weights.train(inputs_, choices, (error * decisionRate) >> 3);
  for (Counter* counter : listed_) {
    if (counter != nullptr) counter->learn(b, 1023);
  }
  return b;
}

}  // namespace rdv::reference::archive
