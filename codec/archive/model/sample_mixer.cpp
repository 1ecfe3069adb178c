#include "codec/archive/model/sample_mixer.h"

#include <algorithm>
#include <bit>

namespace rdv::archive {

int SampleMixer::code(RangeCoder& coder, int folded, const SampleFacts& facts) {
  const int c = facts.c;
  const int stage = std::min(c, 2);
  const auto& near = facts.near;
  // A sample's key is its difference from the first channel, which stands for its chroma.
  const int lead = c > 0 ? facts.own[0] : 0;
  std::array<int, kSampleNeighbours> keys{};
  int twins = 0;  // the neighbours whose channels before this one are the same
  int kin = 0;    // those whose key in the channel before is the same
  for (int i = 0; i < kSampleNeighbours; ++i) {
    keys[i] = near[c][i] - (c > 0 ? near[0][i] : 0);
    const bool sameLead = c == 0 || near[0][i] == lead;
    const bool sameKey = c < 2 ? sameLead : near[c - 1][i] - near[0][i] == facts.own[c - 1] - lead;
    twins |= (sameLead && sameKey ? 1 : 0) << i;
    kin |= (sameKey ? 1 : 0) << i;
  }
  const auto last = static_cast<uint32_t>(c > 1 ? facts.own[c - 1] - lead : 0);
  const uint32_t known = last << 16 ^ static_cast<uint32_t>(lead);
  const auto pair = [](int a, int b) { return static_cast<uint32_t>(a) << 16 ^ static_cast<uint32_t>(b); };
  const auto colourOf = [&](int i) { return pair(near[0][i], near[c][i]); };
  const auto seed = static_cast<uint32_t>(c * kPhotoContexts);
  // The steps are those from the left neighbour's key to the other keys.
  uint32_t steps = 0;
  uint32_t stepsBefore = 0;
  const auto keyBefore = [&](int i) { return c == 0 ? 0 : near[c - 1][i] - (c > 1 ? near[0][i] : 0); };
  const int ownBefore = c == 0 ? 0 : facts.own[c - 1] - (c > 1 ? lead : 0);
  for (const int i : {1, 2, 3}) steps = steps * 1021 + (keys[i] - keys[0]);
  for (const int i : {0, 1, 2, 3}) stepsBefore = stepsBefore * 1021 + (keyBefore(i) - ownBefore);
  const auto aim = static_cast<uint32_t>(facts.prediction - lead - keys[0]);
  const std::array<Line*, kPhotoContexts> lines{
      &lines_[hashOf(steps, aim, seed)],
      &lines_[hashOf(steps, c > 0 ? stepsBefore : pair(keys[5] - keys[0], keys[6] - keys[0]), seed + 1)],
      &lines_[hashOf(known, colourOf(0), seed + 2)],
      &lines_[hashOf(known, colourOf(4) + keys[0] * 0x10001, seed + 3)],
      &lines_[hashOf(last, pair(keys[0], keys[1]), seed + 4)],
      &lines_[hashOf(pair(keys[1] - keys[0], keyBefore(0) - ownBefore), pair(keyBefore(1) - ownBefore, aim), seed + 5)]};
  int open = (1 << kSampleNeighbours) - 1;  // the neighbours whose key has not been refused
  for (int turn = 0; turn < kValues; ++turn) {
    const int key = ((facts.prediction + facts.sign * unfold(turn)) & facts.mask) - lead;
    int same = 0;
    for (int i = 0; i < kSampleNeighbours; ++i) same |= (keys[i] == key ? 1 : 0) << i;
    open &= ~same;
    const int early = std::min(turn, 2);
    const int later = std::min(turn, 1);
    const auto count = [](int bits) { return std::min(std::popcount(static_cast<uint32_t>(bits)), 3); };
    Decision<kPhotoInputs> decision;
    decision.useTwice(0, parameters_.counter(kSizeCounters, ((std::min(c, 1) * kMaxSize + facts.size) * 4 + facts.shade) * 8 + std::min(turn, 7)));
    decision.use(2, parameters_.counter(kChromaCounters, (stage * 3 + early) * 128 + same));
    decision.use(3, parameters_.counter(kKinCounters, (((stage * 2 + later) * 4 + count(open & kin)) * 32 + (same & kin & 31)) * 2 + (same != 0 ? 1 : 0)));
    decision.use(4, parameters_.counter(kTwinCounters, (((stage * 2 + later) * 4 + count(open & twins)) * 4 + count(same & twins)) * 8 + facts.size / 4));
    decision.use(5, parameters_.counter(kParityCounters, (((stage * 2 + later) * 4 + facts.parity) * 16 + (same & 15)) * 4 + (open & 3)));
    for (int i = 0; i < kPhotoContexts; ++i)
      if (!(K(NOLINE, 0) >> i & 1))
      decision.use(6 + i, parameters_.counter(kLineCounters, (i * 2 + std::min(c, 1)) * 256 + (*lines[i])[(key - keys[0]) & 31]));
    decision.setInput(kPhotoInputs - 1, 256);
    const auto seen = [&](int i) { return (*lines[i])[(key - keys[0]) & 31] != 0 ? 1 : 0; };
    const WeightSets sets = parameters_.weightSets<kPhotoInputs>(
        kPhotoWeights, {stage * 16 + turn, stage * 16 + count(same) * 4 + count(open), later * 32 + facts.size,
                        stage * 16 + seen(0) + seen(2) * 2 + seen(3) * 4 + seen(5) * 8});
    const bool right = decision.code(coder, kernels_, folded == turn, sets, K(SRATE, 8));
    for (Line* line : lines) (*line)[(key - keys[0]) & 31] = nextBitHistory((*line)[(key - keys[0]) & 31], right);
    work_ += 50;
    if (right) return turn;
  }
  return kValues;
}

}  // namespace rdv::archive
