// Where two recordings part, their next resting pictures are usually each other's counterparts. But one side may rest
// on an extra picture, or show the counterpart only briefly. So each side's picture is also tried against the most
// similar one that the other side shows at that place, and that pair is taken if it explains the pictures far better.

#include "jobs/diff/difference.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "jobs/diff/resting_pixels.h"

namespace rdv::diff {
namespace {

// A distance counts the words that differ. This one, of pictures in different formats, is more than any picture has.
constexpr int64_t kIncomparable = int64_t{1} << 40;
// After its unpaired picture, a side is searched for at most this many pictures.
constexpr Position kMaxPicturesAhead = 1000;
// Each lingering picture costs a pass over the other side's window, so only the first few of a gap are tried.
constexpr size_t kMaxLingeringTries = 8;

bool areComparable(const SquareGrid& a, const SquareGrid& b) { return formatKey(a.format()) == formatKey(b.format()); }

// Holds the distances from one picture to each of a stretch of the opposite side.
class Distances {
 public:
  Distances(const Sides& sides, size_t side, Stretch stretch, const Snapshot& target)
      : timeline_(sides.timelines[side]), first_(stretch.first) {
    std::vector<int64_t> bySquare(target.grid.size());
    SquareWords own;
    SquareWords wanted;
    sides.decode(side, stretch, [&](const DecodedPicture& picture) {
      if (!areComparable(picture.grid, target.grid)) {
        distances_.push_back(kIncomparable);
        return true;
      }
      for (const size_t square : picture.changed) {
        picture.grid.read(picture.frame.picture, square, own);
        target.grid.read(target.picture.view(), square, wanted);
        bySquare[square] =
            std::transform_reduce(own.begin(), own.end(), wanted.begin(), 0, std::plus(), std::not_equal_to());
      }
      distances_.push_back(std::reduce(bySquare.begin(), bySquare.end()));
      return true;
    });
  }

  [[nodiscard]] int64_t to(Position position) const { return distances_[position - first_]; }
  [[nodiscard]] Position end() const { return first_ + std::ssize(distances_); }

  // Returns the most similar picture of a stretch that is not empty. Of equally similar ones it takes the longest.
  [[nodiscard]] Position nearest(Stretch stretch) const {
    const auto rank = [&](Position position) { return std::pair(to(position), -timeline_[position].duration()); };
    Position best = stretch.first;
    for (Position position = stretch.first; position < stretch.end; ++position) {
      if (rank(position) < rank(best)) best = position;
    }
    return best;
  }

