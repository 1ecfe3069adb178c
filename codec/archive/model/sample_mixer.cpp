#include "codec/archive/model/sample_mixer.h"

#include <algorithm>

namespace rdv::archive {
namespace {

constexpr uint64_t kTurnWork = 60;  // in nanoseconds

// Returns how many of the seven lowest bits are set, up to 3.
int countUpToThree(int bits) {
  const int second = bits & (bits - 1);
  return packBits(bits != 0) + packBits(second != 0) + packBits((second & (second - 1)) != 0);
}

uint32_t pairOf(int a, int b) { return static_cast<uint32_t>(a) << 16 ^ static_cast<uint32_t>(b); }

}  // namespace

// What the neighbours say about a sample. A sample's key is its value in the first channel. In the others it is the
// difference from the first channel, which stands for the chroma.
struct SampleMixer::Keys {
  explicit Keys(const SampleFacts& facts) : lead(facts.c > 0 ? facts.own[0] : 0) {
    const int c = facts.c;
    const auto& near = facts.near;
    const int earlier = std::max(c, 1) - 1;
    const int before = c == 0 ? 0 : facts.own[earlier] - (c > 1 ? lead : 0);
    last = c > 1 ? before : 0;
    for (int i = 0; i < kSampleNeighbours; ++i) {
      keys[i] = near[c][i] - (c > 0 ? near[0][i] : 0);
      stepsBefore[i] = c == 0 ? 0 : near[earlier][i] - (c > 1 ? near[0][i] : 0) - before;
      kin |= packBits(stepsBefore[i] == 0) << i;
      twins |= packBits(stepsBefore[i] == 0 && (c == 0 || near[0][i] == lead)) << i;
    }
  }

  // Returns a bit for each neighbour that has the key.
  [[nodiscard]] int neighboursWith(int key) const {
    int same = 0;
    for (int i = 0; i < kSampleNeighbours; ++i) same |= packBits(keys[i] == key) << i;
    return same;
  }

  [[nodiscard]] std::array<uint64_t, kPhotoContexts> hashContexts(const SampleFacts& facts) const {
    const auto step = [&](int i) { return keys[i] - keys[0]; };
    const auto colourOf = [&](int i) { return pairOf(facts.near[0][i], facts.near[facts.c][i]); };
    uint32_t steps = 0;
    for (int i = 1; i < 4; ++i) steps = steps * 1021 + step(i);
    uint32_t earlierSteps = 0;
    for (int i = 0; i < 4; ++i) earlierSteps = earlierSteps * 1021 + stepsBefore[i];
    const int aim = facts.prediction - lead - keys[0];
    const uint32_t known = pairOf(last, lead);
    const auto seed = static_cast<uint32_t>(facts.c * kPhotoContexts);
    return {hashOf(steps, aim, seed),
            hashOf(steps, facts.c > 0 ? earlierSteps : pairOf(step(5), step(6)), seed + 1),
            hashOf(known, colourOf(0), seed + 2),
            hashOf(known, colourOf(4) + static_cast<uint32_t>(keys[0]) * 0x10001, seed + 3),
            hashOf(last, pairOf(keys[0], keys[1]), seed + 4),
            hashOf(pairOf(step(1), stepsBefore[0]), pairOf(stepsBefore[1], aim), seed + 5)};
  }

  int lead;
  int last = 0;  // the sample's key in the channel before, unless that is the first
  std::array<int, kSampleNeighbours> keys{};
  std::array<int, kSampleNeighbours> stepsBefore{};  // from the sample's key in the channel before to each neighbour's
  int kin = 0;                                       // a bit for each neighbour whose step is 0
  int twins = 0;                                     // those of them that also have the same first channel
};

int SampleMixer::code(RangeCoder& coder, int folded, const SampleFacts& facts) {
  const Keys near(facts);
  std::array<Line*, kPhotoContexts> lines{};
  std::ranges::transform(near.hashContexts(facts), lines.begin(), [&](uint64_t hash) { return &lines_[hash]; });
  const int stage = std::min(facts.c, 2);
  const int isLater = std::min(facts.c, 1);
  int open = (1 << kSampleNeighbours) - 1;  // the neighbours whose key has not been asked for
  for (int turn = 0; turn < kValues; ++turn) {
    const int key = ((facts.prediction + facts.sign * unfoldSign(turn)) & facts.mask) - near.lead;
    const int same = near.neighboursWith(key);
    open &= ~same;
    const int phase = stage * 2 + std::min(turn, 1);
    const int ofSize = ((isLater * kMaxSize + facts.size) * 4 + facts.shade) * 8 + std::min(turn, 7);
    const int ofKin =
        ((phase * 4 + countUpToThree(open & near.kin)) * 32 + (same & near.kin & 31)) * 2 + packBits(same != 0);
    const int ofTwins = (phase * 4 + countUpToThree(open & near.twins)) * 4 + countUpToThree(same & near.twins);
    Decision<kPhotoInputs> decision;
    decision.useTwice(0, parameters_.counter(kSizeCounters, ofSize));
    decision.use(2, parameters_.counter(kChromaCounters, (stage * 3 + std::min(turn, 2)) * 128 + same));
    decision.use(3, parameters_.counter(kKinCounters, ofKin));
    decision.use(4, parameters_.counter(kTwinCounters, ofTwins * 7 + facts.size / 4));
    decision.use(
        5, parameters_.counter(kParityCounters, ((phase * 4 + facts.parity) * 16 + (same & 15)) * 4 + (open & 3)));
    const auto history = [&](int i) -> uint8_t& { return (*lines[i])[(key - near.keys[0]) & 31]; };
    for (int i = 0; i < kPhotoContexts; ++i)
      decision.use(6 + i, parameters_.counter(kLineCounters, (i * 2 + isLater) * 256 + history(i)));
    const WeightSets sets = parameters_.weightSets<kPhotoInputs>(
        kPhotoWeights, {stage * 16 + turn, (stage * 4 + countUpToThree(same)) * 4 + countUpToThree(open),
                        std::min(turn, 1) * 32 + facts.size,
                        stage * 16 + packBits(history(5) != 0, history(3) != 0, history(2) != 0, history(0) != 0)});
    const bool right = decision.code(coder, kernels_, folded == turn, sets, 8);
    for (int i = 0; i < kPhotoContexts; ++i) history(i) = nextBitHistory(history(i), right);
    work_ += kTurnWork;
    if (right) return turn;
  }
  return kValues;
}

}  // namespace rdv::archive
