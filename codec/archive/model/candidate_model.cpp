#include "codec/archive/model/candidate_model.h"

#include <algorithm>

#include "codec/common/bytes.h"

namespace rdv::archive {
namespace {

// The neighbours and the base are tried before the colours of this table.
constexpr int kFirstTableAfterNeighbours = 9;
// The first tables have windows so large that their support says much.
constexpr int kStrongTables = 6;
static_assert(kTableCounters.count == kTables * 2 * 8 * 8 * 2 * 3 && 2 * kTables + 10 == kCandidateInputs);

// Returns how far the colour lies from the median prediction of its channels, as a number of bits.
int distanceFromMedian(uint32_t colour, const Surroundings& around) {
  int distance = 0;
  for (const Channel& channel : around.channels.used()) {
    const auto of = [&](uint32_t word) { return channelOf(word, channel); };
    const Neighbours& near = around.near;
    distance += absolute(of(colour) - screen::predict(0, of(near.left()), of(near.above()), of(near.aboveLeft())));
  }
  return std::min(bitWidth(distance), 11);
}

}  // namespace

// The state of one word's candidates. The entries are copied place by place, so that loops over the tables vectorise.
struct CandidateModel::Trial {
  template <class T>
  using PerTable = std::array<T, (kTables + 3) / 4 * 4>;

  Trial(const Surroundings& given, const Guess& first, const Entries& entries) : around(given), guess(first) {
    for (int table = kTables - 1; table >= 0; --table) {
      const Followers& entry = *entries[table];
      for (int place = 0; place < Followers::kPlaces; ++place) {
        colours[place][table] = entry.colours[place];
        open[table] += counts[place][table] = entry.count(place);
      }
      latest[table] = entry.colours[entry.latest()];
      verdict.longest = table < kWindowTables && entry.count(0) != 0 ? table : verdict.longest;
    }
  }

  void select(uint32_t colour) {
    own = {};
    for (int place = 0; place < Followers::kPlaces; ++place) {
      RDV_VECTORISE
      for (size_t table = 0; table < own.size(); ++table)
        own[table] += counts[place][table] & -packBits(colours[place][table] == colour);
    }
  }

  // The colour must be the one that is selected.
  void refuse(uint32_t colour) {
    verdict.refused[verdict.refusals++] = colour;
    for (size_t table = 0; table < own.size(); ++table) open[table] -= own[table];
  }

  [[nodiscard]] bool isOver() const { return verdict.colour || verdict.refusals == Verdict::kMaxRefusals; }
  [[nodiscard]] bool hasRefused(uint32_t colour) const {
    return std::count(verdict.refused.begin(), verdict.refused.begin() + verdict.refusals, colour) != 0;
  }

