#include "codec/archive/model/literal_model.h"

#include <algorithm>

#include "codec/common/bytes.h"

namespace rdv::archive {
namespace {

constexpr int kNodes = 16;

// Sorts a distance into eight classes, by its size against the weight of the bit that is being coded.
int classOf(int distance, int bit) { return distance == 0 ? 0 : std::clamp(bitWidth(distance) - bit + 4, 1, 7); }

}  // namespace

// A literal while it is being coded.
struct LiteralModel::Literal {
  const Surroundings& around;
  std::span<const uint32_t> refused;
  LiteralPredictors& predictors;
  int c = 0;               // the channel that is being coded
  uint32_t known = 0;      // the channels before it
  uint32_t knownMask = 0;  // their bits
  int bit = 0;             // the bit that is being coded
  int value = 0;           // the channel's bits above it
  int node = 0;            // the bit's place in the buckets
  std::array<uint32_t, kLiteralContexts> contexts{};
  std::array<Bucket*, kLiteralContexts> buckets{};

  [[nodiscard]] const Channel& channel() const { return around.channels.channel[c]; }
  // Returns whether a value of the channel has the bits that have been coded so far.
  [[nodiscard]] bool isPossible(int other) const { return other >> bit >> 1 == value >> bit >> 1; }

  void hashContexts() {
    const Neighbours& near = around.near;
    const auto of = [&](uint32_t word) { return static_cast<uint32_t>(channelOf(word, channel())); };
    const auto before = [&](uint32_t word) {
      return static_cast<uint32_t>(c > 0 ? channelOf(word, around.channels.channel[c - 1]) : 0);
    };
    const uint32_t ground = of(around.background);
    contexts = {shortHashOf(known, near.left()),
                shortHashOf(known, near.above()),
                shortHashOf(known, around.background),
                shortHashOf(known, predictors.ink()),
                shortHashOf(of(near.left()), of(near.above())),
                shortHashOf(before(known), near.left() >> 8),
                shortHashOf(of(near.base()), ground),
                shortHashOf(of(near.above()), before(known) << 16 | before(near.above())),
                shortHashOf(predictors[LiteralPredictors::kRecoloured].value + 1, ground),
                shortHashOf(predictors[LiteralPredictors::kFilter].value >> 3, ground)};
  }