 private:
  const Timeline& timeline_;
  Position first_;
  std::vector<int64_t> distances_;
};

// Pairs a picture of one side with the most similar one in the other side's window.
Both<Snapshot> withNearest(const Sides& sides, const Gap& gap, size_t side, Position position) {
  const size_t other = opposite(side);
  Snapshot own = sides.snapshot(side, position);
  Snapshot nearest = sides.snapshot(other, Distances(sides, other, gap.window[other], own).nearest(gap.window[other]));
  if (side == 0) return {std::move(own), std::move(nearest)};
  return {std::move(nearest), std::move(own)};
}

// Chooses the pictures to report where both sides have an unpaired one.
Both<Snapshot> chooseCounterparts(const Sides& sides, const Gap& gap, const Both<Position>& unpaired) {
  Both<Snapshot> pictures{sides.snapshot(0, unpaired[0]), sides.snapshot(1, unpaired[1])};
  const auto distancesIn = [&](size_t side) {
    const Timeline& timeline = sides.timelines[side];
    const Position last =
        std::min({timeline.nextResting(unpaired[side]), unpaired[side] + kMaxPicturesAhead, timeline.size() - 1});
    return Distances(sides, side, {gap.window[side].first, last + 1}, pictures[opposite(side)]);
  };
  const Both<Distances> distances{distancesIn(0), distancesIn(1)};
  Both<Position> best = unpaired;
  int64_t leastCost = distances[0].to(unpaired[0]);
  for (const size_t side : kSides) {
    // If this side's picture comes first, its counterpart is an earlier one, and the other's is still to come. That one
    // must be found as well, unless the earlier one is far more similar than the picture from which both sides started.
    const size_t other = opposite(side);
    const Position earlier = distances[other].nearest(gap.window[other]);
    const Position later = distances[side].nearest({unpaired[side], distances[side].end()});
    const int64_t distance = distances[other].to(earlier);
    const bool hasStart = gap.pictures[other].first > 0;
    const bool isConvincing = !hasStart || 2 * distance < distances[other].to(gap.window[other].first);
    const int64_t cost = 2 * (distance + (isConvincing ? 0 : distances[side].to(later)));
    if (cost >= leastCost || distance == 0) continue;
    leastCost = cost;
    best = unpaired;
    best[other] = earlier;
  }
  for (const size_t side : kSides) {
    if (best[side] != unpaired[side]) pictures[side] = sides.snapshot(side, best[side]);
  }
  return pictures;
}

PixelSet differingPixels(const Both<Snapshot>& pictures) {
  const SquareGrid& grid = pictures[0].grid;
  PixelSet pixels(grid.format());
  Both<SquareWords> words;
  for (size_t square = 0; square < grid.size(); ++square) {
    for (const size_t side : kSides) grid.read(pictures[side].picture.view(), square, words[side]);
    for (size_t word = 0; word < words[0].size(); ++word) {
      if (words[0][word] != words[1][word]) pixels.add(grid.pixelsOfWord(square, word));
    }
  }
  return pixels;
}

// Without `pixels`, all that differ in the two pictures are taken.
Difference makeDifference(DifferenceKind kind, size_t gap, Both<Snapshot> pictures,
                          std::optional<PixelSet> pixels = std::nullopt) {
  if (!areComparable(pictures[0].grid, pictures[1].grid))
    return {DifferenceKind::kFormat, gap, std::move(pictures), {}};
  if (!pixels) pixels = differingPixels(pictures);
  return {kind, gap, std::move(pictures), std::move(pixels)};
}

// Returns whether each side's next resting picture is the other's unpaired one.
bool areSwapped(const Both<Timeline>& timelines, const Both<Position>& unpaired) {
  return std::ranges::all_of(kSides, [&](size_t side) {
    const uint64_t wanted = timelines[opposite(side)][unpaired[opposite(side)]].key;
    return timelines[side]
        .findFirst(wanted, {unpaired[side], timelines[side].nextResting(unpaired[side]) + 1})
        .has_value();
  });
}

Difference unpairedDifference(const Sides& sides, const Alignment& alignment, const Both<Position>& unpaired) {
  const size_t index = alignment.gaps.size() - 1;
  const Gap& gap = alignment.gaps.back();
  for (const size_t side : kSides) {
    const Timeline& timeline = sides.timelines[side];
    if (unpaired[side] < timeline.size()) continue;
    // This side has either ended, or it has only the pictures after its part left.
    const bool ends = timeline.rests(timeline.size() - 1);
    Gap rest = gap;
    if (ends) rest.window[side].first = timeline.size() - 1;
    return makeDifference(ends ? DifferenceKind::kEnd : DifferenceKind::kPixels, index,
                          withNearest(sides, rest, opposite(side), unpaired[opposite(side)]));
  }
  if (!areSwapped(sides.timelines, unpaired))
    return makeDifference(DifferenceKind::kPixels, index, chooseCounterparts(sides, gap, unpaired));
  return makeDifference(DifferenceKind::kOrder, index,
                        {sides.snapshot(0, unpaired[0]), sides.snapshot(1, unpaired[1])});
}

// One side is searched to its end before the other, so that the decoders seldom have to go back.
std::optional<Difference> restingPixelDifference(const Sides& sides, const Alignment& alignment) {
  std::optional<RestingPixels> first;
  size_t firstGap = alignment.gaps.size() - 1;
  size_t firstSide = 0;
  for (const size_t side : kSides) {
    for (size_t gap = 0; gap <= firstGap; ++gap) {
      std::optional<RestingPixels> found = findRestingPixels(sides, alignment.gaps[gap], side);
      if (!found || (first && gap == firstGap && first->pixels.count() <= found->pixels.count())) continue;
      first = std::move(found);
      firstGap = gap;
      firstSide = side;
    }
  }
  if (!first) return std::nullopt;
  return makeDifference(DifferenceKind::kPixels, firstGap,
                        withNearest(sides, alignment.gaps[firstGap], firstSide, first->position),
                        std::move(first->pixels));
}

std::vector<Position> lingeringPictures(const Both<Timeline>& timelines, const Gap& gap, size_t side) {
  std::vector<Position> positions;
  for (const Stretch& stretch : passedOver(timelines, gap, side)) {
    for (Position position = stretch.first; position < stretch.end; ++position) {
      if (timelines[side][position].duration() >= timelines[side].lingerTime()) positions.push_back(position);
    }
  }
  return positions;
}

// A quick step of a test does not rest. It has changed if both sides linger on a picture that the other does not show,
// and the second of those is the most similar to the first.
std::optional<Difference> lingeringDifference(const Sides& sides, std::span<const Gap> gaps) {
  for (size_t index = 0; index < gaps.size(); ++index) {
    const std::vector<Position> own = lingeringPictures(sides.timelines, gaps[index], 0);
    const std::vector<Position> others = lingeringPictures(sides.timelines, gaps[index], 1);
    for (size_t i = 0; !others.empty() && i < std::min(own.size(), kMaxLingeringTries); ++i) {
      Both<Snapshot> pictures = withNearest(sides, gaps[index], 0, own[i]);
      if (!std::ranges::binary_search(others, pictures[1].position)) continue;
      Difference difference = makeDifference(DifferenceKind::kPixels, index, std::move(pictures));
      if (!difference.pixels || difference.pixels->count() > 0) return difference;
    }
  }
  return std::nullopt;
}

// Within one gap, nothing tells which of two differences is first. The one that involves the longer pictures is
// `surer`, and the other replaces it only if it has no more pixels, since it may be a mere consequence.
std::optional<Difference> firstOf(std::optional<Difference> surer, std::optional<Difference> other) {
  if (!surer || !other) return surer ? std::move(surer) : std::move(other);
  const bool isNarrower = surer->kind == DifferenceKind::kPixels && surer->pixels && other->pixels &&
                          other->pixels->count() <= surer->pixels->count();
  return other->gap < surer->gap || (other->gap == surer->gap && isNarrower) ? std::move(other) : std::move(surer);
}

}  // namespace

std::optional<Difference> findFirstDifference(const Sides& sides, const Alignment& alignment) {
  std::optional<Difference> first = restingPixelDifference(sides, alignment);
  if (alignment.unpaired && (!first || first->gap + 1 == alignment.gaps.size()))
    first = firstOf(unpairedDifference(sides, alignment, *alignment.unpaired), std::move(first));
  const std::span<const Gap> gaps(alignment.gaps.data(), first ? first->gap + 1 : alignment.gaps.size());
  return firstOf(std::move(first), lingeringDifference(sides, gaps));
}

}  // namespace rdv::diff