  const Surroundings& around;
  const Guess& guess;
  std::array<PerTable<uint32_t>, Followers::kPlaces> colours{};
  std::array<PerTable<int>, Followers::kPlaces> counts{};
  PerTable<uint32_t> latest{};
  PerTable<int> own{};   // the counts of the selected colour
  PerTable<int> open{};  // the sums of the counts, without those of the refused colours
  Verdict verdict;
};

Verdict CandidateModel::code(RangeCoder& coder, uint32_t source, const Surroundings& around, const Guess& guess,
                             const Entries& entries) {
  Trial trial(around, guess, entries);
  const auto attempt = [&](uint32_t colour) {
    if (trial.isOver() || trial.hasRefused(colour)) return;
    trial.select(colour);
    const bool isRuledOut = guess.isSure && colour == guess.colour;
    if (!isRuledOut && ask(coder, source == colour, trial, colour)) {
      trial.verdict.colour = colour;
    } else {
      trial.refuse(colour);
    }
  };
  attempt(guess.colour);
  if ((guess.agreement & 3) == 3) attempt(around.near.base());
  for (int table = 0; table < kTables && !trial.isOver(); ++table) {
    if (table == kFirstTableAfterNeighbours) {
      for (const uint32_t colour : {around.near.above(), around.near.left(), around.near.base()}) attempt(colour);
    }
    for (int place = 0; place < Followers::kPlaces && trial.open[table] != 0; ++place) {
      if (trial.counts[place][table] != 0) attempt(trial.colours[place][table]);
    }
  }
  return trial.verdict;
}

inline int CandidateModel::useTables(Decision<kCandidateInputs>& decision, const Trial& trial, uint32_t colour) {
  const int later = packBits(trial.verdict.refusals != 0);
  int before = 0;  // whether the last table with an open colour is for this one (1) or against it (2)
  int supporter = kTables;
  for (int table = 0; table < kTables; ++table) {
    const int own = trial.own[table];
    int context = ((table * 2 + later) * 8 + kCountLevels[own]) * 8 + kCountLevels[trial.open[table] - own];
    context = context * 2 + (packBits(trial.latest[table] == colour) & packBits(own != 0));
    decision.useTwice(2 * table, parameters_.counter(kTableCounters, context * 3 + before));
    before = own != 0 ? 1 : trial.open[table] != 0 ? 2 : before;
    supporter = std::min(supporter, own != 0 ? table : kTables);
  }
  return supporter;
}

bool CandidateModel::ask(RangeCoder& coder, bool answer, const Trial& trial, uint32_t colour) {
  const Neighbours& near = trial.around.near;
  const int outcomes = trial.guess.outcomes;
  const int agreement = trial.guess.agreement;
  const int rank = std::min(trial.verdict.refusals, 3);
  const int later = packBits(rank != 0);
  Decision<kCandidateInputs> decision;
  const int supporter = useTables(decision, trial, colour);
  const int isStrong = packBits(supporter < kStrongTables);

  const auto is = [&](int dx, int dy) { return near.at(dx, dy) == colour; };
  const int nearest = packBits(is(-1, -1), is(1, -1), is(0, -1), is(-1, 0));
  const int farther = packBits(is(-1, -2), is(1, -2), is(-2, -1), is(2, -1), is(0, -2), is(-2, 0));
  const int isBase = packBits(near.base() == colour);
  const int isBackground = packBits(trial.around.background == colour);
  const int baseShape = packBits(near.baseAt(0, -1) == near.base(), near.baseAt(-1, 0) == near.base());
  const int misses = std::min((outcomes & 3) + (outcomes >> 2 & 3) + (outcomes >> 4 & 3) + (outcomes >> 6), 11);
  const int ofBase = (((std::min(rank, 2) * 16 + agreement) * 2 + isBase) * 4 + baseShape) * 4 + (nearest & 3);
  const int distance = distanceFromMedian(colour, trial.around);
  const int likeness = (isBackground * 16 + nearest) * 2 + later;
  const std::array histories{&wideLine(trial.around)[likeness], &narrowLine(trial.around)[likeness]};
  constexpr int kNext = 2 * kTables;
  decision.useTwice(kNext, parameters_.counter(kPatternCounters, (later * 64 + farther) * 16 + nearest));
  decision.useTwice(kNext + 2, parameters_.counter(kBaseCounters, ofBase * 2 + isStrong));
  decision.use(kNext + 4, parameters_.counter(kOutcomeCounters, (rank * 256 + outcomes) * 2 + isStrong));
  decision.use(kNext + 5, parameters_.counter(kDistanceCounters, (rank * 12 + distance) * 12 + misses));
  for (int i = 0; i < 2; ++i)
    decision.use(kNext + 6 + i, parameters_.counter(kShapeCounters, (i * 2 + later) * 256 + *histories[i]));
  decision.setInput(kNext + 8, rank == 0 ? trial.guess.gate->logit() : 0);

  const WeightSets sets = parameters_.weightSets<kCandidateInputs>(
      kCandidateWeights, {rank * 8 + trial.verdict.longest, (later * 16 + (outcomes & 15)) * 2 + isBackground,
                          ((later * 4 + (nearest & 3)) * 2 + isBase) * 4 + (agreement & 3), rank * 12 + supporter});
  answer = decision.code(coder, kernels_, answer, sets, 8);
  for (uint8_t* history : histories) *history = nextBitHistory(*history, answer);
  return answer;
}

}  // namespace rdv::archive
