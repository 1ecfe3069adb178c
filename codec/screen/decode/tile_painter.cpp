#include "codec/screen/decode/tile_painter.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/picture/words.h"

namespace rdv::screen {
namespace {

// Returns the rows that coded words look at. Those are their own and the two above, since the margin lags by one row.
// A stand-in needs the row above it too.
uint64_t findRowsToLoad(const Region& tile, const TileMap& map, const TileMask* covered) {
  uint64_t rows = 0;
  for (int row = 0; row < kCellsAcross; ++row) {
    if (map.cells[row] != 0) rows |= bitRange(std::max(row * kCellSide - 2, 0), (row + 1) * kCellSide);
  }
  for (int y = tile.height - 1; y > 0 && covered != nullptr; --y) {
    rows |= ((*covered)[y] != 0 ? rows >> y & 1 : 0) << (y - 1);
  }
  return rows & bitRange(0, tile.height);
}

// Loads a row's bases, and what the margin repeats of them.
template <class Word>
void loadRow(const Word* row, int y, Canvas& canvas) {
  uint32_t* words = &canvas[Canvas::at(0, y)];
  for (int x = 0; x < kTileSide; ++x) words[x] = row[x];
  if (y + 1 < kTileSide) canvas[Canvas::at(-1, y + 1)] = row[0];
  if (y != 0) return;
  canvas.startMargin(row[0]);
  std::copy_n(row, kTileSide - 1, &canvas[Canvas::at(1, -1)]);
}

template <class Word>
void storeRow(const Canvas& canvas, int y, Word* row) {
  const uint32_t* words = &canvas[Canvas::at(0, y)];
  std::transform(words, words + kTileSide, row, [](uint32_t word) { return static_cast<Word>(word); });
}

// The coded words of one row of one block. Bit i of `columns` stands for column `first` + i.
struct Run {
  uint32_t columns;
  int first;
  int y;
  const uint32_t* values;  // of the whole row
};

constexpr int kRgbBytes = 0;  // As a number of channels, this selects 8-bit RGB.

template <int kGiven, int kMode>
[[gnu::flatten]] void paintPhoto(const Channels& given, const Run run, const Canvas& base, Canvas& words) {
  constexpr int kCount = kGiven == kRgbBytes ? 3 : kGiven;
  const Channels channels = kGiven == kRgbBytes ? Channels::ofRgbBytes(given.constants) : given;
  for (uint32_t left = run.columns; left != 0; left &= left - 1) {
    const int x = run.first + lowestBit(left);
    words.set(x, run.y,
              reconstructWord<kCount>(channels, predictorOf(kMode), isOverBase(kMode), run.values[x], words, base,
                                      Canvas::at(x, run.y)));
  }
}

// This table has a function for each number of channels and each mode, so that a word's prediction has no branch.
constexpr int kPhotoModes = 2 * kPredictors;
constexpr auto kPhotoPainters = []<int... kIndex>(std::integer_sequence<int, kIndex...>) {
  return std::array{paintPhoto<kIndex / kPhotoModes, kPhoto + kIndex % kPhotoModes>...};
}
(std::make_integer_sequence<int, (1 + kMaxComponents) * kPhotoModes>());

void paintClasses(const FreshRule fresh, const Run run, const WordKind* kinds, const uint32_t* colourCache,
                  Canvas& words, std::vector<ColourCacheUpdate>& cacheUpdates) {
  for (uint32_t left = run.columns; left != 0; left &= left - 1) {
    const int x = run.first + lowestBit(left);
    const int at = Canvas::at(x, run.y);
    uint32_t word = repeatedWord(kinds[x], words, at);
    if (isLiteral(kinds[x])) {
      const uint32_t cacheIndex = colourCacheIndex(words, at);
      word = kinds[x] == WordKind::kCachedColour ? colourCache[cacheIndex] : run.values[x];
      if (kinds[x] == WordKind::kFresh) word = fresh.word(words[at - 1], fresh.differences(word));
      cacheUpdates.push_back({cacheIndex, word});
    }
    words.set(x, run.y, word);
  }
}

// Rebuilds the tile in raster order on a canvas, and stores the coded rows.
template <class Word>
void paintAs(const PlaneStore& store, const Channels& channels, int index, const TileMap& map, const TileMask* covered,
             const TileDetail& detail, const uint32_t* colourCache, std::vector<ColourCacheUpdate>& cacheUpdates) {
  const Region tile = store.size().tile(index);
  const RowIds& ids = store.rowsOf(kThisFrame, index);
  const FreshRule fresh(channels);
  const int photoPainters = (channels.areRgbBytes() ? kRgbBytes : std::max(channels.count, 1)) * kPhotoModes;
  const bool overBase = std::ranges::any_of(map.modes, isOverBase);
  Canvas words;
  Canvas base;
  const uint64_t loaded = findRowsToLoad(tile, map, covered);
  for (uint64_t rows = loaded; rows != 0; rows &= rows - 1) {
    const int y = lowestBit(rows);
    auto* row = reinterpret_cast<Word*>(store.row(ids[y]));
    loadRow(row, y, words);
    if (overBase) loadRow(row, y, base);
    for (uint64_t hidden = covered != nullptr && y > 0 ? (*covered)[y] : 0; hidden != 0; hidden &= hidden - 1) {
      words.set(lowestBit(hidden), y, standIn(words, 0, lowestBit(hidden), y));
    }
    const uint64_t coded = map.flagged(y) & ~closedWords(tile, covered, y);
    if (coded == 0) continue;
    for (int first = 0; first < kTileSide; first += kBlockSide) {
      const Run run{static_cast<uint32_t>(coded >> first) & 0xFFFF, first, y, &detail.values[y * kTileSide]};
      if (run.columns == 0) continue;
      if (const int mode = map.modeAt(first, y); mode >= kPhoto) {
        kPhotoPainters[photoPainters + mode - kPhoto](channels, run, base, words);
      } else if (mode == kClasses) {
        paintClasses(fresh, run, &detail.kinds[y * kTileSide], colourCache, words, cacheUpdates);
      } else {
        for (uint32_t left = run.columns; left != 0; left &= left - 1) {
          words.set(first + lowestBit(left), y, run.values[first + lowestBit(left)]);
        }
      }
    }
    storeRow(words, y, row);
  }
}

}  // namespace

// The store's rows are padded to whole tiles, so all 64 words of a tile's row may be loaded and stored.
void paintWords(const PlaneStore& store, const Channels& channels, int tile, const TileMap& map,
                const TileMask* covered, const TileDetail& detail, const uint32_t* colourCache,
                std::vector<ColourCacheUpdate>& cacheUpdates) {
  withWordType(store.wordBytes(), [&](auto word) {
    paintAs<decltype(word)>(store, channels, tile, map, covered, detail, colourCache, cacheUpdates);
  });
}

}  // namespace rdv::screen
