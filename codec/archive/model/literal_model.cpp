#include "codec/archive/model/literal_model.h"

#include <algorithm>

#include "codec/common/bytes.h"

namespace rdv::archive {
namespace {

// Returns the neighbour that differs most from the background.
uint32_t findInk(const Surroundings& around) {
  static constexpr std::array<std::array<int, 2>, 10> kPlaces{
      {{-1, 0}, {0, -1}, {1, -1}, {-1, -1}, {-2, 0}, {0, -2}, {2, -1}, {-2, -1}, {1, -2}, {-1, -2}}};
  uint32_t ink = around.background;
  int most = 0;
  for (const auto [dx, dy] : kPlaces) {
    const uint32_t word = around.near.at(dx, dy);
    int distance = 0;
    for (int c = 0; c < around.channels.count; ++c) {
      const Channel& channel = around.channels.channel[c];
      distance += absolute(channelOf(word, channel) - channelOf(around.background, channel));
    }
    if (distance > most) most = distance, ink = word;
  }
  return ink;
}

// Returns the value that lies between `from` and `to` as `part` does between 0 and `whole`, which is not 0.
int interpolate(int from, int to, int part, int whole) {
  const int64_t twice = int64_t{2} * (to - from) * part / whole;
  return from + static_cast<int>(std::clamp<int64_t>((twice + 1) >> 1, -65536, 65536));
}

// Says how far a prediction lies from the middle of the values that are left, of which there are 2 << bit.
int distanceClass(int distance, int bit) {
  return distance == 0 ? 0 : std::clamp(bitWidth(distance) - bit + 4, 1, 7);
}

}  // namespace

// A literal while it is being coded.
struct LiteralModel::Literal {
  const Surroundings& around;
  std::span<const uint32_t> refused;
  uint32_t ink;
  const ShapeSample* sample;  // null if the shape is new
  int c = 0;                  // the channel that is being coded
  uint32_t known = 0;         // the channels before it
  uint32_t knownMask = 0;
  std::array<int, kLiteralPredictors> plain{};       // each predictor's value before the channel before corrects it
  std::array<int, kLiteralPredictors> predictions{};  // -1 where a predictor has none
  std::array<int, kLiteralPredictors> doubts{};       // how large an error each expects
  std::array<uint32_t, kLiteralContexts> contexts{};
  struct Filter {
    alignas(64) std::array<int32_t, kFilterInputs> inputs{};
    WeightSets sets{};
    int origin = 0;
    int sum = 0;
    int energy = 0;
  };
  std::array<Filter, 2> filters;
};

LiteralModel::LiteralModel(const Kernels& kernels, Parameters& parameters, int tableBits)
    : kernels_(kernels), parameters_(parameters), buckets_(tableBits + 1), shapes_(tableBits - 1) {}

uint64_t LiteralModel::bytesFor(int tableBits) {
  return uint64_t{4 * sizeof(Bucket) + sizeof(ShapeSample) / 2} << tableBits;
}

void LiteralModel::learnShape(uint32_t colour, const Surroundings& around) {
  if (colour != around.background)
    shapes_[hashOf(around.shape, 0, around.plane)] = {around.shape, colour, around.background, findInk(around)};
}

uint32_t LiteralModel::code(RangeCoder& coder, uint32_t source, const Surroundings& around,
                            std::span<const uint32_t> refused) {
  PART(3);
  COUNT(8, 1);
  const ShapeSample& sample = shapes_[hashOf(around.shape, 0, around.plane)];
  Literal literal{around, refused, findInk(around), sample.shape == around.shape && !K(NOSHAPE, 0) ? &sample : nullptr};
  for (; literal.c < around.channels.count; ++literal.c) {
    const Channel& channel = around.channels.channel[literal.c];
    predict(literal);
    hashContexts(literal);
    const int value = codeChannel(coder, literal, channelOf(source, channel));
    for (int i = 0; i < 2; ++i) trainFilter(literal, i, value);
    literal.known |= static_cast<uint32_t>(value) << channel.shift;
    literal.knownMask |= channel.mask << channel.shift;
  }
  return literal.known | around.channels.constants;
}

void LiteralModel::predict(Literal& literal) const {
  const Surroundings& around = literal.around;
  const Neighbours& near = around.near;
  const int c = literal.c;
  const Channel& channel = around.channels.channel[c];
  const Channel& before = around.channels.channel[std::max(c - 1, 0)];
  const auto of = [&](uint32_t word) { return channelOf(word, channel); };
  const auto at = [&](int dx, int dy) { return of(near.at(dx, dy)); };
  const auto change = [&](int dx, int dy) { return at(dx, dy) - of(near.baseAt(dx, dy)); };
  const int left = at(-1, 0);
  const int above = at(0, -1);
  const int corner = at(-1, -1);
  const int across = absolute(above - corner) + absolute(left - at(-2, 0));
  const int down = absolute(left - corner) + absolute(above - at(0, -2));
  constexpr int kCorrected = 6;
  const std::array<int, kCorrected> plain{left, above, left + above - corner, (left + at(1, -1) + 1) >> 1,
                                          of(near.base()) + ((change(-1, 0) + change(0, -1)) >> 1), of(literal.refused[0])};
  const std::array<int, kCorrected> doubts{across, down, std::min(across, down), absolute(left - at(1, -1)) + absolute(left - above),
                                           absolute(change(-1, 0) - change(0, -1)) + absolute(change(1, -1) - change(-1, -1)), across + down};
  const int last = channelOf(literal.known, before);
  for (int i = 0; i < kLiteralPredictors && c > 0; ++i)
    literal.doubts[i] = literal.predictions[i] < 0 ? static_cast<int>(channel.mask) : absolute(last - literal.predictions[i]);
  std::array<int, kLiteralPredictors> values{};
  std::array<bool, kLiteralPredictors> absent{};
  for (int i = 0; i < kCorrected; ++i) {
    values[i] = plain[i] + (c > 0 ? last - literal.plain[i] : 0);
    literal.plain[i] = plain[i];
    if (c == 0) literal.doubts[i] = doubts[i];
  }
  // An antialiased word lies on the line from the background to the ink.
  const Channel& lead = around.channels.channel[0];
  const int contrast = channelOf(literal.ink, lead) - channelOf(around.background, lead);
  const int coverage = channelOf(literal.known, lead) - channelOf(around.background, lead);
  absent[6] = c == 0 || contrast == 0;
  if (!absent[6]) values[6] = interpolate(of(around.background), of(literal.ink), coverage, contrast);
  if (!absent[6] && c == 1) literal.doubts[6] = absolute(coverage / contrast);
  // The same shape was seen in other colours.
  const ShapeSample* sample = literal.sample;
  absent[7] = sample == nullptr || of(sample->ink) == of(sample->background);
  if (!absent[7]) {
    const int part = of(sample->colour) - of(sample->background);
    const int whole = of(sample->ink) - of(sample->background);
    values[7] = interpolate(of(around.background), of(literal.ink), part, whole);
    if (c == 0) literal.doubts[7] = absolute(part / whole);
  }
  absent[8] = sample == nullptr;
  if (!absent[8]) {
    const int part = of(sample->colour) - of(sample->background);
    const int partBefore = channelOf(sample->colour, before) - channelOf(sample->background, before);
    values[8] = c == 0 || partBefore == 0 ? of(around.background) + part
                : interpolate(of(around.background), of(around.background) + part, last - channelOf(around.background, before), partBefore);
    if (c == 0) literal.doubts[8] = absolute(of(literal.ink) - of(sample->ink));
  }
  for (int i = 0; i < 2; ++i) {
    filter(literal, i);
    values[9 + i] = literal.filters[i].origin + ((literal.filters[i].sum + 2) >> 2 << std::max<int>(channel.bits - 8, 0));
    if (c == 0) literal.doubts[9 + i] = (1 << bitWidth(literal.filters[i].energy) / 2) >> 6;
  }
  for (int i = 0; i < kLiteralPredictors; ++i)
    literal.predictions[i] = absent[i] || (K(NOPRED, 0) >> i & 1) ? -1 : std::clamp(values[i], 0, static_cast<int>(channel.mask));
}

void LiteralModel::filter(Literal& literal, int which) const {
  const Surroundings& around = literal.around;
  const Neighbours& near = around.near;
  const Channels& channels = around.channels;
  Literal::Filter& filter = literal.filters[which];
  const uint32_t origin = which == 0 ? around.background : near.above();
  const std::array words{literal.known, near.left(), near.above(), near.aboveLeft(), near.aboveRight(), near.at(-2, 0), near.at(0, -2), near.at(-2, -1), which == 0 ? literal.ink : around.background, literal.refused[0]};
  filter.inputs = {};
  filter.energy = 0;
  for (int c = 0; c < std::min(channels.count, 3); ++c) {
    const Channel& channel = channels.channel[c];
    const int shift = std::max<int>(channel.bits - 8, 0);
    for (int i = c < literal.c ? 0 : 1; i < std::ssize(words); ++i) {
      const int input = filter.inputs[c * 10 + i] = (channelOf(words[i], channel) - channelOf(origin, channel)) * 4 >> shift;
      filter.energy += input * input;
    }
  }
  const Channel& channel = channels.channel[literal.c];
  filter.origin = channelOf(origin, channel);
  const int shift = std::max<int>(channel.bits - 8, 0);
  if (literal.predictions[7] >= 0 && K(FS, 0)) filter.inputs[30] = (literal.predictions[7] - filter.origin) * 4 >> shift;
  const int c = literal.c + (channels.count == 1 ? 3 : 0) + which * 4;
  const auto fringe = [&](uint32_t word) { return channels.count >= 3 && absolute(channelOf(word, channels.channel[1]) - channelOf(around.background, channels.channel[1]) - channelOf(word, channels.channel[2]) + channelOf(around.background, channels.channel[2])) > 12 ? 1 : 0; };
  const auto bare = [&](uint32_t word) { return word == around.background ? 1 : 0; };
  filter.sets = parameters_.weightSets<kFilterInputs>(kFilterWeights, {c, c * 8 + fringe(near.left()) + fringe(near.above()) * 2 + fringe(near.aboveRight()) * 4,
      c * 8 + bare(near.left()) + bare(near.above()) * 2 + bare(near.aboveRight()) * 4,
      c * 8 + (near.left() == near.aboveLeft()) + (near.above() == near.aboveLeft()) * 2 + (near.above() == near.at(0, -2)) * 4});
  filter.sum = std::clamp(kernels_.mix(filter.inputs.data(), kFilterInputs, filter.sets) >> 12, -1024, 1024);
}

void LiteralModel::trainFilter(Literal& literal, int which, int value) const {
  const Literal::Filter& filter = literal.filters[which];
  const int shift = std::max<int>(literal.around.channels.channel[literal.c].bits - 8, 0);
  const int error = std::clamp(((value - filter.origin) * 4 >> shift) - filter.sum, -K(FCLIP, 128), K(FCLIP, 128));
  kernels_.train(filter.inputs.data(), kFilterInputs, filter.sets, static_cast<int32_t>((int64_t{error} << K(FMU, 30)) / (filter.energy + K(FEPS, 65536))));
}

void LiteralModel::hashContexts(Literal& literal) const {
  const Surroundings& around = literal.around;
  const Neighbours& near = around.near;
  const Channel& channel = around.channels.channel[literal.c];
  const auto of = [&](uint32_t word) { return static_cast<uint32_t>(channelOf(word, channel)); };
  const uint32_t known = literal.known;
  const uint32_t last = literal.c > 0 ? channelOf(known, around.channels.channel[literal.c - 1]) : 0;
  const uint32_t shaped = literal.sample != nullptr ? of(literal.sample->colour) + 1 : 0;
  const uint32_t ground = around.background;
  literal.contexts = {shortHashOf(known, 0),
                      shortHashOf(known, near.left()),
                      shortHashOf(known, near.above()),
                      shortHashOf(known, ground),
                      shortHashOf(known, near.base()),
                      shortHashOf(of(near.left()), of(near.above())),
                      shortHashOf(last, near.left() >> 8),
                      shortHashOf(shaped, ground),
                      shortHashOf(of(near.base()), of(ground)),
                      shortHashOf(known, literal.ink)};
}

LiteralModel::Bucket& LiteralModel::findBucket(uint64_t hash) const {
  auto& [first, second] = buckets_[hash];
  const auto check = static_cast<uint8_t>(hash >> 32);
  if (first[0] == check) return first;
  if (second[0] == check) return second;
  const auto uses = [](const Bucket& bucket) { return (bucket[1] >> 4) + (bucket[1] & 15); };
  return (uses(second) < uses(first) ? second : first) = {check};
}

int LiteralModel::codeChannel(RangeCoder& coder, Literal& literal, int source) {
  const Channels& channels = literal.around.channels;
  const Channel& channel = channels.channel[literal.c];
  const int stage = std::min(literal.c, 2);
  const int later = literal.c > 0 ? 1 : 0;
  const int isLast = literal.c + 1 == channels.count ? 1 : 0;
  const auto bits = static_cast<int>(channel.bits);
  std::array<int, 32> rivals{};  // this channel of the refused candidates that are still possible
  int rivalCount = 0;
  for (const uint32_t colour : literal.refused) {
    if ((colour & literal.knownMask) == literal.known) rivals[rivalCount++] = channelOf(colour, channel);
  }
  std::array<Bucket*, kLiteralContexts> buckets{};
  int value = 0;
  for (int bit = bits - 1, node = 16; bit >= 0; --bit) {
    if (node >= 16) {
      const auto place = static_cast<uint32_t>(((value | 1 << bits) >> bit) * 16 + literal.c * 4) + literal.around.plane;
      std::array<uint64_t, kLiteralContexts> hashes{};
      for (uint32_t i = 0; i < kLiteralContexts; ++i) {
        hashes[i] = hashOf(literal.contexts[i], place * 16, i);
        __builtin_prefetch(&buckets_[hashes[i]]);
      }
      for (int i = 0; i < kLiteralContexts; ++i) buckets[i] = &findBucket(hashes[i]);
      node = 1;
    }
    Decision<kLiteralInputs> decision;
    int seen = 0;
    for (int i = 0; i < kLiteralContexts; ++i) {
      const uint8_t history = (*buckets[i])[node];
      if (history == 0 || (K(NOCTX, 0) >> i & 1)) continue;
      decision.useTwice(2 * i, parameters_.counter(kLiteralCounters, (i * 3 + stage) * 256 + history));
      seen |= 1 << i;
    }
    const int middle = value | 1 << bit;
    const int depth = std::min(bitWidth(bit), 3);
    std::array<Counter*, kLiteralPredictors> counters{};
    int sides = 0;
    for (int i = 0; i < kLiteralPredictors; ++i) {
      const int prediction = literal.predictions[i];
      if (prediction < 0) continue;
      const bool high = prediction >= middle;
      const int doubt = literal.doubts[i] == 0 ? 0 : std::clamp(bitWidth(literal.doubts[i]) - bit + 4, 1, 7);
      const int far = distanceClass(high ? prediction - middle : middle - 1 - prediction, bit);
      counters[i] = &parameters_.counter(kPredictorCounters, (((i * 2 + later) * 4 + depth) * 8 + doubt) * 8 + far);
      decision.setInput(2 * kLiteralContexts + i, high ? counters[i]->logit() : -counters[i]->logit());
      sides |= (high ? 1 : 0) << i;
    }
    int excluded = 0;
    for (int i = 0; i < rivalCount; ++i) {
      if (rivals[i] >> bit >> 1 == value >> bit >> 1) excluded |= 1 << (rivals[i] >> bit & 1);
    }
    decision.useTwice(kLiteralInputs - 3, parameters_.counter(kRefusalCounters, (isLast * 9 + std::min(bit, 8)) * 4 + excluded));
    decision.setInput(kLiteralInputs - 1, 256);
    const auto holds = [&](int i) { return literal.predictions[i] >> bit >> 1 == value >> bit >> 1 ? 1 : 0; };
    const WeightSets sets = parameters_.weightSets<kLiteralInputs>(
        kLiteralWeights, {stage * 16 + std::min(bit, 15), later * 32 + (seen & 15) * 2 + (seen >> 7 & 1),
                          stage * 16 + holds(9) + holds(4) * 2 + holds(6) * 4 + holds(7) * 8,
                          (isLast * 4 + excluded) * 8 + std::min(bitWidth(literal.doubts[2]), 7)});
    const bool one = decision.code(coder, kernels_, (source >> bit & 1) != 0, sets, K(LRATE, 14));
    for (Bucket* bucket : buckets) (*bucket)[node] = nextBitHistory((*bucket)[node], one);
    for (int i = 0; i < kLiteralPredictors; ++i) {
      if (counters[i] != nullptr) counters[i]->learn(one == ((sides >> i & 1) != 0), K(PLIMIT, 255));
    }
    value |= (one ? 1 : 0) << bit;
    node = node * 2 + (one ? 1 : 0);
  }
  return value;
}

}  // namespace rdv::archive
