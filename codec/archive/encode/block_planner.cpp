#include "codec/archive/encode/block_planner.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "codec/screen/encode/passes/texture.h"

namespace rdv::archive {
namespace {

constexpr int kSeenBits = 18;

}  // namespace

class BlockPlanner::Frame {
 public:
  Frame(BlockPlanner& planner, const screen::Batch& batch, const Sources& sources, WordView source, BlockMap& map)
      : planner_(planner), batch_(batch), sources_(sources), source_(source), map_(map) {
    const screen::FrameRules& rules = batch.frames->rules;
    for (int i = 0; i < rules.vectorCount; ++i) vectors_.push_back(Base::of(rules.vectors[i]));
  }

  Block plan(int column, int row) {
    area_ = map_.area(column, row);
    const Block left = map_.near(column - 1, row);
    const Block above = map_.near(column, row - 1);
    near_.clear();
    for (const Base base : {left.base, above.base, Base::still(), map_.near(column + 1, row - 1).base}) {
      if (sources_.allows(base) && std::ranges::find(near_, base) == near_.end()) near_.push_back(base);
    }
    if (const auto base = findExactBase(column, row)) {
      if (K(GAPS, 1) && base->isFill() && !near_.empty() && std::ranges::find(near_, *base) == near_.end() && (left.mode == Mode::kDrawing) + (above.mode == Mode::kDrawing) >= K(GAPS, 1) && *source_.at(area_.x - (column > 0), area_.y) == base->value) return {near_.front(), Mode::kDrawing};
      return {*base, Mode::kExact};
    }
    if (near_.empty()) near_.push_back(Base::fill(*source_.at(area_.x, area_.y)));
    if (screen::isFilm(batch_, *batch_.frames, map_.tileOf(column, row)) && K(FILM, 1)) return {findPhotoBase(), Mode::kPhoto};
    const Base base = findDrawingBase();
    const int photos = (left.mode == Mode::kPhoto ? 1 : 0) + (above.mode == Mode::kPhoto ? 1 : 0);
    const int drawings = (left.mode == Mode::kDrawing ? 1 : 0) + (above.mode == Mode::kDrawing ? 1 : 0);
    const int share = planner_.tuning_.photoShare + (drawings - photos) * K(HYST, 60);
    const int smooth = countNewWords(base);
    if (smooth * 256 > share * area_.width * area_.height || fresh_ * 256 > (K(NOISE, 260) + (drawings - photos) * K(NHYST, 16)) * (area_.width - 1) * (area_.height - 1)) return {findPhotoBase(), Mode::kPhoto};
    return {base, Mode::kDrawing};
  }

 private:
  WordView wordsOf(Base base, const Region& area) { return wordsOfBase(sources_.references, map_, base, area, spare_); }

  bool isExact(Base base, const Region& area) {
    const WordView words = wordsOf(base, area);
    for (int y = 0; y < area.height; ++y) {
      const uint32_t* own = source_.at(area.x, area.y + y);
      uint32_t differences = 0;
      for (int x = 0; x < area.width; ++x) differences |= own[x] ^ *words.at(x, y);
      if (differences != 0) return false;
    }
    return true;
  }

  std::optional<Base> findExactBase(int column, int row) {
    for (const Base base : near_) {
      if (isExact(base, area_)) return base;
    }
    std::optional<Base> best;
    int longest = 0;
    const auto consider = [&](Base base) {
      int run = 0;
      while (run < 8 && column + run < map_.columns && isExact(base, map_.area(column + run, row))) ++run;
      if (run > longest) best = base, longest = run;
    };
    consider(Base::fill(*source_.at(area_.x, area_.y)));
    for (const Base base : vectors_) {
      if (longest < 8) consider(base);
    }
    return best;
  }

  // Counts the words that are hard to predict from their neighbours and that the base does not help with.
  int priceDrawing(Base base, int limit) {
    const WordView words = wordsOf(base, area_);
    int price = 0;
    for (int y = 1; y < area_.height && price < limit; ++y) {
      const uint32_t* own = source_.at(area_.x, area_.y + y);
      const uint32_t* above = own - source_.stride;
      const uint32_t* given = words.at(0, y);
      const uint32_t* givenAbove = words.at(0, y - 1);
      for (int x = 1; x < area_.width; ++x) {
        const int edge = static_cast<int>(own[x] != own[x - 1]) & static_cast<int>(own[x] != above[x]);
        const int sameShape = static_cast<int>((own[x] == own[x - 1]) == (given[x] == given[x - 1])) & static_cast<int>((own[x] == above[x]) == (given[x] == givenAbove[x]));
        price += static_cast<int>(own[x] != given[x]) * (edge * K(PEDGE, 4) + (1 - sameShape) * K(PSHAPE, 1));
      }
    }
    return price;
  }

