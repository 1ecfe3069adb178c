// Implements readTileSegment() of segments.h: tile kinds, bases and modes (docs/format/screen-segments.md, "A tile
// segment"). The bare numbers are that page's contexts and tokens. words.cpp reads the cells and words.
#include "tests/reference/segments.h"
#include "tests/reference/words.h"

namespace rdv::reference {
namespace {

using enum Family;

class TileReader {
 public:
  TileReader(Symbols& in, const State& state, const TileSegment& segment, Frame& frame)
      : in_(in), state_(state), frame_(frame), firstTile_(segment.first), words_(in, state, frame) {
    const std::vector<MotionVector>& listed = frame.header.vectors;
    for (size_t i = 0; i < recent_.size() && i < listed.size(); ++i) recent_[i] = Base::of(listed[i]);
  }

  void read(Tile& tile) {
    const int l = kindAt(tile.area.x - 1, tile.area.y);
    const int a = kindAt(tile.area.x, tile.area.y - 1);
    tile.kind = static_cast<TileKind>(in_.token(kTile, (4 * l + a) * 2 + frame_.touched(tile.area)));
    in_.require(!frame_.header.key || tile.kind != TileKind::kUnchanged, Rule::kUnchangedTile);
    if (tile.kind == TileKind::kUniform) readUniform(tile);
    if (tile.kind == TileKind::kMixed) readMixed(tile);
  }

 private:
  // Returns the tile of a word to the left or above, or null if it is outside the plane or this segment.
  [[nodiscard]] const Tile* tileAt(int x, int y) const {
    const int number = y / kTileSide * state_.shape.tilesAcross() + x / kTileSide;
    return x < 0 || y < 0 || number < firstTile_ ? nullptr : &frame_.tiles[number];
  }

  [[nodiscard]] int kindAt(int x, int y) const {
    const Tile* tile = tileAt(x, y);
    return tile == nullptr ? 3 : static_cast<int>(tile->kind);
  }

  [[nodiscard]] Block blockAt(int x, int y) const {
    const Tile* tile = tileAt(x, y);
    return tile == nullptr ? Block{} : tile->blocks(x % kTileSide / kBlockSide, y % kTileSide / kBlockSide);
  }

  [[nodiscard]] BaseNeighbourhood neighbourhoodAround(const Area& area) const {
    return {area, blockAt(area.x - 1, area.y), blockAt(area.x, area.y - 1), recent_};
  }

  void readUniform(Tile& tile) {
    const BaseNeighbourhood near = neighbourhoodAround(tile.area);
    const int context = 72 + 2 * (near.left.base == near.above.base) + near.left.base.still();
    tile.blocks = {4, 4, Block{.base = readBase(near, context).base, .origin = 0}};
  }

  void readMixed(Tile& tile) {
    Area{0, 0, 4, 4}.forEach([&](int column, int row) {
      const Area area =
          state_.shape.square(tile.area.x + column * kBlockSide, tile.area.y + row * kBlockSide, kBlockSide);
      if (area.empty()) return;
      const BaseNeighbourhood near = neighbourhoodAround(area);
      const bool touched = frame_.touched(area);
      const bool same = near.left.base == near.above.base;
      const int origins = 3 * near.left.origin + near.above.origin;
      Block block = readBase(near, ((origins * 2 + same) * 2 + near.left.base.isColour) * 2 + touched);
      readMode(near, touched, block);
      tile.blocks(column, row) = block;
    });
    words_.readCellsAndWords(tile);
  }

  Block readBase(const BaseNeighbourhood& near, int context) {
    in_.beforeBase(near);
    const int t = in_.token(kBase, context);
    const Base base = baseOfToken(near, t);
    if (!base.still()) moveToFront(recent_, base);
    if (!base.isColour) {
      in_.require(state_.available(base.vector.reference), Rule::kBaseReference);
      in_.require(state_.shape.holds(near.area.moved(base.vector)), Rule::kBaseSource);
    }
    return {.base = base, .origin = std::min(t, 2)};
  }

  Base baseOfToken(const BaseNeighbourhood& near, int t) {
    switch (t) {
      case 0:
        return near.left.base;
      case 1:
        return near.above.base;
      case 6:
        return {};
      case 7:
        return Base::of(words_.readBaseColour());
      case 8:
        return Base::of(readListedVector());
      case 9:
        return Base::of(readExplicitVector(near.left.base));
      default:
        return recent_[t - 2];
    }
  }

  MotionVector readListedVector() {
    const std::vector<MotionVector>& listed = frame_.header.vectors;
    const int index = in_.number(kVector, 0, 16);
    const bool exists = index < std::ssize(listed);
    in_.require(exists, Rule::kVectorIndex);
    return exists ? listed[index] : MotionVector{};
  }

  MotionVector readExplicitVector(const Base& left) {
    MotionVector vector;
    vector.reference = 1 + in_.number(kVector, 1, 16);
    vector.dx = in_.difference(kVector, 2, 4) + (left.isColour ? 0 : left.vector.dx);
    vector.dy = in_.difference(kVector, 3, 4) + (left.isColour ? 0 : left.vector.dy);
    return vector;
  }

  void readMode(const BaseNeighbourhood& near, bool touched, Block& block) {
    const int l = std::min(static_cast<int>(near.left.mode), 2);
    const int a = std::min(static_cast<int>(near.above.mode), 2);
    const int source = 2 * block.base.isColour + (block.origin == 2);
    block.mode = static_cast<Mode>(in_.token(kMode, ((3 * l + a) * 4 + source) * 2 + touched));
    if (block.mode != Mode::kPhoto) return;
    lastPhoto_ = in_.token(kPredictor, lastPhoto_);
    block.predictor = lastPhoto_ / 2;
    block.overBase = lastPhoto_ % 2 == 1;
  }

  Symbols& in_;
  const State& state_;
  const Frame& frame_;
  int firstTile_;
  WordReader words_;
  std::array<Base, 4> recent_;
  int lastPhoto_ = 0;
};

}  // namespace

void readTileSegment(Symbols& in, const State& state, const TileSegment& segment, Frame& frame) {
  TileReader reader(in, state, segment, frame);
  for (int i = 0; i < segment.tiles; ++i) reader.read(frame.tiles[segment.first + i]);
  in.require(in.tokens() <= kMaxTokens, Rule::kTokens);
}

}  // namespace rdv::reference
