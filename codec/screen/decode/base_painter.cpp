#include "codec/screen/decode/base_painter.h"

#include <algorithm>
#include <cstring>

#include "codec/common/prefetch.h"
#include "core/picture/words.h"

namespace rdv::screen {
namespace {

// Rows of a tile that have the same bases: a row of blocks, or the whole of a tile that has only one base.
struct Band {
  int first;
  int end;
  std::span<const Base> bases;  // from left to right; the last one reaches to the tile's edge

  [[nodiscard]] uint64_t rows() const { return bitRange(first, end); }
  [[nodiscard]] bool isFlat() const { return std::ranges::all_of(bases, &Base::isFill); }
  [[nodiscard]] bool movesWholeRows() const { return bases.size() == 1 && !bases[0].isFill() && bases[0].dx() == 0; }
};

template <class Visit>
void forBands(const Region& tile, const TileMap& map, const Visit& visit) {
  static constexpr Base kStill = Base::still();
  if (map.kind != TileKind::kMixed) {
    return visit(Band{0, tile.height, {map.kind == TileKind::kUniform ? map.bases.data() : &kStill, 1}});
  }
  for (int y = 0; y < tile.height; y += kBlockSide) {
    const Base* bases = &map.bases[y / kBlockSide * kBlocksAcross];
    size_t count = divideUp(tile.width, kBlockSide);
    while (count > 1 && bases[count - 1] == bases[count - 2]) --count;
    visit(Band{y, std::min(y + kBlockSide, tile.height), {bases, count}});
  }
}

void shareMovedRows(const PlaneStore& store, const Region& tile, const Band& band, RowIds& rows) {
  const Base base = band.bases[0];
  for (int y = band.first; y < band.end;) {
    const int from = tile.y + y + base.dy();
    const int count = std::min(band.end - y, kTileSide - from % kTileSide);
    const RowIds& source = store.rowsOf(static_cast<int>(base.reference), store.size().tileAt(tile.x, from));
    std::copy_n(&source[from % kTileSide], count, &rows[y]);
    y += count;
  }
}

// Paints one base into the words from `first` up to `end` of some rows.
template <class Word>
void paintColumns(const PlaneStore& store, const Region& tile, Base base, int first, int end, uint64_t which,
                  const RowIds& rows) {
  const auto reference = static_cast<int>(base.reference);
  for (int x = first; x < end;) {
    const int from = tile.x + x + base.dx();
    const int count = base.isFill() ? end - x : std::min(end - x, kTileSide - from % kTileSide);
    for (uint64_t left = which; left != 0; left &= left - 1) {
      const int y = lowestBit(left);
      Word* to = reinterpret_cast<Word*>(store.row(rows[y])) + x;
      if (base.isFill()) {
        std::fill_n(to, count, static_cast<Word>(base.value));
        continue;
      }
      const uint8_t* source = store.at(reference, from, tile.y + y + base.dy());
      if (count == kBlockSide) {
        std::memcpy(to, source, kBlockSide * sizeof(Word));  // With a constant size, it is not a call.
      } else {
        std::memcpy(to, source, count * sizeof(Word));
      }
    }
    x += count;
  }
}

template <class Word>
void paintBand(const PlaneStore& store, const Region& tile, const Band& band, uint64_t which, const RowIds& rows) {
  const auto blocks = static_cast<int>(band.bases.size());
  for (int block = 0, end = 1; block < blocks; block = end++) {
    while (end < blocks && band.bases[end] == band.bases[block]) ++end;
    paintColumns<Word>(store, tile, band.bases[block], block * kBlockSide,
                       end == blocks ? tile.width : end * kBlockSide, which, rows);
  }
}

}  // namespace

uint64_t findNewRows(const Region& tile, const TileMap& map, const TileMask* covered) {
  uint64_t written = 0;
  for (int row = 0; row < kCellsAcross && map.kind == TileKind::kMixed; ++row) {
    if (map.cells[row] != 0) written |= bitRange(row * kCellSide, (row + 1) * kCellSide);
  }
  for (int y = 0; y < tile.height && covered != nullptr; ++y) written |= ((*covered)[y] != 0 ? uint64_t{1} : 0) << y;
  uint64_t shared = 0;
  forBands(tile, map, [&](const Band& band) {
    const uint64_t plain = band.rows() & ~written;
    shared |= band.movesWholeRows() ? plain : band.isFlat() ? plain & plain << 1 : 0;
  });
  return bitRange(0, tile.height) & ~shared;
}

void prefetchBases(const PlaneStore& store, const Region& tile, const TileMap& map) {
  forBands(tile, map, [&](const Band& band) {
    const Base base = band.bases[0];
    for (int y = tile.y + band.first; y < tile.y + band.end && !base.isFill(); ++y) {
      const uint8_t* row = store.at(static_cast<int>(base.reference), tile.x, y + base.dy());
      prefetchRows(row, 0, size_t{kTileSide} * store.wordBytes(), 1);
    }
  });
}

void paintBases(const PlaneStore& store, const Region& tile, const TileMap& map, uint64_t newRows,
                const uint32_t* freeRows) {
  RowIds& rows = store.rowsOf(kThisFrame, store.size().tileAt(tile.x, tile.y));
  forBands(tile, map, [&](const Band& band) {
    const uint64_t which = newRows & band.rows();
    if (band.movesWholeRows()) {
      shareMovedRows(store, tile, band, rows);
      if (which == 0) return;
      for (uint64_t left = which; left != 0; left &= left - 1) rows[lowestBit(left)] = *freeRows++;
    } else {
      for (int y = band.first; y < band.end; ++y) rows[y] = (which >> y & 1) != 0 ? *freeRows++ : rows[y - 1];
    }
    withWordType(store.wordBytes(), [&](auto word) { paintBand<decltype(word)>(store, tile, band, which, rows); });
  });
}

}  // namespace rdv::screen
