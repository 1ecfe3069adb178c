#include "codec/archive/model/map_model.h"

#include <algorithm>

#include "codec/common/bytes.h"
#include "codec/common/damage.h"

namespace rdv::archive {
namespace {

constexpr size_t kRecentBases = 24;
constexpr int kNeighbourBases = 5;
constexpr int kMaxNumberBits = 17;

bool isFlat(WordView words, const Region& area) {
  std::array<uint32_t, kBlockSide> row;
  row.fill(*words.words);
  return areEqual(words, {row.data(), 0}, area);
}

// Returns 0 for a fill, 1 for the same place in the previous frame, 2 for another place there, and 3 for a slot.
int kindOf(Base base) {
  return base.isFill() ? 0 : base == Base::still() ? 1 : base.reference == kPreviousFrame ? 2 : 3;
}

bool isCoded(const Block& block) { return block.mode != Mode::kExact; }

}  // namespace

// The block that is being coded, and its neighbours.
struct MapModel::Place {
  const BlockMap& map;
  const Sources& sources;
  int column;
  int row;
  Block own = map.at(column, row);  // It means nothing in a decoder.
  Block left = map.near(column - 1, row);
  Block above = map.near(column, row - 1);
  Block aboveLeft = map.near(column - 1, row - 1);
  Block aboveRight = map.near(column + 1, row - 1);
  Block farLeft = map.near(column - 2, row);
  Block farAbove = map.near(column, row - 2);
  Block last{};
  int progress = 0;  // 0 if a block of the tile has changed, and otherwise up to 3 for the tile's last block
  int content = 0;   // that of the last base that was tried

