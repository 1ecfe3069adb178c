#include "tests/reference/archive/map.h"

#include <optional>

namespace rdv::reference::archive {
namespace {

constexpr int kBlocksPerSide = kTileSide / kBlockSide;
constexpr size_t kMaxRecent = 24;

int kind(const Base& b) {
  if (b.isColour) return 0;
  if (b.still()) return 1;
  return b.vector.reference == 1 ? 2 : 3;
}

// A block's neighbours, and the terms that depend on them alone.
struct Neighbours {
  Block w, n, ne, nw, ww, nn, l;
  int progress = 0;

  [[nodiscard]] int coded() const { return bits(w.coded(), n.coded(), ne.coded(), nw.coded()); }
  [[nodiscard]] int same(const Base& b) const { return bits(w.base == b, n.base == b, ne.base == b, nw.base == b); }
};

class MapReader {
 public:
  MapReader(Frame& frame, bool key, const References& references, MapState& state)
      : frame_(frame), key_(key), references_(references), state_(state) {}

  Map read() {
    const Shape& shape = frame_.shape;
    const Area tiles{0, 0, shape.tilesAcross(), shape.tiles() / shape.tilesAcross()};
    const Area blocks{0, 0, (shape.width + kBlockSide - 1) / kBlockSide, (shape.height + kBlockSide - 1) / kBlockSide};
    map_ = {{tiles.width, tiles.height, static_cast<int>(key_)}, {blocks.width, blocks.height}};
    if (state_.history.empty()) state_.history = {tiles.width, tiles.height};
    if (!key_) tiles.forEach([&](int x, int y) { readTile(x, y); });
    blocks.forEach([&](int x, int y) {
      if (map_.changed(x / kBlocksPerSide, y / kBlocksPerSide) != 0) readBlock(x, y);
    });
    return std::move(map_);
  }

 private:
  bool ask(int q, const std::array<int, 4>& c, int choice) {
    Decision decision;
    for (int i = 0; i < 4; ++i) decision.listForTwo(2 * i, frame_.models.map.at((4 * q + i) * 1024 + c[i]));
    return decision.read(frame_.main, frame_.models.mapWeights, 16,
                         {q, 16 * q + choice, 16 * q + (c[0] & 15), 16 * q + (c[1] & 15)});
  }

  void readTile(int x, int y) {
    const auto now = [&](int dx, int dy) { return itemAt(map_.changed, x + dx, y + dy) != 0; };
    const auto then = [&](int dx, int dy) { return itemAt(state_.last.changed, x + dx, y + dy) != 0; };
    int& history = state_.history(x, y);
    const int near = bits(now(-1, 0), now(0, -1), now(1, -1), now(-1, -1));
    const int count = std::min(len(changes_), 7);
    const int c0 = bits(then(-1, 0), then(0, -1), then(1, 0), then(0, 1), then(0, 0), changes_ != 0) * 16 + near;
    const int c1 = history * 4 + (near >> 2);
    const int c2 = (bits(now(-2, 0), now(0, -2), now(2, -1)) * 8 + count) * 16 + near;
    const int c3 = ((std::min(len(surprises_), 3) * 4 + std::min(count, 3)) * 4 + (near >> 2)) * 16 +
                   bits(then(0, 0), history != 0, then(1, 0) || then(0, 1) || then(-1, 0) || then(0, -1),
                        then(1, 1) || then(-1, 1) || then(1, -1) || then(-1, -1));
    const bool changed = ask(0, {c0, c1, c2, c3}, count);
    map_.changed(x, y) = changed;
    history = (history * 2 + changed) & 255;
    changes_ += changed;
    surprises_ += changed != then(0, 0);
  }

  void readBlock(int x, int y) {
    x_ = x;
    y_ = y;
    const auto at = [&](int dx, int dy) { return itemAt(map_.blocks, x + dx, y + dy); };
    const Neighbours around{at(-1, 0), at(0, -1), at(1, -1), at(-1, -1), at(-2, 0), at(0, -2), last(0, 0), progress()};
    const std::optional<Base> found = findBase(around);
    const Base base = found ? *found : readNewBase(around.w);
    map_.blocks(x, y) = {base, readMode(around, base)};
    frame_.tally.movedBlocks += kind(base) == 2;
    frame_.tally.slotBlocks += kind(base) == 3;
  }

  [[nodiscard]] Block last(int dx, int dy) const { return itemAt(state_.last.blocks, x_ + dx, y_ + dy); }

  [[nodiscard]] int progress() const {
    const int column = x_ % kBlocksPerSide;
    const int row = y_ % kBlocksPerSide;
    // The blocks that have not been read yet still count as unchanged.
    bool allUnchanged = true;
    Area{x_ - column, y_ - row, kBlocksPerSide, kBlocksPerSide}.forEach(
        [&](int x, int y) { allUnchanged = allUnchanged && itemAt(map_.blocks, x, y).unchanged(); });
    if (!allUnchanged) return 0;
    if (row != 3) return 1;
    return column != 3 ? 2 : 3;
  }

  [[nodiscard]] int content(const Base& b) const {
    if (key_) return 2;
    const Area area = frame_.shape.square(x_ * kBlockSide, y_ * kBlockSide, kBlockSide);
    const uint32_t first = references_.word(frame_.shape, b, area.x, area.y);
    bool flat = true;
    bool asStill = true;
    area.forEach([&](int x, int y) {
      if (!flat && !asStill) return;
      const uint32_t word = references_.word(frame_.shape, b, x, y);
      flat = flat && word == first;
      asStill = asStill && word == references_.previous(x, y);
    });
    return bits(flat, asStill);
  }

