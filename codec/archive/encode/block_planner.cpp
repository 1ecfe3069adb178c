#include "codec/archive/encode/block_planner.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "codec/screen/encode/passes/texture.h"

namespace rdv::archive {
namespace {

constexpr int kSeenBits = 18;
constexpr int kMinBlocksForBands = 256;  // Fewer do not pay for the bands' separate models.

}  // namespace

// Plans the blocks of one frame.
class BlockPlanner::Frame {
 public:
  Frame(BlockPlanner& planner, const screen::Batch& batch, const Sources& sources, WordView source, BlockMap& map)
      : planner_(planner), batch_(batch), sources_(sources), source_(source), map_(map) {
    const screen::FrameRules& rules = batch.frames->rules;
    for (int i = 0; i < rules.vectorCount; ++i) vectors_.push_back(Base::of(rules.vectors[i]));
  }

  Block plan(int column, int row) {
    area_ = map_.area(column, row);
    own_ = source_.from(area_);
    const Block left = map_.near(column - 1, row);
    const Block above = map_.near(column, row - 1);
    near_.clear();
    for (const Base base : {left.base, above.base, Base::still(), map_.near(column + 1, row - 1).base}) {
      if (sources_.allows(base) && std::ranges::find(near_, base) == near_.end()) near_.push_back(base);
    }
    if (const auto base = findExactBase(column, row)) return {*base, Mode::kExact};
    if (near_.empty()) near_.push_back(Base::fill(*own_.words));
    if (screen::isFilm(batch_, *batch_.frames, map_.tileOf(column, row))) return {findPhotoBase(), Mode::kPhoto};
    const Base base = findDrawingBase();
    const auto leaning = [](const Block& block) {
      return packBits(block.mode == Mode::kPhoto) - packBits(block.mode == Mode::kDrawing);
    };
    const bool isBusy = batch_.frames->tiles[map_.tileOf(column, row)].activity.busy;
    if (looksLikePhoto(base, leaning(left) + leaning(above), isBusy)) return {findPhotoBase(), Mode::kPhoto};
    return {base, Mode::kDrawing};
  }

 private:
  WordView wordsOf(Base base, const Region& area) { return wordsOfBase(sources_.references, map_, base, area, spare_); }
  bool isExact(Base base, const Region& area) { return areEqual(source_.from(area), wordsOf(base, area), area); }

  // If no neighbour's base is exact, it takes the one that also explains the most blocks to the right.
  std::optional<Base> findExactBase(int column, int row) {
    constexpr int kLookAhead = 8;
    for (const Base base : near_) {
      if (isExact(base, area_)) return base;
    }
    std::optional<Base> best;
    int longest = 0;
    const auto consider = [&](Base base) {
      int run = 0;
      while (run < kLookAhead && column + run < map_.columns && isExact(base, map_.area(column + run, row))) ++run;
      if (run > longest) best = base, longest = run;
    };
    consider(Base::fill(*own_.words));
    for (const Base base : vectors_) {
      if (longest < kLookAhead) consider(base);
    }
    return best;
  }

  // Prices the words that the base has wrong. One that equals no neighbour is dear, and one is cheap where the base has
  // the same shape in other colours. It may stop once the price reaches the limit.
  int priceDrawing(Base base, int limit) {
    const WordView words = wordsOf(base, area_);
    int price = 0;
    for (int y = 1; y < area_.height && price < limit; ++y) {
      const uint32_t* own = own_.at(0, y);
      const uint32_t* above = own_.at(0, y - 1);
      const uint32_t* given = words.at(0, y);
      const uint32_t* givenAbove = words.at(0, y - 1);
      for (int x = 1; x < area_.width; ++x) {
        const int edges = packBits(own[x] != own[x - 1], own[x] != above[x]);
        const int givenEdges = packBits(given[x] != given[x - 1], given[x] != givenAbove[x]);
        price += (4 * packBits(edges == 3) + packBits(edges != givenEdges)) & -packBits(own[x] != given[x]);
      }
    }
    return price;
  }

  // The tables predict text well without a base, so another one than the left block's must halve the price.
  Base findDrawingBase() {
    constexpr int kNeighbourPrice = 8;
    constexpr int kVectorPrice = 60;
    Base best = near_.front();
    int least = priceDrawing(best, INT32_MAX);
    const auto consider = [&](Base base, int extra) {
      const int limit = least / 2 - extra;
      if (base == best || limit <= 0) return;
      if (const int price = priceDrawing(base, limit); price < limit) best = base, least = price;
    };
    for (const Base base : near_) consider(base, kNeighbourPrice);
    for (const Base base : vectors_) consider(base, kVectorPrice);
    return best;
  }