  Base findDrawingBase() {
    Base best = near_.front();
    int least = priceDrawing(best, INT32_MAX);
    const auto consider = [&](Base base, int extra) {
      const int limit = least - least * K(MARGIN, 8) / 16 - extra;
      if (base == best || limit <= 0) return;
      if (const int price = priceDrawing(base, limit); price < limit) best = base, least = price;
    };
    for (const Base base : near_) consider(base, K(NEARP, 8));
    for (const Base base : vectors_) consider(base, K(FARP, 60));
    if (K(DFILL, 0)) consider(Base::fill(*source_.at(area_.x, area_.y)), K(DFILL, 0));
    return best;
  }

  // Counts the words that equal neither a neighbour nor the base, and have not followed such neighbours before.
  int countNewWords(Base base) {
    const WordView words = wordsOf(base, area_);
    int count = 0;
    fresh_ = 0;
    for (int y = 1; y < area_.height; ++y) {
      const uint32_t* own = source_.at(area_.x, area_.y + y);
      const uint32_t* above = own - source_.stride;
      for (int x = 1; x < area_.width; ++x) {
        if (own[x] == *words.at(x, y) || (K(EQ, 0) ? own[x] == own[x - 1] || own[x] == above[x] : (own[x] == own[x - 1] && above[x] == above[x - 1]) || (own[x] == above[x] && own[x - 1] == above[x - 1]))) continue;
        const uint64_t hash = hashOf(own[x - 1] * 0x9E3779B1 + above[x - 1], above[x] * 0x85EBCA6B + own[x], 0);
        uint32_t& entry = planner_.seen_[hash >> (64 - kSeenBits)];
        const auto check = static_cast<uint32_t>(hash >> 14);
        const bool known = entry == check;
        entry = check;
        fresh_ += known ? 0 : 1;
        const Channel& lead = sources_.channels.channel[0];
        const bool small = absolute(channelOf(own[x], lead) - channelOf(own[x - 1], lead)) + absolute(channelOf(own[x], lead) - channelOf(above[x], lead)) <= K(SMALL, 6);
        count += known ? (small ? K(KNOWNS, 2) : 0) : small ? K(NEWS, 8) : K(NEWL, 1);
      }
    }
    return count / 4;
  }

  // Sums the differences from the base in the lead channel, on every other row.
  int pricePhoto(Base base, int limit) {
    const WordView words = wordsOf(base, area_);
    const Channel lead = sources_.channels.channel[0];
    int price = 0;
    for (int y = 0; y < area_.height && price < limit; y += 2) {
      const uint32_t* own = source_.at(area_.x, area_.y + y);
      for (int x = 0; x < area_.width; ++x) price += absolute(channelOf(own[x], lead) - channelOf(*words.at(x, y), lead));
    }
    return price;
  }

  Base findPhotoBase() {
    Base best = near_.front();
    if (sources_.isKey()) return best;
    int least = pricePhoto(best, INT32_MAX);
    const auto consider = [&](Base base, int sixteenths) {
      const int limit = least - least * sixteenths / 16 - sixteenths * K(PHOTOX, 4);
      if (base == best || limit <= 0) return false;
      const int price = pricePhoto(base, limit);
      if (price < limit) best = base, least = price;
      return price < limit;
    };
    for (const Base base : near_) consider(base, K(PNEAR, 1));
    for (size_t i = 0; i < std::min<size_t>(vectors_.size(), K(PVEC, 8)); ++i) consider(vectors_[i], K(PFAR, 3));
    for (int step = 0, radius = K(RADIUS, 2); step < 6 && radius > 0 && !best.isFill(); ++step) {
      const Base centre = best;
      bool moved = false;
      for (int side = 0; side < 4; ++side) moved = consider(centre.stepped(side, radius), K(PFAR, 3)) || moved;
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
  std::vector<Base> near_;  // the bases of the neighbours, in the order in which they are coded
  Region area_;
  int fresh_ = 0;
  BlockWords spare_;
};

bool BlockPlanner::plan(const screen::Batch& batch, const Sources& sources, WordView source, BlockMap& map) {
  if (sources.isKey()) seen_.assign(size_t{1} << kSeenBits, 0);
  map.forChangedBlocks([&](int column, int row) { map.at(column, row) = {}; });
  for (int tile = 0; tile < batch.size.tiles; ++tile) map.changedTiles[tile] = batch.frames->changed(tile) ? 1 : 0;
  Frame frame(*this, batch, sources, source, map);
  map.forChangedBlocks([&](int column, int row) { map.at(column, row) = frame.plan(column, row); });
  return static_cast<int>(batch.frames->movingPhotos) >= K(BANDMIN, 80);
}

}  // namespace rdv::archive
