#include "jobs/diff/refinement.h"

#include <algorithm>
#include <numeric>
#include <unordered_set>

namespace rdv::diff {
namespace {

// Each round looks four times as far past the place where the recordings part, so that a clock, which makes them part
// at every tick, takes only a few rounds. The last round decodes all that is left.
constexpr Position kFirstLookahead = 4;
constexpr int kLastRound = 10;

bool haveSameKeys(const Both<Timeline>& timelines, const Both<Stretch>& stretches) {
  const Position count = stretches[0].end - stretches[0].first;
  if (count != stretches[1].end - stretches[1].first) return false;
  for (Position i = 0; i < count; ++i) {
    if (timelines[0][stretches[0].first + i].key != timelines[1][stretches[1].first + i].key) return false;
  }
  return true;
}

// Brief pictures that differ only in ignored pixels are one picture, which counts if they last long enough together.
bool mayHideLongerPicture(const Both<Timeline>& timelines, const Gap& gap) {
  if (haveSameKeys(timelines, gap.pictures)) return false;
  return std::ranges::any_of(kSides, [&](size_t side) {
    Nanoseconds brief = 0;
    for (Position position = gap.pictures[side].first; position < gap.pictures[side].end; ++position) {
      if (timelines[side].isBrief(position)) brief += timelines[side][position].duration();
      if (brief >= timelines[side].lingerTime() && brief > 0) return true;
    }
    return false;
  });
}

// Returns the stretches of each side whose digests do not decide, in the order of their starts.
Both<std::vector<Stretch>> stretchesInDoubt(const Both<Timeline>& timelines, const Alignment& alignment,
                                            bool ignoresPixels) {
  Both<std::vector<Stretch>> stretches;
  for (const Gap& gap : alignment.gaps) {
    const bool parts = alignment.unpaired && &gap == &alignment.gaps.back();
    if (!parts && !(ignoresPixels && mayHideLongerPicture(timelines, gap))) continue;
    for (const size_t side : kSides) stretches[side].push_back(gap.window[side]);
  }
  return stretches;
}

// Returns one position for each digest in the stretches that has no decoded key yet.
std::vector<Position> undecodedPictures(const Timeline& timeline, const std::vector<Stretch>& stretches,
                                        const DecodedKeys& keys) {
  std::vector<Position> positions;
  std::unordered_set<uint64_t> taken;
  Position position = 0;
  for (const Stretch& stretch : stretches) {
    for (position = std::max(position, stretch.first); position < std::min(stretch.end, timeline.size()); ++position) {
      const ShownPicture& picture = timeline[position];
      if (!picture.decoded && !keys.contains(picture.key) && taken.insert(picture.key).second)
        positions.push_back(position);
    }
  }
  return positions;
}

// Only the squares that have changed are hashed again.
void decodeKeys(Recording& recording, const Timeline& timeline, const std::vector<Stretch>& stretches,
                DecodedKeys& keys) {
  std::vector<uint64_t> shares;
  SquareWords words;
  recording.decode(timeline, undecodedPictures(timeline, stretches, keys), [&](const DecodedPicture& decoded) {
    shares.resize(decoded.grid.size());
    for (const size_t square : decoded.changed) {
      decoded.grid.read(decoded.frame.picture, square, words);
      shares[square] = squareKey(square, words);
    }
    keys[timeline[decoded.position].key] = std::reduce(shares.begin(), shares.end(), formatKey(decoded.grid.format()));
    return true;
  });
}

}  // namespace

Alignment alignAndRefine(Sides& sides, bool ignoresPixels) {
  Both<Timeline>& timelines = sides.timelines;
  for (int round = 0;; ++round) {
    Alignment alignment = align(timelines);
    Both<std::vector<Stretch>> stretches = stretchesInDoubt(timelines, alignment, ignoresPixels);
    const auto isDecided = [&](size_t side) { return undecodedPictures(timelines[side], stretches[side], {}).empty(); };
    if (std::ranges::all_of(kSides, isDecided)) return alignment;
    DecodedKeys keys;
    for (const size_t side : kSides) {
      if (alignment.unpaired) stretches[side].back().end += kFirstLookahead << (2 * round);
      if (round == kLastRound) stretches[side] = {{0, timelines[side].size()}};
      decodeKeys(sides.recordings[side], timelines[side], stretches[side], keys);
    }
    for (Timeline& timeline : timelines) timeline.applyDecodedKeys(keys);
  }
}

}  // namespace rdv::diff