  // Returns a bit for each value of the next bit that would still agree with a refused candidate.
  [[nodiscard]] int refusedSides() const {
    int sides = 0;
    for (const uint32_t colour : refused) {
      const int other = channelOf(colour, channel());
      sides |= packBits((colour & knownMask) == known && isPossible(other)) << (other >> bit & 1);
    }
    return sides;
  }
};

void LiteralModel::learnShape(uint32_t colour, const Surroundings& around) {
  if (colour != around.background) sampleOf(around) = {around.shape, colour, around.background, findInk(around)};
}

uint32_t LiteralModel::code(RangeCoder& coder, uint32_t source, const Surroundings& around,
                            std::span<const uint32_t> refused) {
  const ShapeSample& sample = sampleOf(around);
  LiteralPredictors predictors(kernels_, parameters_, around, refused.front(),
                               sample.shape == around.shape ? &sample : nullptr);
  Literal literal{around, refused, predictors};
  for (; literal.c < around.channels.count; ++literal.c) {
    const Channel& channel = literal.channel();
    predictors.predict(literal.c, literal.known);
    literal.hashContexts();
    literal.value = 0;
    literal.node = kNodes;
    for (literal.bit = static_cast<int>(channel.bits) - 1; literal.bit >= 0; --literal.bit) {
      if (literal.node >= kNodes) findBuckets(literal);
      const int one = packBits(codeBit(coder, (channelOf(source, channel) >> literal.bit & 1) != 0, literal));
      literal.value |= one << literal.bit;
      literal.node = literal.node * 2 + one;
    }
    predictors.learn(literal.c, literal.value);
    literal.known |= static_cast<uint32_t>(literal.value) << channel.shift;
    literal.knownMask |= channel.mask << channel.shift;
  }
  return literal.known | around.channels.constants;
}

void LiteralModel::findBuckets(Literal& literal) const {
  const auto prefix = static_cast<uint32_t>((literal.value | 1 << literal.channel().bits) >> literal.bit);
  const uint32_t place = (prefix * 4 + literal.c) * 4 + literal.around.plane;
  std::array<uint64_t, kLiteralContexts> hashes{};
  for (uint32_t i = 0; i < kLiteralContexts; ++i) {
    hashes[i] = hashOf(literal.contexts[i], place * 16, i);
    prefetch(&buckets_[hashes[i]]);
  }
  const auto uses = [](const Bucket& bucket) { return (bucket[1] >> 4) + (bucket[1] & 15); };
  for (int i = 0; i < kLiteralContexts; ++i) {
    auto& [first, second] = buckets_[hashes[i]];
    const auto check = static_cast<uint8_t>(hashes[i] >> 32);
    Bucket& bucket = first[0] != check && (second[0] == check || uses(second) < uses(first)) ? second : first;
    if (bucket[0] != check) bucket = {check};
    literal.buckets[i] = &bucket;
  }
  literal.node = 1;
}

bool LiteralModel::codeBit(RangeCoder& coder, bool one, const Literal& literal) {
  const int bit = literal.bit;
  const int stage = std::min(literal.c, 2);
  const int later = packBits(literal.c > 0);
  const int isLast = packBits(literal.c + 1 == literal.around.channels.count);
  Decision<kLiteralInputs> decision;
  int seen = 0;
  for (int i = 0; i < kLiteralContexts; ++i) {
    const uint8_t history = (*literal.buckets[i])[literal.node];
    if (history == 0) continue;
    decision.useTwice(2 * i, parameters_.counter(kLiteralCounters, (i * 3 + stage) * 256 + history));
    seen |= 1 << i;
  }
  // A predictor's counter learns whether the bit takes the prediction's side.
  constexpr int kNext = 2 * kLiteralContexts;
  const int middle = literal.value | 1 << bit;
  const int depth = std::min(bitWidth(bit), 3);
  std::array<Counter*, kLiteralPredictors> counters{};
  for (int i = 0; i < kLiteralPredictors; ++i) {
    const auto [value, doubt] = literal.predictors[i];
    if (value == Prediction::kNone) continue;
    const int far = classOf(value >= middle ? value - middle : middle - 1 - value, bit);
    counters[i] =
        &parameters_.counter(kPredictorCounters, (((i * 2 + later) * 4 + depth) * 8 + classOf(doubt, bit)) * 8 + far);
    decision.setInput(kNext + i, value >= middle ? counters[i]->logit() : -counters[i]->logit());
  }
  const int sides = literal.refusedSides();
  decision.useTwice(kNext + kLiteralPredictors,
                    parameters_.counter(kRefusalCounters, (isLast * 9 + std::min(bit, 8)) * 4 + sides));

  using enum LiteralPredictors::Kind;
  const auto holds = [&](int kind) { return literal.isPossible(literal.predictors[kind].value); };
  const WeightSets sets = parameters_.weightSets<kLiteralInputs>(
      kLiteralWeights, {stage * 16 + bit, later * 32 + (seen & 31),
                        stage * 16 + packBits(holds(kRecoloured), holds(kBlend), holds(kBase), holds(kFilter)),
                        (isLast * 4 + sides) * 8 + std::min(bitWidth(literal.predictors[kGradient].doubt), 7)});
  one = decision.code(coder, kernels_, one, sets, 14);
  for (Bucket* bucket : literal.buckets) (*bucket)[literal.node] = nextBitHistory((*bucket)[literal.node], one);
  for (int i = 0; i < kLiteralPredictors; ++i) {
    if (counters[i] != nullptr) counters[i]->learn(one == (literal.predictors[i].value >= middle), 255);
  }
  return one;
}

}  // namespace rdv::archive
