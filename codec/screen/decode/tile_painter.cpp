#include "codec/screen/decode/tile_painter.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "codec/common/bytes.h"

namespace rdv::screen {
namespace {

template <class Word>
void loadRows(const PlaneStore& store, const Region& tile, int first, int end, Canvas& canvas) {
  for (int y = first; y < end; ++y) {
    std::copy_n(reinterpret_cast<const Word*>(store.at(kThisFrame, tile.x, tile.y + y)), kTileSide,
                &canvas[Canvas::at(0, y)]);
  }
}

template <class Word>
void storeRow(const PlaneStore& store, const Region& tile, int y, const Canvas& canvas) {
  const uint32_t* words = &canvas[Canvas::at(0, y)];
  std::transform(words, words + kTileSide, reinterpret_cast<Word*>(store.at(kThisFrame, tile.x, tile.y + y)),
                 [](uint32_t word) { return static_cast<Word>(word); });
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
    words.set(x, run.y, reconstructWord<kCount>(channels, kMode, run.values[x], words, base, Canvas::at(x, run.y)));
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

// Loads the tile into a canvas, down to its last flagged cell, rebuilds it in raster order, and stores the coded rows.
template <class Word>
void paintAs(const PlaneStore& store, const Channels& channels, const Region& tile, const TileMap& map,
             const TileMask* covered, const TileDetail& detail, const uint32_t* colourCache,
             std::vector<ColourCacheUpdate>& cacheUpdates) {
  int end = tile.height;
  while (map.cells[(end - 1) / kCellSide] == 0) --end;
  const FreshRule fresh(channels);
  const int photoPainters = (channels.areRgbBytes() ? kRgbBytes : std::max(channels.count, 1)) * kPhotoModes;
  Canvas words;
  Canvas base;
  loadRows<Word>(store, tile, 0, end, words);
  words.startMargin(loadLittle(store.at(kThisFrame, tile.x, tile.y), sizeof(Word)));
  for (int i = 0; i + 1 < kTileSide; ++i) words[Canvas::at(i + 1, -1)] = words[Canvas::at(i, 0)];
  for (int i = 0; i + 1 < end; ++i) words[Canvas::at(-1, i + 1)] = words[Canvas::at(0, i)];
  if (std::ranges::any_of(map.modes, isOverBase)) {
    std::memcpy(&base, &words, Canvas::at(kTileSide, end - 1) * sizeof(uint32_t));
  }
  for (int y = 0; y < end; ++y) {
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
    storeRow<Word>(store, tile, y, words);
  }
}

}  // namespace

// The store's rows are padded to whole tiles, so all 64 words of a tile's row may be loaded and stored.
void paintWords(const PlaneStore& store, const Channels& channels, const Region& tile, const TileMap& map,
                const TileMask* covered, const TileDetail& detail, const uint32_t* colourCache,
                std::vector<ColourCacheUpdate>& cacheUpdates) {
  const auto paint = store.wordBytes() == 4   ? paintAs<uint32_t>
                     : store.wordBytes() == 2 ? paintAs<uint16_t>
                                              : paintAs<uint8_t>;
  paint(store, channels, tile, map, covered, detail, colourCache, cacheUpdates);
}

void paintBases(const PlaneStore& store, const Region& tile, const TileMap& map) {
  const auto paint = [&](const Region& area, Base base) {
    if (base.isFill()) {
      store.fill(area, base.value);
    } else {
      store.copy(area, static_cast<int>(base.reference), base.dx(), base.dy());
    }
  };
  if (map.kind == TileKind::kUniform) {
    paint(tile, map.bases[0]);
    return;
  }
  for (int block = 0; block < kTileBlocks; ++block) {
    if (const Region area = blockArea(tile, block); !isEmpty(area)) paint(area, map.bases[block]);
  }
}

}  // namespace rdv::screen