  // Returns whether the base's words are flat (2), and whether they are those of the previous frame (1).
  [[nodiscard]] int contentOf(Base base) const {
    if (sources.isKey()) return 2;
    const Region area = map.area(column, row);
    BlockWords spare;
    const WordView words = wordsOfBase(sources.references, map, base, area, spare);
    const WordView& previous = sources.references[kPreviousFrame];
    return packBits(base.isFill() || isFlat(words, area),
                    base == Base::still() || areEqual(words, previous.from(area), area));
  }
  [[nodiscard]] int codedNeighbours() const {
    return packBits(isCoded(left), isCoded(above), isCoded(aboveRight), isCoded(aboveLeft));
  }
  [[nodiscard]] int neighboursWith(Base base) const {
    return packBits(left.base == base, above.base == base, aboveRight.base == base, aboveLeft.base == base);
  }
};

MapModel::MapModel(const Kernels& kernels, Parameters& parameters, const PlaneGeometry& plane)
    : kernels_(kernels), parameters_(parameters), last_(plane), tileHistory_(plane.tiles()) {}

void MapModel::code(RangeCoder& coder, BlockMap& map, const Sources& sources) {
  if (!coder.encodes()) map.forChangedBlocks([&](int column, int row) { map.at(column, row) = {}; });
  if (sources.isKey()) {
    std::ranges::fill(map.changedTiles, 1);
  } else {
    codeTiles(coder, map);
  }
  tileProgress_.assign(map.changedTiles.size(), 0);
  map.forChangedBlocks([&](int column, int row) {
    Place place{map, sources, column, row};
    place.last = last_.at(column, row);
    uint8_t& hasChange = tileProgress_[map.tileOf(column, row)];
    const bool lastRow = row % kBlocksAcross == kBlocksAcross - 1;
    place.progress = hasChange != 0 ? 0 : !lastRow ? 1 : column % kBlocksAcross != kBlocksAcross - 1 ? 2 : 3;
    Block& block = map.at(column, row);
    block.base = codeBase(coder, place);
    block.mode = codeMode(coder, place, block.base);
    if (!block.isUnchanged()) hasChange = 1;
  });
  last_.forChangedBlocks([&](int column, int row) { last_.at(column, row) = {}; });
  last_.changedTiles = map.changedTiles;
  last_.forChangedBlocks([&](int column, int row) { last_.at(column, row) = map.at(column, row); });
}

bool MapModel::ask(RangeCoder& coder, Question question, bool answer, const std::array<int, 4>& contexts, int choice) {
  const auto kind = static_cast<int>(question);
  Decision<kMapInputs> decision;
  for (int i = 0; i < 4; ++i)
    decision.useTwice(2 * i, parameters_.counter(kMapCounters, (kind * 4 + i) * 1024 + contexts[i]));
  const WeightSets sets = parameters_.weightSets<kMapInputs>(
      kMapWeights, {kind, kind * 16 + choice, kind * 16 + (contexts[0] & 15), kind * 16 + (contexts[1] & 15)});
  return decision.code(coder, kernels_, answer, sets, 16);
}

void MapModel::codeTiles(RangeCoder& coder, BlockMap& map) {
  const int across = map.tilesX;
  const int down = static_cast<int>(map.changedTiles.size()) / across;
  int changes = 0;
  int surprises = 0;  // how many tiles differ from the last frame
  for (int y = 0, tile = 0; y < down; ++y) {
    for (int x = 0; x < across; ++x, ++tile) {
      const auto inside = [&](int dx, int dy) {
        return x + dx >= 0 && x + dx < across && y + dy >= 0 && y + dy < down;
      };
      const auto now = [&](int dx, int dy) { return inside(dx, dy) && map.changedTiles[tile + dy * across + dx] != 0; };
      const auto then = [&](int dx, int dy) {
        return inside(dx, dy) && last_.changedTiles[tile + dy * across + dx] != 0;
      };
      const int near = packBits(now(-1, 0), now(0, -1), now(1, -1), now(-1, -1));
      const int before = packBits(then(-1, 0), then(0, -1), then(1, 0), then(0, 1), then(0, 0));
      const int history = tileHistory_[tile];
      const int count = std::min(bitWidth(changes), 7);
      const bool changed =
          ask(coder, Question::kTile, map.changedTiles[tile] != 0,
              {(before * 2 + packBits(changes != 0)) * 16 + near, (history * 4) + (near >> 2),
               (packBits(now(-2, 0), now(0, -2), now(2, -1)) * 8 + count) * 16 + near,
               ((std::min(bitWidth(surprises), 3) * 4 + std::min(count, 3)) * 4 + (near >> 2)) * 16 +
                   packBits(then(0, 0), history != 0, then(1, 0) || then(0, 1) || then(-1, 0) || then(0, -1),
                            then(1, 1) || then(-1, 1) || then(1, -1) || then(-1, -1))},
              count);
      map.changedTiles[tile] = changed ? 1 : 0;
      tileHistory_[tile] = static_cast<uint8_t>(history << 1 | map.changedTiles[tile]);
      changes += changed ? 1 : 0;
      surprises += changed != then(0, 0) ? 1 : 0;
    }
  }
}

Base MapModel::codeBase(RangeCoder& coder, Place& place) {
  const std::array<Base, kNeighbourBases> neighbours{place.left.base, place.above.base, Base::still(),
                                                     place.aboveRight.base, place.last.base};
  const auto candidates = static_cast<int>(kNeighbourBases + recent_.size());
  int refusals = 0;
  int firstContent = 0;
  for (int i = 0; i < candidates; ++i) {
    const Base base = i < kNeighbourBases ? neighbours[i] : recent_[i - kNeighbourBases];
    const auto tried = std::span(neighbours).first(std::min(i, kNeighbourBases));
    if (!place.sources.allows(base) || std::ranges::find(tried, base) != tried.end()) continue;
    place.content = place.contentOf(base);
    if (refusals++ == 0) firstContent = place.content;
    const int origin = i < kNeighbourBases ? i : std::min(kNeighbourBases + bitWidth(i - kNeighbourBases) / 2, 7);
    const int same = place.neighboursWith(base);
    const int farther = packBits(place.farLeft.base == base, place.farAbove.base == base, place.last.base == base);
    const int edges = packBits(place.above.base == place.aboveLeft.base, place.above.base == place.aboveRight.base);
    const int looks = kindOf(base) * 4 + place.content;
    if (!ask(coder, Question::kBase, place.own.base == base,
             {(farther * 8 + origin) * 16 + same, ((same >> 2) * 16 + place.codedNeighbours()) * 16 + looks,
              ((origin * 4 + firstContent) * 16 + looks) * 2 + (same >> 2 & 1),
              (((std::min(origin, 3) * 4 + edges) * 4 + place.progress) * 4 + kindOf(base)) * 4 +
                  kindOf(place.above.base)},
             origin))
      continue;
    if (i != 0 && base != Base::still()) remember(base);
    return base;
  }
  const Base base = codeNewBase(coder, place);
  place.content = place.contentOf(base);
  remember(base);
  return base;
}

void MapModel::remember(Base base) {
  std::erase(recent_, base);
  recent_.insert(recent_.begin(), base);
  recent_.resize(std::min(recent_.size(), kRecentBases));
}

Base MapModel::codeNewBase(RangeCoder& coder, const Place& place) {
  const Base given = place.own.base;
  const int reference = place.sources.isKey() ? 0 : codeNumber(coder, 0, static_cast<int>(given.reference));
  if (reference == 0) return Base::fill(codeRawWord(coder, place.sources.channels, given.value));
  if (reference >= kReferences || (place.sources.available >> reference & 1) == 0) throw damageError(Damage::kValue);
  const Base from = place.left.mode == Mode::kPhoto && !place.left.base.isFill() ? place.left.base : Base::still();
  const auto codeStep = [&](int use, int step) {
    return unfoldSign(codeNumber(coder, use, static_cast<int>(foldSign(step))));
  };
  const int isSlot = reference >= kFirstSlot ? 1 : 0;
  const int dx = codeStep(1 + isSlot, given.dx() - from.dx());
  const int dy = codeStep(3 + isSlot * 2 + (dx != 0 ? 1 : 0), given.dy() - from.dy());
  return Base::of(screen::MotionVector::of(reference, from.dx() + dx, from.dy() + dy));
}

// Codes the number's width in bits in unary, and then its lower bits as they are.
int MapModel::codeNumber(RangeCoder& coder, int use, int value) {
  int width = 0;
  for (; width < kMaxNumberBits; ++width) {
    Counter& counter = parameters_.counter(kNumberCounters, use * kMaxNumberBits + width);
    const bool wider = coder.codeBit(bitWidth(value) > width, counter.probability());
    counter.learn(wider, 63);
    if (!wider) break;
  }
  if (width == 0) return 0;
  const int top = 1 << (width - 1);
  return top + static_cast<int>(coder.codeRaw(value & (top - 1), width - 1));
}

Mode MapModel::codeMode(RangeCoder& coder, const Place& place, Base base) {
  const int coded = place.codedNeighbours();
  const int same = place.neighboursWith(base);
  const int looks = kindOf(base) * 4 + place.content;
  const int farther = packBits(isCoded(place.farLeft), isCoded(place.farAbove), isCoded(place.last));
  const auto lastCoded = [&](int dx, int dy) {
    return place.row + dy < last_.rows && isCoded(last_.near(place.column + dx, place.row + dy));
  };
  const int before = packBits(lastCoded(-1, 0), lastCoded(0, -1), lastCoded(1, 0), lastCoded(0, 1), lastCoded(0, 0));
  if (!ask(coder, Question::kCoded, isCoded(place.own),
           {(farther * 4 + kindOf(base)) * 16 + coded, ((same >> 2) * 16 + coded) * 16 + looks,
            (same * 16 + coded) * 4 + place.progress,
            (before * 4 + (coded >> 2)) * 8 + kindOf(base) * 2 + (place.content >> 1)},
           same))
    return Mode::kExact;
  const auto of = [](const Block& block) { return static_cast<int>(block.mode); };
  const int near = of(place.left) * 3 + of(place.above);
  const bool photo = ask(coder, Question::kPhoto, place.own.mode == Mode::kPhoto,
                         {(of(place.aboveRight) * 3 + of(place.aboveLeft)) * 16 + near, near * 16 + looks,
                          near * 3 + of(place.last), (near * 3 + of(place.farLeft)) * 3 + of(place.farAbove)},
                         near);
  return photo ? Mode::kPhoto : Mode::kDrawing;
}

}  // namespace rdv::archive
