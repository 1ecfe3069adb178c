#pragma once

#include "codec/screen/format/syntax_words.h"

// The syntax of a segment of tiles, for both writing and reading (see rans.h). Each tile has its kind, then the base
// and the mode of each block, and then its cells and words, which syntax_words.h codes. Contexts come from the tiles
// and blocks to the left and above, as far as those lie in the same segment. Their numbers are those of "A tile
// segment" in docs/format/screen-segments.md.
namespace rdv::screen {

inline constexpr int kRecentBases = 4;
inline constexpr int kSymbolsPerBlock = 10;  // at most, for its base and mode

// Tells a writer the palette index of each block's colour, or kNoIndex if it has none.
using FillIndices = std::array<uint32_t, kTileBlocks>;

template <class Coder>
class TileSyntax {
 public:
  RDV_PORTABLE TileSyntax(Coder& coder, const FrameRules& rules, const uint32_t* palette, TileMap* maps, int first)
      : coder_(coder), rules_(rules), palette_(palette), maps_(maps), first_(first) {
    for (int i = min(rules.vectorCount, kRecentBases) - 1; i >= 0; --i) recent_.push(Base::of(rules.vectors[i]));
  }

  // Codes the segment's next tile as far as its cells, and returns whether words follow. `covered` is null if no block
  // copy touches the tile.
  RDV_PORTABLE bool codeMap(int index, const TileMask* covered, const FillIndices* fills) {
    TileMap& map = maps_[index];
    const Region tile = rules_.size.tile(index);
    left_ = tile.x > 0 && index > first_ ? &map - 1 : nullptr;
    above_ = index - rules_.size.tilesX >= first_ ? &map - rules_.size.tilesX : nullptr;
    const auto state = [](const TileMap* other) { return other == nullptr ? 3 : static_cast<int>(other->kind); };
    const int context = (state(left_) * 4 + state(above_)) * 2 + (covered != nullptr ? 1 : 0);
    map.kind = static_cast<TileKind>(
        coder_.template token<kTileFamily>(context, Coder::kWrites ? static_cast<int>(map.kind) : 0));
    if (map.kind == TileKind::kUnchanged) {
      coder_.require(rules_.has(kPreviousFrame));
    } else if (map.kind == TileKind::kUniform) {
      codeUniform(tile, map, fills);
    } else if (codeBlocks(tile, covered, map, fills)) {
      codeCells(coder_, tile, covered, map);
      return true;
    } else {
      map.cells = {};
    }
    return false;
  }

  // Codes that tile's words. Its photo words depend on nothing but its map, so other code may take the place of this
  // call, and leave the other words to codeBlockRow.
  RDV_PORTABLE void codeWords(int index, const TileMask* covered, TileDetail& detail, ContextRows& rows) {
    WordSyntax<Coder>::code(coder_, history_, rules_, palette_, rows, rules_.size.tile(index), covered, maps_[index],
                            detail);
  }
  RDV_PORTABLE void codeBlockRow(int index, const TileMask* covered, int x, int y, int lastRow, TileDetail& detail,
                                 ContextRows& rows) {
    WordSyntax<Coder>::codeBlockRow(coder_, history_, rules_, palette_, rows, rules_.size.tile(index), covered,
                                    maps_[index], x, y, lastRow, detail);
  }

 private:
  // These are the tokens of a base. kListed names one of the header's vectors, and kExplicit is followed by a vector.
  enum Token : uint8_t { kFromLeft, kFromAbove, kRecent, kStill = kRecent + kRecentBases, kFill, kListed, kExplicit };

  struct Neighbour {
    Base base;
    int mode;
    int origin;
  };

  static RDV_PORTABLE Neighbour neighbour(const TileMap* map, int block) {
    if (map == nullptr || map->kind == TileKind::kUnchanged) return {Base::still(), kExact, 2};
    return {map->bases[block], map->modes[block], map->origins[block]};
  }
  [[nodiscard]] RDV_PORTABLE Neighbour leftOf(const TileMap& map, int block) const {
    return block % kBlocksAcross > 0 ? neighbour(&map, block - 1) : neighbour(left_, block + kBlocksAcross - 1);
  }
  [[nodiscard]] RDV_PORTABLE Neighbour aboveOf(const TileMap& map, int block) const {
    return block >= kBlocksAcross ? neighbour(&map, block - kBlocksAcross)
                                  : neighbour(above_, block + kTileBlocks - kBlocksAcross);
  }

  RDV_PORTABLE void codeUniform(const Region& tile, TileMap& map, const FillIndices* fills) {
    const Neighbour left = leftOf(map, 0);
    const Neighbour above = aboveOf(map, 0);
    // The contexts of uniform tiles follow the 72 of blocks.
    const int context = 72 + (left.base == above.base ? 2 : 0) + (left.base == Base::still() ? 1 : 0);
    codeBase(context, left.base, above.base, map, 0, fills);
    const Base base = map.bases[0];
    coder_.require(rules_.allows(base, tile));
    for (Base& each : map.bases) each = base;
    map.origins = {};
    map.modes = {};
    map.cells = {};
  }

