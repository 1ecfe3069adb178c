#include "codec/screen/decode/copy_links.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace rdv::screen {
namespace {

// The source of a covered word. From the top, it packs the reference (4 bits), the row (14) and the column (14).
struct Link {
  uint32_t bits;

  static Link to(uint32_t reference, int x, int y) {
    return {reference << 28 | static_cast<uint32_t>(y * kMaxSide + x)};
  }
  [[nodiscard]] int reference() const { return static_cast<int>(bits >> 28); }
  [[nodiscard]] int x() const { return static_cast<int>(bits % kMaxSide); }
  [[nodiscard]] int y() const { return static_cast<int>(bits / kMaxSide % kMaxSide); }
};

// Calls visit(first, length) for each run of set bits.
template <class Visit>
void forRuns(uint64_t bits, const Visit& visit) {
  while (bits != 0) {
    const int first = lowestBit(bits);
    const int length = std::countr_one(bits >> first);
    visit(first, length);
    bits &= ~bitRange(first, first + length);
  }
}

template <class Word>
void paintAs(const PlaneStore& store, const Region& tile, const TileMask& covered, const TileDetail& detail,
             bool withinFrame) {
  std::array<const Word*, kReferences> pictures{};
  for (int i = 0; i < kReferences; ++i) pictures[i] = reinterpret_cast<const Word*>(store.at(i, 0, 0));
  const ptrdiff_t stride = store.stride() / static_cast<ptrdiff_t>(sizeof(Word));
  for (int y = 0; y < tile.height; ++y) {
    auto* row = reinterpret_cast<Word*>(store.at(kThisFrame, tile.x, tile.y + y));
    forRuns(covered[y], [&](int first, int length) {
      for (int x = first; x < first + length; ++x) {
        const Link link{detail.values[y * kTileSide + x]};
        if ((link.reference() == kThisFrame) == withinFrame)
          row[x] = pictures[link.reference()][link.y() * stride + link.x()];
      }
    });
  }
}

}  // namespace

void CopyLinks::build(const PlaneSize& size, std::span<const BlockCopy> copies, const PlaneSymbols& symbols) {
  waits_.assign(size.tiles, 0);
  // Where block copies overlap, the last one counts. So going backwards, the first to reach a word keeps it.
  for (size_t left = copies.size(); left > 0; --left) cover(size, copies[left - 1], symbols);
  if (!copies.empty()) shorten(size, symbols);
}

void CopyLinks::cover(const PlaneSize& size, const BlockCopy& copy, const PlaneSymbols& symbols) {
  for (int x = copy.x & -kTileSide; x < copy.x + copy.width; x += kTileSide) {
    const uint64_t columns = bitRange(std::max(copy.x - x, 0), std::min(copy.x + copy.width - x, kTileSide));
    for (int y = copy.y; y < copy.y + copy.height; ++y) {
      const int tile = size.tileAt(x, y);
      if (std::exchange(symbols.touched[tile], uint8_t{1}) == 0) symbols.covered[tile] = {};
      if (copy.vector.reference == kThisFrame) waits_[tile] = 1;
      uint64_t& covered = symbols.covered[tile][y % kTileSide];
      uint32_t* links = &symbols.details[tile].values[y % kTileSide * kTileSide];
      forRuns(columns & ~covered, [&](int first, int length) {
        std::iota(links + first, links + first + length,
                  Link::to(copy.vector.reference, x + first + copy.vector.dx, y + copy.vector.dy).bits);
      });
      covered |= columns;
    }
  }
}

// Replaces each link to a covered word of this frame by that word's own link. A source comes earlier in raster order,
// so its link is already final and one pass is enough.
void CopyLinks::shorten(const PlaneSize& size, const PlaneSymbols& symbols) const {
  const auto follow = [&](uint32_t& bits) {
    const Link link{bits};
    if (link.reference() != kThisFrame) return;
    const int tile = size.tileAt(link.x(), link.y());
    const int x = link.x() % kTileSide;
    const int y = link.y() % kTileSide;
    if (symbols.touched[tile] != 0 && (symbols.covered[tile][y] >> x & 1) != 0)
      bits = symbols.details[tile].values[y * kTileSide + x];
  };
  std::array<int, kMaxSide / kTileSide> waiting{};
  for (int strip = 0; strip < size.tiles; strip += size.tilesX) {
    size_t count = 0;
    for (int tile = strip; tile < strip + size.tilesX; ++tile) {
      if (waits(tile)) waiting[count++] = tile;
    }
    for (int y = 0; y < kTileSide; ++y) {
      for (const int tile : std::span(waiting).first(count)) {
        uint32_t* links = &symbols.details[tile].values[y * kTileSide];
        forRuns(symbols.covered[tile][y],
                [&](int first, int length) { std::for_each_n(links + first, length, follow); });
      }
    }
  }
}

void paintCovered(const PlaneStore& store, const Region& tile, const TileMask& covered, const TileDetail& detail,
                  bool withinFrame) {
  const auto paint = store.wordBytes() == 4   ? paintAs<uint32_t>
                     : store.wordBytes() == 2 ? paintAs<uint16_t>
                                              : paintAs<uint8_t>;
  paint(store, tile, covered, detail, withinFrame);
}

}  // namespace rdv::screen
