// The alignment is a depth-first search. Its state is the last pair, and a step pairs the next resting picture of one
// side with the earliest equal picture of the other, up to that side's own next resting picture. Usually only one step
// is possible. There is a choice where each side briefly shows what the other rests on, as with a blinking caret, and
// the search then goes back if its first choice leads nowhere.

#include "jobs/diff/alignment.h"

#include <algorithm>
#include <set>

namespace rdv::diff {
namespace {

// Periodic pictures can be paired in quadratically many ways, so the search gives up after this many steps that get no
// further than an earlier one. It then reports a difference, and never a match.
constexpr size_t kMaxFruitlessSteps = 100'000;

constexpr Both<Position> kBeforeStart{-1, -1};

struct Step {
  Both<Position> pair = kBeforeStart;
  size_t previous = 0;       // an index into the list of steps
  size_t restingPaired = 0;  // on both sides, up to and including this pair
};

Both<Position> nextResting(const Both<Timeline>& timelines, const Both<Position>& pair) {
  return {timelines[0].nextResting(pair[0]), timelines[1].nextResting(pair[1])};
}

// Returns the pairs that can follow `last`, with the most likely one at the end. `next` holds the resting pictures.
std::vector<Both<Position>> nextPairs(const Both<Timeline>& timelines, const Both<Position>& last,
                                      const Both<Position>& next) {
  std::vector<Both<Position>> pairs;
  for (const size_t side : kSides) {
    if (next[side] == timelines[side].size()) continue;
    const size_t other = opposite(side);
    const uint64_t key = timelines[side][next[side]].key;
    if (const std::optional<Position> found = timelines[other].findFirst(key, {last[other], next[other] + 1}))
      pairs.emplace_back(next)[other] = *found;
  }
  if (pairs.size() == 2 && timelines[0][next[0]].key == timelines[1][next[1]].key) pairs.push_back(next);
  return pairs;
}

Alignment findPairs(const Both<Timeline>& timelines) {
  const Both<Position> ends{timelines[0].size(), timelines[1].size()};
  std::vector<Step> steps;
  std::vector<Step> pending(1);
  std::set<Both<Position>> visited;
  size_t best = 0;
  for (size_t fruitless = 0; !pending.empty() && fruitless < kMaxFruitlessSteps;) {
    const Step step = pending.back();
    pending.pop_back();
    if (!visited.insert(step.pair).second) continue;
    steps.push_back(step);
    if (step.restingPaired > steps[best].restingPaired) {
      best = steps.size() - 1;
    } else {
      ++fruitless;
    }
    const Both<Position> next = nextResting(timelines, step.pair);
    if (next == ends) break;
    for (const Both<Position>& pair : nextPairs(timelines, step.pair, next)) {
      const size_t paired = (pair[0] == next[0] ? 1 : 0) + (pair[1] == next[1] ? 1 : 0);
      pending.push_back({pair, steps.size() - 1, step.restingPaired + paired});
    }
  }
  Alignment alignment;
  if (const Both<Position> next = nextResting(timelines, steps[best].pair); next != ends) alignment.unpaired = next;
  for (size_t index = best; index != 0; index = steps[index].previous) alignment.pairs.push_back(steps[index].pair);
  std::ranges::reverse(alignment.pairs);
  return alignment;
}

// Consecutive pairs of the same picture count as one, since it is arbitrary which of its showings were paired.
std::vector<Gap> findGaps(const Both<Timeline>& timelines, const Alignment& alignment) {
  const std::vector<Both<Position>>& pairs = alignment.pairs;
  const Both<Position> ends = alignment.unpaired.value_or(Both<Position>{timelines[0].size(), timelines[1].size()});
  std::vector<Gap> gaps(1);
  for (size_t first = 0, end = 0; first < pairs.size(); first = end) {
    const uint64_t key = timelines[0][pairs[first][0]].key;
    while (end < pairs.size() && timelines[0][pairs[end][0]].key == key) ++end;
    Gap after;
    for (const size_t side : kSides) {
      const Position paired = pairs[first][side];
      const Stretch place{first == 0 ? 0 : pairs[first - 1][side], end == pairs.size() ? ends[side] : pairs[end][side]};
      gaps.back().pictures[side].end = paired;
      gaps.back().window[side].end = timelines[side].findLast(key, place).value_or(paired) + 1;
      after.pictures[side].first = paired + 1;
      after.window[side].first = timelines[side].findFirst(key, place).value_or(paired);
    }
    gaps.push_back(after);
  }
  for (const size_t side : kSides) {
    gaps.back().pictures[side].end = ends[side];
    gaps.back().window[side].end = std::min(ends[side] + 1, timelines[side].size());
  }
  return gaps;
}

}  // namespace

Alignment align(const Both<Timeline>& timelines) {
  Alignment alignment = findPairs(timelines);
  alignment.gaps = findGaps(timelines, alignment);
  return alignment;
}

std::vector<Stretch> passedOver(const Both<Timeline>& timelines, const Gap& gap, size_t side) {
  const Timeline& own = timelines[side];
  const size_t other = opposite(side);
  std::vector<Stretch> runs;
  for (Position position = gap.pictures[side].first; position < gap.pictures[side].end; ++position) {
    if (!own.isBrief(position) || timelines[other].findFirst(own[position].key, gap.window[other])) continue;
    if (runs.empty() || runs.back().end != position) runs.push_back({position, position});
    ++runs.back().end;
  }
  return runs;
}

}  // namespace rdv::diff