  // Returns whether any block is not exact.
  RDV_PORTABLE bool codeBlocks(const Region& tile, const TileMask* covered, TileMap& map, const FillIndices* fills) {
    bool inexact = false;
    for (int block = 0; block < kTileBlocks; ++block) {
      const Region area = blockArea(tile, block);
      if (isEmpty(area)) {
        map.modes[block] = kExact;
        continue;
      }
      const Neighbour left = leftOf(map, block);
      const Neighbour above = aboveOf(map, block);
      const int touched = touches(covered, block) ? 1 : 0;
      const int context = (((left.origin * 3 + above.origin) * 2 + (left.base == above.base ? 1 : 0)) * 2 +
                           (left.base.isFill() ? 1 : 0)) *
                              2 +
                          touched;
      codeBase(context, left.base, above.base, map, block, fills);
      const Base base = map.bases[block];
      coder_.require(rules_.allows(base, area));
      const int source = (base.isFill() ? 2 : 0) + (map.origins[block] == 2 ? 1 : 0);
      codeMode(((min(left.mode, 2) * 3 + min(above.mode, 2)) * 4 + source) * 2 + touched, map.modes[block]);
      inexact = inexact || map.modes[block] != kExact;
    }
    return inexact;
  }

  static RDV_PORTABLE bool touches(const TileMask* covered, int block) {
    if (covered == nullptr) return false;
    uint64_t any = 0;
    for (int y = 0; y < kBlockSide; ++y) any |= (*covered)[block / kBlocksAcross * kBlockSide + y];
    return (any >> (block % kBlocksAcross * kBlockSide) & 0xFFFF) != 0;
  }

  RDV_PORTABLE void codeMode(int context, uint8_t& mode) {
    const int given = Coder::kWrites ? mode : 0;
    int found = coder_.template token<kModeFamily>(context, min(given, kPhoto));
    if (found == kPhoto) found += lastPhoto_ = coder_.template token<kPredictorFamily>(lastPhoto_, given - kPhoto);
    mode = static_cast<uint8_t>(found);
  }

  // Returns the base's index among the header's vectors, or their number if it is not among them.
  [[nodiscard]] RDV_PORTABLE int findListed(Base base) const {
    int index = 0;
    while (index < rules_.vectorCount && Base::of(rules_.vectors[index]) != base) ++index;
    return index;
  }

  [[nodiscard]] RDV_PORTABLE int chooseBaseToken(Base base, Base left, Base above) const {
    if (base == left) return kFromLeft;
    if (base == above) return kFromAbove;
    if (base == Base::still()) return kStill;
    if (const int found = recent_.find(base); found < kRecentBases) return kRecent + found;
    if (base.isFill()) return kFill;
    return findListed(base) < rules_.vectorCount ? kListed : kExplicit;
  }

  RDV_PORTABLE void codeBase(int context, Base left, Base above, TileMap& map, int block, const FillIndices* fills) {
    Base base = Coder::kWrites ? map.bases[block] : Base{};
    const int token =
        coder_.template token<kBaseFamily>(context, Coder::kWrites ? chooseBaseToken(base, left, above) : 0);
    if (token < kRecent) {
      base = token == kFromLeft ? left : above;
    } else if (token <= kStill) {
      base = token == kStill ? Base::still() : recent_.at(token - kRecent);
    } else if (token == kFill) {
      base = Base::fill(codeFill(base.value, Coder::kWrites ? (*fills)[block] : 0));
    } else if (token == kListed) {
      const uint32_t index = codeNumber<kVectorFamily>(coder_, 0, kNarrow, Coder::kWrites ? findListed(base) : 0);
      coder_.require(index < static_cast<uint32_t>(rules_.vectorCount));
      base = Base::of(rules_.vectors[index % kMaxVectors]);
    } else {
      base = codeExplicitVector(base, left.isFill() ? Base::still() : left);
    }
    if (base != Base::still()) recent_.use(base);
    map.bases[block] = base;
    map.origins[block] = static_cast<uint8_t>(min(token, 2));
  }

  // Codes a base's colour with the tokens of a literal, in a context of its own: 1 for an old colour of the palette, 2
  // for a new one, and 3 for a raw word.
  RDV_PORTABLE uint32_t codeFill(uint32_t colour, uint32_t index) {
    const int token = coder_.template token<kLiteralFamily>(64, index == kNoIndex           ? 3
                                                                : index < rules_.oldColours ? 1
                                                                                            : 2);
    coder_.require(token != 0);
    if (token == 3) return codeRawWord(coder_, rules_.channels, colour);
    index = codeIndex(coder_, rules_, token == 2, 4, index);
    return Coder::kWrites ? colour : palette_[index];
  }

  // Codes a motion vector as its difference from the predicted one.
  RDV_PORTABLE Base codeExplicitVector(Base given, Base predicted) {
    const uint32_t reference = 1 + codeNumber<kVectorFamily>(coder_, 1, kNarrow, given.reference - 1);
    const int dx =
        predicted.dx() + unfoldSign(codeNumber<kVectorFamily>(coder_, 2, kWide, foldSign(given.dx() - predicted.dx())));
    const int dy =
        predicted.dy() + unfoldSign(codeNumber<kVectorFamily>(coder_, 3, kWide, foldSign(given.dy() - predicted.dy())));
    coder_.require(absolute(dx) < kMaxSide && absolute(dy) < kMaxSide);
    return Base::of(MotionVector::of(static_cast<int>(reference), dx, dy));
  }

  Coder& coder_;
  const FrameRules& rules_;
  const uint32_t* palette_;
  TileMap* maps_;
  int first_;
  WordHistory history_;
  RecentList<Base, kRecentBases> recent_{Base::still()};
  const TileMap* left_ = nullptr;  // This and the next are null outside the segment.
  const TileMap* above_ = nullptr;
  int lastPhoto_ = 0;
};

}  // namespace rdv::screen