  std::optional<Base> findBase(const Neighbours& around) {
    const auto& [w, n, ne, nw, ww, nn, l, progress] = around;
    std::vector<Base> candidates{w.base, n.base, Base{}, ne.base, l.base};
    for (const Base& b : state_.recent) candidates.push_back(b);
    std::optional<int> first;
    for (int i = 0; i < std::ssize(candidates); ++i) {
      const Base& b = candidates[i];
      if (!references_.available(b) || std::ranges::find(candidates, b) != candidates.begin() + i) continue;
      const int looks = 4 * kind(b) + content(b);
      if (!first) first = looks % 4;
      const int origin = i < 5 ? i : std::min(5 + len(i - 5) / 2, 7);
      const int c0 = (bits(ww.base == b, nn.base == b, l.base == b) * 8 + origin) * 16 + around.same(b);
      const int c1 = ((around.same(b) >> 2) * 16 + around.coded()) * 16 + looks;
      const int c2 = ((origin * 4 + *first) * 16 + looks) * 2 + (n.base == b);
      const int above = bits(n.base == nw.base, n.base == ne.base);
      const int c3 = (((std::min(origin, 3) * 4 + above) * 4 + progress) * 4 + kind(b)) * 4 + kind(n.base);
      if (!ask(1, {c0, c1, c2, c3}, origin)) continue;
      if (i != 0 && !b.still()) remember(b);
      return b;
    }
    return std::nullopt;
  }

  Base readNewBase(const Block& w) {
    const int reference = key_ ? 0 : number(0);
    const Base base = reference == 0 ? Base::of(frame_.main.rawWord(frame_.channels)) : readVector(reference, w);
    remember(base);
    return base;
  }

  Base readVector(int reference, const Block& w) {
    must(references_.available(Base::of(MotionVector{reference})), Rule::kBaseReference);
    const int s = reference >= 2;
    const int sx = unfold(number(1 + s));
    const int sy = unfold(number(3 + 2 * s + (sx != 0)));
    const MotionVector from = w.mode == kPhoto && !w.base.isColour ? w.base.vector : MotionVector{};
    frame_.tally.relativeVectors += from.dx != 0 || from.dy != 0;
    return Base::of(MotionVector{reference, static_cast<int16_t>(from.dx + sx), static_cast<int16_t>(from.dy + sy)});
  }

  int number(int u) {
    int w = 0;
    while (w < 17 && frame_.models.number.at(17 * u + w).readAndLearn(frame_.main)) ++w;
    return w == 0 ? 0 : (1 << (w - 1)) + frame_.main.raw(w - 1);
  }

  void remember(const Base& base) {
    std::vector<Base>& recent = state_.recent;
    std::erase(recent, base);
    recent.insert(recent.begin(), base);
    if (recent.size() <= kMaxRecent) return;
    recent.pop_back();
    ++frame_.tally.droppedBases;
  }

  Mode readMode(const Neighbours& around, const Base& b) {
    const auto& [w, n, ne, nw, ww, nn, l, progress] = around;
    const auto was = [&](int dx, int dy) { return last(dx, dy).coded(); };
    const int coded = around.coded();
    const int same = around.same(b);
    const int contentOfB = content(b);
    const int looks = 4 * kind(b) + contentOfB;
    const int c0 = (bits(ww.coded(), nn.coded(), l.coded()) * 4 + kind(b)) * 16 + coded;
    const int c1 = ((same >> 2) * 16 + coded) * 16 + looks;
    const int c2 = (same * 16 + coded) * 4 + progress;
    const int c3 = (bits(was(-1, 0), was(0, -1), was(1, 0), was(0, 1), was(0, 0)) * 4 + (coded >> 2)) * 8 +
                   kind(b) * 2 + (contentOfB >> 1);
    if (!ask(2, {c0, c1, c2, c3}, same)) return kExact;
    const int near = w.mode * 3 + n.mode;
    const std::array<int, 4> c{(ne.mode * 3 + nw.mode) * 16 + near, near * 16 + looks, near * 3 + l.mode,
                               (near * 3 + ww.mode) * 3 + nn.mode};
    return ask(3, c, near) ? kPhoto : kDrawing;
  }

  Frame& frame_;
  bool key_;
  const References& references_;
  MapState& state_;
  Map map_;
  int changes_ = 0;
  int surprises_ = 0;
  // The column and row of the block that is being read.
  int x_ = 0;
  int y_ = 0;
};

}  // namespace

bool References::available(const Base& base) const {
  if (base.isColour) return true;
  const int slot = base.vector.reference - 2;
  return slot < 0 ? !previous.empty() : slot < std::ssize(slots) && !slots[slot].empty();
}

uint32_t References::word(const Shape& shape, const Base& base, int x, int y) const {
  if (base.isColour) return base.colour;
  const auto& [reference, dx, dy] = base.vector;
  const Image& source = reference == 1 ? previous : slots.at(reference - 2);
  return source(std::clamp(x + dx, 0, shape.width - 1), std::clamp(y + dy, 0, shape.height - 1));
}

const Map& readMap(Frame& frame, bool key, const References& references, MapState& state) {
  state.last = MapReader(frame, key, references, state).read();
  return state.last;
}

}  // namespace rdv::reference::archive
