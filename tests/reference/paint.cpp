#include "tests/reference/paint.h"

#include <utility>

namespace rdv::reference {
namespace {

int predict(int predictor, int l, int a, int c) {
  switch (predictor) {
    case 0:
      return std::clamp(l + a - c, std::min(l, a), std::max(l, a));
    case 1:
      return l + a - c;
    case 2:
      return (3 * (l + a) - 2 * c + 2) >> 2;
    case 3:
      return (l + a) >> 1;
    case 4:
      return l;
    case 5:
      return a;
    default:
      return 0;
  }
}

// Holds one tile's reconstructed words W and base words B (docs/format/screen.md, "The canvas").
class Canvas {
 public:
  Canvas(const State& state, const Tile& tile)
      : state_(state), tile_(tile), bases_(tile.area.width, tile.area.height), words_(bases_) {
    places().forEach([&](int x, int y) {
      const Base& base = blockAt(x, y).base;
      const Area source = tile.area.moved(base.vector);
      bases_(x, y) = base.isColour ? base.colour : state.picture(base.vector.reference)(source.x + x, source.y + y);
    });
  }

  [[nodiscard]] Area places() const { return {0, 0, tile_.area.width, tile_.area.height}; }
  [[nodiscard]] Word symbolsAt(int x, int y) const { return tile_.words.empty() ? Word{} : tile_.words(x, y); }

  // Computes and stores W(x, y). Calls must come in raster order.
  uint32_t reconstruct(int x, int y, bool covered) {
    return words_(x, y) = covered && y > 0 ? w(x, y - 1) : openWord(x, y);
  }

  // Hashes the words to the left and above into an 18-bit index.
  [[nodiscard]] size_t colourCacheIndex(int x, int y) const {
    return ((uint64_t{w(x - 1, y)} << 32) + w(x, y - 1)) * 0x9E3779B97F4A7C15 >> 46;
  }

 private:
  [[nodiscard]] const Block& blockAt(int x, int y) const { return tile_.blocks(x / kBlockSide, y / kBlockSide); }

  [[nodiscard]] uint32_t withMargin(const Image& image, int x, int y) const {
    if (x >= 0 && y >= 0) return image(x, y);
    if (x > 0) return image(x - 1, 0);
    if (y > 0) return image(0, y - 1);
    return bases_(0, 0);
  }
  [[nodiscard]] uint32_t w(int x, int y) const { return withMargin(words_, x, y); }
  [[nodiscard]] uint32_t b(int x, int y) const { return withMargin(bases_, x, y); }

  [[nodiscard]] uint32_t openWord(int x, int y) const {
    const Word word = symbolsAt(x, y);
    switch (word.kind) {
      case WordKind::kRaw:
      case WordKind::kColour:
        return word.value;
      case WordKind::kPhoto:
        return photoWord(x, y, blockAt(x, y).predictor, blockAt(x, y).overBase, word.residuals);
      case WordKind::kFresh:
        return photoWord(x, y, 4, false, word.residuals);
      case WordKind::kLeft:
        return w(x - 1, y);
      case WordKind::kAbove:
        return w(x, y - 1);
      case WordKind::kCached:
        return state_.colourCache[colourCacheIndex(x, y)];
      default:
        return b(x, y);
    }
  }

  [[nodiscard]] uint32_t photoWord(int x, int y, int predictor, bool overBase, PerChannel values) const {
    const Channels& channels = state_.channels;
    for (int c = 0; c < channels.count(); ++c) {
      const auto base = [&](int dx, int dy) { return overBase ? channels.sample(c, b(x + dx, y + dy)) : 0; };
      const auto d = [&](int dx, int dy) { return channels.sample(c, w(x + dx, y + dy)) - base(dx, dy); };
      values[c] += predict(predictor, d(-1, 0), d(0, -1), d(-1, -1)) + base(0, 0);
    }
    return channels.build(values);
  }

  const State& state_;
  const Tile& tile_;
  Image bases_;
  Image words_;
};

void paintBlockCopies(const Frame& frame, const State& state, Image& picture) {
  for (const bool withinFrame : {false, true}) {
    state.shape.whole().forEach([&](int x, int y) {
      if (!frame.covered(x, y)) return;
      const MotionVector& vector = frame.copies[frame.owners(x, y)].vector;
      if ((vector.reference == 0) != withinFrame) return;
      const Image& source = withinFrame ? picture : state.picture(vector.reference);
      picture(x, y) = source(x + vector.dx, y + vector.dy);
    });
  }
}

}  // namespace

void paint(const Frame& frame, State& state) {
  Image picture(state.shape.width, state.shape.height);
  std::vector<std::pair<size_t, uint32_t>> cacheUpdates;
  for (const Tile& tile : frame.tiles) {
    Canvas canvas(state, tile);
    canvas.places().forEach([&](int x, int y) {
      const bool covered = frame.covered(tile.area.x + x, tile.area.y + y);
      const uint32_t word = canvas.reconstruct(x, y, covered);
      if (!covered) picture(tile.area.x + x, tile.area.y + y) = word;
      if (canvas.symbolsAt(x, y).literal()) cacheUpdates.emplace_back(canvas.colourCacheIndex(x, y), word);
    });
  }
  paintBlockCopies(frame, state, picture);

  for (const auto& [place, word] : cacheUpdates) state.colourCache[place] = word;
  if (frame.header.keptSlot) state.slots.at(*frame.header.keptSlot) = std::move(state.previous);
  state.previous = std::move(picture);
}

}  // namespace rdv::reference
