#include "codec/screen/decode/copy_links.h"

#include <algorithm>
#include <cstring>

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

// Returns how many words from x on come before the next set bit after x, or before the tile's edge.
int lengthUpTo(uint64_t stops, int x) { return lowestBit(stops >> x >> 1 | uint64_t{1} << (kTileSide - 1 - x)) + 1; }

// Links the words of one tile that the copy covers and that no other has taken.
void cover(const Region& tile, const BlockCopy& copy, TileMask& covered, TileWords& words) {
  const MotionVector vector = copy.vector;
  const uint64_t columns = bitRange(std::max(copy.x - tile.x, 0), std::min(copy.x + copy.width - tile.x, kTileSide));
  const uint64_t sourceEdge = uint64_t{1} << (-vector.dx & (kTileSide - 1));
  const int end = std::min(copy.y + copy.height - tile.y, kTileSide);
  for (int y = std::max(copy.y - tile.y, 0); y < end; ++y) {
    const uint64_t taken = columns & ~covered[y];
    const uint64_t starts = taken & (~(taken << 1) | sourceEdge);
    covered[y] |= taken;
    words.linkStarts[y] |= starts;
    for (uint64_t left = starts; left != 0; left &= left - 1) {
      const int x = lowestBit(left);
      words.detail.values[y * kTileSide + x] =
          Link::to(vector.reference, tile.x + x + vector.dx, tile.y + y + vector.dy).bits;
    }
  }
}

// Replaces each link to covered words of this frame by their own links, which may cut its run into several. A source
// comes earlier in raster order, so its links are already final.
void shortenRow(const PlaneSize& size, const PlaneSymbolBuffer& buffer, int tile, int y) {
  uint64_t& starts = buffer.words(tile).linkStarts[y];
  uint32_t* links = &buffer.words(tile).detail.values[y * kTileSide];
  for (uint64_t left = starts; left != 0; left &= left - 1) {
    const int x = lowestBit(left);
    const Link link{links[x]};
    if (link.reference() != kThisFrame) continue;
    const int sourceTile = size.tileAt(link.x(), link.y());
    if (buffer.touched[sourceTile] == 0) continue;
    const int fromX = link.x() % kTileSide;
    const int fromY = link.y() % kTileSide;
    const uint64_t covered = (*buffer.covered(sourceTile))[fromY];
    int length = lengthUpTo(covered, fromX);
    if ((covered >> fromX & 1) != 0) {
      const TileWords& source = buffer.words(sourceTile);
      const int start = highestBit(source.linkStarts[fromY] & bitRange(0, fromX + 1));
      links[x] = source.detail.values[fromY * kTileSide + start] + (fromX - start);
      length = lengthUpTo(source.linkStarts[fromY] | ~covered, fromX);
    }
    if (length >= lengthUpTo(starts | ~(*buffer.covered(tile))[y], x)) continue;
    links[x + length] = link.bits + length;
    starts |= uint64_t{1} << (x + length);
    left |= uint64_t{1} << (x + length);
  }
}

void shorten(const PlaneSize& size, const PlaneSymbolBuffer& buffer) {
  std::array<int, kMaxSide / kTileSide> waiting{};
  for (int strip = 0; strip < size.tiles; strip += size.tilesX) {
    size_t count = 0;
    for (int tile = strip; tile < strip + size.tilesX; ++tile) {
      if (buffer.waits[tile] != 0) waiting[count++] = tile;
    }
    for (int y = 0; y < kTileSide && count != 0; ++y) {
      for (const int tile : std::span(waiting).first(count)) shortenRow(size, buffer, tile, y);
    }
  }
}

}  // namespace

void linkCopies(const PlaneSize& size, std::span<const BlockCopy> copies, PlaneSymbolBuffer& buffer) {
  // Where block copies overlap, the last one counts. So going backwards, the first to reach a word keeps it.
  for (size_t left = copies.size(); left > 0; --left) {
    const BlockCopy& copy = copies[left - 1];
    for (int y = copy.y & -kTileSide; y < copy.y + copy.height; y += kTileSide) {
      for (int x = copy.x & -kTileSide; x < copy.x + copy.width; x += kTileSide) {
        const int tile = size.tileAt(x, y);
        if (buffer.touched[tile] == 0) {
          buffer.touched[tile] = 1;
          *buffer.covered(tile) = buffer.addWords(tile).linkStarts = {};
        }
        if (copy.vector.reference == kThisFrame) buffer.waits[tile] = 1;
        cover({x, y, kTileSide, kTileSide}, copy, *buffer.covered(tile), buffer.words(tile));
      }
    }
  }
  if (!copies.empty()) shorten(size, buffer);
}

void paintCovered(const PlaneStore& store, const PlaneSymbolBuffer& buffer, int tile, bool withinFrame) {
  const TileMask& covered = *buffer.covered(tile);
  const TileWords& words = buffer.words(tile);
  const RowIds& rows = store.rowsOf(kThisFrame, tile);
  const size_t wordBytes = store.wordBytes();
  for (int y = 0; y < kTileSide; ++y) {
    const uint64_t starts = words.linkStarts[y];
    for (uint64_t left = starts; left != 0; left &= left - 1) {
      const int x = lowestBit(left);
      const Link link{words.detail.values[y * kTileSide + x]};
      if ((link.reference() == kThisFrame) != withinFrame) continue;
      std::memcpy(store.row(rows[y]) + x * wordBytes, store.at(link.reference(), link.x(), link.y()),
                  lengthUpTo(starts | ~covered[y], x) * wordBytes);
    }
  }
}

}  // namespace rdv::screen