  // Judges by the hard words, which neither the base nor a straight edge explains. In a photo they are new and lie
  // close to their neighbours. In noise nearly all words are new. In a grainy film nearly all are hard, and the tile is
  // busy. `leaning` counts the neighbouring photos less the drawings.
  bool looksLikePhoto(Base base, int leaning, bool isBusy) {
    const WordView words = wordsOf(base, area_);
    const Channel lead = sources_.channels.channel[0];
    const int smallStep = 6 << std::max(static_cast<int>(lead.bits) - 8, 0);
    int score = 0;  // in quarters of a point
    int hardWords = 0;
    int newWords = 0;
    for (int y = 1; y < area_.height; ++y) {
      const uint32_t* own = own_.at(0, y);
      const uint32_t* above = own_.at(0, y - 1);
      for (int x = 1; x < area_.width; ++x) {
        if (own[x] == *words.at(x, y) || (own[x] == own[x - 1] && above[x] == above[x - 1]) ||
            (own[x] == above[x] && own[x - 1] == above[x - 1]))
          continue;
        const uint64_t hash = hashOf(own[x - 1] * 0x9E3779B1 + above[x - 1], above[x] * 0x85EBCA6B + own[x], 0);
        const auto check = static_cast<uint32_t>(hash >> 14);
        const bool isNew = std::exchange(planner_.seen_[hash >> (64 - kSeenBits)], check) != check;
        const int value = channelOf(own[x], lead);
        const bool isClose =
            absolute(value - channelOf(own[x - 1], lead)) + absolute(value - channelOf(above[x], lead)) <= smallStep;
        score += (isClose ? 2 : 0) + (isNew ? (isClose ? 6 : 1) : 0);
        ++hardWords;
        newWords += packBits(isNew);
      }
    }
    const int judged = (area_.width - 1) * (area_.height - 1);
    const bool isNoise = newWords * 256 > (254 - 12 * std::max(leaning, 0)) * judged;
    const bool isGrain = isBusy && hardWords * 256 > 230 * judged;
    return isNoise || isGrain || score * 64 > (planner_.tuning_.photoScore - 60 * leaning) * area_.width * area_.height;
  }

  // Sums the differences from the base in the lead channel, on every other row.
  int pricePhoto(Base base, int limit) {
    const WordView words = wordsOf(base, area_);
    const Channel lead = sources_.channels.channel[0];
    int price = 0;
    for (int y = 0; y < area_.height && price < limit; y += 2) {
      for (int x = 0; x < area_.width; ++x)
        price += absolute(channelOf(*own_.at(x, y), lead) - channelOf(*words.at(x, y), lead));
    }
    return price;
  }

  // Refines the best of a few vectors by a diamond search. The predictors are fitted to whole rows of blocks, so a
  // vector that no neighbour has must win by more.
  Base findPhotoBase() {
    constexpr size_t kMaxVectors = 8;
    constexpr int kMaxSteps = 6;
    Base best = near_.front();
    if (sources_.isKey()) return best;
    int least = pricePhoto(best, INT32_MAX);
    const auto consider = [&](Base base, int sixteenths) {
      const int limit = least - sixteenths * (least / 16 + 4);
      if (base == best || limit <= 0) return false;
      const int price = pricePhoto(base, limit);
      if (price < limit) best = base, least = price;
      return price < limit;
    };
    for (const Base base : near_) consider(base, 1);
    for (const Base base : std::span(vectors_).first(std::min(vectors_.size(), kMaxVectors))) consider(base, 3);
    for (int step = 0, radius = 2; step < kMaxSteps && radius > 0 && !best.isFill(); ++step) {
      const Base centre = best;
      bool moved = false;
      for (int side = 0; side < 4; ++side) moved = consider(centre.stepped(side, radius), 3) || moved;
      if (!moved) radius /= 2;
    }
    return best;
  }

  BlockPlanner& planner_;
  const screen::Batch& batch_;
  const Sources& sources_;
  WordView source_;
  const BlockMap& map_;
  std::vector<Base> vectors_;
  // These describe the block that is being planned.
  Region area_;
  WordView own_;
  std::vector<Base> near_;  // the bases of its neighbours, in the order in which they are coded
  BlockWords spare_{};
};

bool BlockPlanner::plan(const screen::Batch& batch, const Sources& sources, WordView source, BlockMap& map) {
  if (sources.isKey()) {
    seen_.assign(size_t{1} << kSeenBits, 0);
    lastPhotoBlocks_ = 0;
  }
  map.forChangedBlocks([&](int column, int row) { map.at(column, row) = {}; });
  for (int tile = 0; tile < batch.size.tiles; ++tile) map.changedTiles[tile] = batch.frames->changed(tile) ? 1 : 0;
  Frame frame(*this, batch, sources, source, map);
  int photoBlocks = 0;
  map.forChangedBlocks([&](int column, int row) {
    map.at(column, row) = frame.plan(column, row);
    photoBlocks += packBits(map.at(column, row).mode == Mode::kPhoto);
  });
  // A photo that appears once is worth the slower model. One that changes in frame after frame is a film.
  const int lastingBlocks = std::min(photoBlocks, std::exchange(lastPhotoBlocks_, photoBlocks));
  return photoBlocks >= kMinBlocksForBands && lastingBlocks >= tuning_.minBandedBlocks;
}

}  // namespace rdv::archive
