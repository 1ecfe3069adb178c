#include "codec/screen/decode/tile_painter.h"

#include <algorithm>
#include <utility>

#include "codec/bytes.h"

namespace rdv::screen {
namespace {

template <class Word>
void loadRows(const PlaneStore& store, const Area& tile, int first, int end, Canvas& canvas) {
  for (int y = first; y < end; ++y) {
    std::copy_n(reinterpret_cast<const Word*>(store.at(kThisFrame, tile.x, tile.y + y)), kTileSide, &canvas[Canvas::at(0, y)]);
  }
}

template <class Word>
void storeRow(const PlaneStore& store, const Area& tile, int y, const Canvas& canvas) {
  const uint32_t* words = &canvas[Canvas::at(0, y)];
  std::transform(words, words + kTileSide, reinterpret_cast<Word*>(store.at(kThisFrame, tile.x, tile.y + y)),
                 [](uint32_t word) { return static_cast<Word>(word); });
}

template <int kMode>
void paintPhotoRun(const Channels channels, uint32_t run, int first, int y, const uint32_t* values, const Canvas& base,
                   Canvas& words) {
  for (; run != 0; run &= run - 1) {
    const int x = first + lowestBit(run);
    words.set(x, y, wordOfResiduals(channels, kMode, values[x], words, base, Canvas::at(x, y)));
  }
}

// With the mode as a constant, a word's prediction has no branch.
constexpr auto kPhotoPainters = []<int... kOffset>(std::integer_sequence<int, kOffset...>) {
  return std::array{paintPhotoRun<kPhoto + kOffset>...};
}(std::make_integer_sequence<int, 2 * kPredictors>());

template <class Word>
void paintAs(const PlaneStore& store, const Channels& channels, const Area& tile, const TileMap& map,
             const TileMask* covered, const TileDetail& detail, const uint32_t* followers, std::vector<Lesson>& lessons) {
  int end = tile.height;
  while (map.cells[(end - 1) / kCellSide] == 0) --end;
  Canvas words;
  Canvas base;
  loadRows<Word>(store, tile, 0, end, words);
  words.startMargin(loadLittle(store.at(kThisFrame, tile.x, tile.y), sizeof(Word)));
  for (int i = 0; i + 1 < kTileSide; ++i) words[Canvas::at(i + 1, -1)] = words[Canvas::at(i, 0)];
  for (int i = 0; i + 1 < end; ++i) words[Canvas::at(-1, i + 1)] = words[Canvas::at(0, i)];
  if (std::ranges::any_of(map.modes, isOverBase)) base = words;
  const auto learn = [&](uint32_t slot, uint32_t word) { lessons.push_back({slot, word}); };
  for (int y = 0; y < end; ++y) {
    for (uint64_t hidden = covered != nullptr && y > 0 ? (*covered)[y] : 0; hidden != 0; hidden &= hidden - 1) {
      words.set(lowestBit(hidden), y, standIn(words, 0, lowestBit(hidden), y));
    }
    const uint64_t coded = map.flagged(y) & ~closedWords(tile, covered, y);
    if (coded == 0) continue;
    const uint32_t* values = &detail.values[y * kTileSide];
    const Kind* kinds = &detail.kinds[y * kTileSide];
    for (int first = 0; first < kTileSide; first += kBlockSide) {
      uint32_t run = static_cast<uint32_t>(coded >> first) & 0xFFFF;
      const int mode = map.modeAt(first, y);
      if (mode >= kPhoto) {
        kPhotoPainters[mode - kPhoto](channels, run, first, y, values, base, words);
        continue;
      }
      for (; run != 0; run &= run - 1) {
        const int x = first + lowestBit(run);
        words.set(x, y, mode == kRaw ? values[x] : wordOfClass(channels, kinds[x], values[x], followers, words, Canvas::at(x, y), learn));
      }
    }
    storeRow<Word>(store, tile, y, words);
  }
}

}  // namespace

// Rows are padded to whole tiles, so all 64 words of one may be moved.
void paintWords(const PlaneStore& store, const Channels& channels, const Area& tile, const TileMap& map,
                const TileMask* covered, const TileDetail& detail, const uint32_t* followers, std::vector<Lesson>& lessons) {
  const auto paint = store.wordBytes() == 4 ? paintAs<uint32_t> : store.wordBytes() == 2 ? paintAs<uint16_t> : paintAs<uint8_t>;
  paint(store, channels, tile, map, covered, detail, followers, lessons);
}

void paintBases(const PlaneStore& store, const Area& tile, const TileMap& map) {
  const auto paint = [&](const Area& area, Base base) {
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
    if (const Area area = blockOf(tile, block); !area.empty()) paint(area, map.bases[block]);
  }
}

}  // namespace rdv::screen
