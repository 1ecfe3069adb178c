#pragma once

#include "codec/screen/encode/passes/film.h"

// Runs Pass::kDetail, which describes what bases and block copies leave wrong in a tile. It builds the same canvases
// that a decoder will see, has modes.h choose each block's mode, and writes the class or the residuals of every coded
// word. It also lists the literals for colours.h, and estimates the tile's symbols for segments.h. A word is called
// open if it is wrong and not covered.
namespace rdv::screen {

template <class Team>
class TileDescriber {
 public:
  RDV_PORTABLE TileDescriber(const Team& team, const Batch& batch, FramePlan& frame, int index)
      : team_(team),
        batch_(batch),
        frame_(frame),
        index_(index),
        tile_(batch.size.tile(index)),
        map_(frame.maps[index]),
        plan_(frame.tiles[index]),
        masks_(team.shared->detail),
        words_(team.global->tile.words),
        base_(team.global->tile.base) {}

  RDV_PORTABLE void run() {
    const TileMasks& found = frame_.masks[index_];
    const bool touched = team_.ballot(kTileSide, [&](int y) { return found.covered[y] != 0; }) != 0;
    team_.single([&] {
      plan_.touched = touched;
      frame_.loads[index_] = {};
    });
    if (map_.kind == TileKind::kUnchanged) return;
    const bool film = map_.kind == TileKind::kMixed && isFilm(batch_, frame_, index_);
    bool open = map_.kind == TileKind::kMixed && !film &&
                team_.ballot(kTileSide, [&](int y) { return (found.wrong[y] & ~found.covered[y]) != 0; }) != 0;
    team_.forEach(kTileBlocks, [&](int block) {
      map_.modes[block] = kExact;
      map_.cells[block] = 0;
      plan_.fills[block] = kNoIndex;
    });
    if (film) {
      open = chooseForFilm(found);
    } else if (open) {
      loadWords(found);
      paintBases();
      finishCanvases();
      findLiterals();
      chooseModes();
    }
    describeTile(open);
  }

 private:
  RDV_PORTABLE void loadWords(const TileMasks& found) {
    team_.forEach(kTileSide, [&](int y) {
      masks_.closed[y] = closedWords(tile_, &found.covered, y);
      masks_.open[y] = found.wrong[y] & ~found.covered[y];
      masks_.literals[y] = masks_.coded[y] = 0;
    });
    team_.copyWords(&words_[Canvas::kOrigin], Canvas::kStride, frame_.self().at(tile_.x, tile_.y), frame_.self().stride,
                    tile_.width, tile_.height);
  }

  RDV_PORTABLE void paintBases() {
    for (int block = 0; block < kTileBlocks; ++block) {
      if (!isEmpty(blockArea(tile_, block))) paintBase(team_, frame_, tile_, block, map_.bases[block], base_);
    }
  }

  // Chooses the bases and the modes of a film tile, and returns whether any word is open.
  RDV_PORTABLE bool chooseForFilm(const TileMasks& found) {
    const FilmChooser<Team> chooser(team_, frame_, tile_);
    loadWords(found);
    chooser.chooseBases(map_);
    paintBases();
    for (int y = 0; y < tile_.height; ++y) {
      const uint64_t wrong = team_.differences(&words_[Canvas::at(0, y)], &base_[Canvas::at(0, y)], tile_.width);
      team_.single([&] { masks_.open[y] = wrong & ~masks_.closed[y]; });
    }
    team_.forEach(kTileSide, [&](int y) { masks_.coded[y] = wordsOfOpenCells(masks_.open, y) & ~masks_.closed[y]; });
    flagCells();
    finishCanvases();
    const uint64_t blocks = team_.ballot(kTileBlocks, [&](int block) { return map_.hasCellsIn(block); });
    for (uint64_t left = blocks; left != 0; left &= left - 1) {
      const int mode = chooser.chooseMode(lowestBit(left), !frame_.key);
      team_.single([&] { map_.modes[lowestBit(left)] = static_cast<uint8_t>(mode); });
    }
    return blocks != 0;
  }

  // Fills in what depends on the bases: the stand-ins for covered words, and the margins.
  RDV_PORTABLE void finishCanvases() {
    for (int y = 0; y < tile_.height; ++y) {
      const uint64_t covered = masks_.closed[y] & bitRange(0, tile_.width);
      if (covered == 0) continue;
      team_.forBits(covered,
                    [&](int x, int) { words_[Canvas::at(x, y)] = standIn(words_, base_[Canvas::at(x, y)], x, y); });
    }
    team_.single([&] {
      words_.startMargin(base_[Canvas::kOrigin]);
      base_.startMargin(base_[Canvas::kOrigin]);
    });
    team_.forEach(kTileSide, [&](int i) {
      words_.extendMargin(i);
      base_.extendMargin(i);
    });
  }

  // Returns the open words that equal neither their left nor their upper neighbour.
  [[nodiscard]] RDV_PORTABLE uint64_t literalsOfRow(int y, uint64_t open) const {
    const uint32_t* row = &words_[Canvas::at(0, y)];
    if (open == 0) return 0;
    return open & team_.differences(row, row - 1, kTileSide) & team_.differences(row, row - Canvas::kStride, kTileSide);
  }

  // Marks the literals, and sketches which of their colours occur more than once.
  RDV_PORTABLE void findLiterals() {
    auto& sketch = team_.global->tile;
    team_.forEach(kColourSketchWords, [&](int i) { sketch.once[i] = sketch.twice[i] = 0; });
    for (int y = 0; y < tile_.height; ++y) {
      const uint64_t literals = literalsOfRow(y, masks_.open[y]);
      if (literals == 0) continue;
      team_.single([&] { masks_.literals[y] = literals; });
      team_.forBits(literals, [&](int x, int) {
        const uint32_t place = sketchBit(words_[Canvas::at(x, y)]);
        const uint32_t bit = 1U << place % 32;
        if ((Team::atomicOr(&sketch.once[place / 32], bit) & bit) != 0) Team::atomicOr(&sketch.twice[place / 32], bit);
      });
    }
  }

  RDV_PORTABLE void chooseModes() {
    ModeChooser<Team> chooser(team_, batch_, frame_, tile_);
    bool rebased = false;
    bool allClasses = true;
    for (int block = 0; block < kTileBlocks; ++block) {
      if (isEmpty(blockArea(tile_, block))) continue;
      const Base before = map_.bases[block];
      const int mode = chooser.choose(block, map_);
      rebased = rebased || map_.bases[block] != before;
      allClasses = allClasses && mode <= kClasses;
      team_.single([&] { map_.modes[block] = static_cast<uint8_t>(mode); });
    }
    if (rebased) finishCanvases();
    flagCells();
    // Only blocks of classes have literals, and a new base changes which words are open.
    for (int y = 0; y < tile_.height && (rebased || !allClasses); ++y) {
      const uint64_t literals = literalsOfRow(y, masks_.open[y] & classColumns(y));
      team_.single([&] { masks_.literals[y] = literals; });
    }
  }

  RDV_PORTABLE void flagCells() {
    team_.forEach(kCellsAcross, [&](int row) {
      uint64_t coded = 0;
      for (int y = 0; y < kCellSide; ++y) coded |= masks_.coded[row * kCellSide + y];
      uint32_t cells = 0;
      for (int i = 0; i < kCellsAcross; ++i) cells |= ((coded >> (i * kCellSide) & 15) != 0 ? 1U : 0U) << i;
      map_.cells[row] = static_cast<uint16_t>(cells);
    });
  }

  [[nodiscard]] RDV_PORTABLE uint64_t classColumns(int y) const {
    uint64_t columns = 0;
    for (int x = 0; x < kTileSide; x += kBlockSide) {
      if (map_.modeAt(x, y) == kClasses) columns |= bitRange(x, x + kBlockSide);
    }
    return columns;
  }

  // Returns a bound on the tile's symbols, and an estimate of the work to decode them.
  [[nodiscard]] RDV_PORTABLE TileLoad estimateLoad(bool open, uint32_t literals) const {
    if (map_.kind == TileKind::kUniform) return {1 + kSymbolsPerBlock, 10};
    const Channels& channels = frame_.rules.channels;
    uint32_t perWord = channels.count;
    for (int c = 0; c < channels.count; ++c) perWord += channels.channel[c].bits > kMaxRawBits ? 1 : 0;
    const uint32_t words = !open ? 0 : team_.reduceSum(tile_.height, [&](int y) {
      const uint64_t classes = classColumns(y);
      return countBits(masks_.coded[y] & classes) + perWord * countBits(masks_.coded[y] & ~classes);
    });
    const uint32_t cells =
        kTileBlocks * countBits(team_.ballot(kTileBlocks, [&](int i) { return map_.modes[i] != kExact; }));
    return {
        static_cast<uint16_t>(1 + kTileBlocks * kSymbolsPerBlock + cells + words + literals * (1 + max(perWord, 2U))),
        static_cast<uint16_t>(7 * kTileBlocks + cells + words + 2 * literals)};
  }

  // Writes the tile's detail and its literals, which start with each distinct colour among its bases.
  RDV_PORTABLE void describeTile(bool open) {
    const uint64_t fills = team_.ballot(map_.kind == TileKind::kUniform ? 1 : kTileBlocks, [&](int block) {
      bool first = map_.bases[block].isFill() && !isEmpty(blockArea(tile_, block));
      for (int other = 0; other < block && first; ++other) first = map_.bases[other] != map_.bases[block];
      return first;
    });
    const uint32_t words =
        open ? team_.reduceSum(tile_.height, [&](int y) { return countBits(masks_.literals[y]); }) : 0;
    const int count = countBits(fills) + static_cast<int>(words);
    const TileLoad symbols = estimateLoad(open, words);
    team_.single([&] {
      frame_.loads[index_] = symbols;
      plan_.detail = open ? allocate<TileDetail, Team>(batch_, 1) : nullptr;
    });
    Literal* literals = count == 0 ? nullptr : team_.broadcast([&] { return allocate<Literal, Team>(batch_, count); });
    if ((count != 0 && literals == nullptr) || (open && plan_.detail == nullptr)) return;
    if (count != 0) appendChunks(literals, count);
    team_.forBits(fills, [&](int block, int rank) {
      literals[rank] = {static_cast<uint32_t>(index_ * kTileWords + block), Literal::kFill, map_.bases[block].value};
    });
    if (!open) return;
    uint64_t photoBlocks = team_.ballot(kTileBlocks, [&](int block) { return map_.modes[block] >= kPhoto; });
    for (; photoBlocks != 0; photoBlocks &= photoBlocks - 1) describePhoto(lowestBit(photoBlocks));
    if (map_.hasOnlyPhotoWords()) return;
    for (int y = 0, listed = countBits(fills); y < tile_.height; ++y) {
      if (masks_.coded[y] != 0) describeRow(y, literals + listed);
      listed += countBits(masks_.literals[y]);
    }
  }

  // Writes the residuals of all words of a block, coded or not, which lets the loop vectorise.
  RDV_PORTABLE void describePhoto(int block) {
    const int mode = map_.modes[block];
    const int left = block % kBlocksAcross * kBlockSide;
    const int top = block / kBlocksAcross * kBlockSide;
    uint32_t* values = &plan_.detail->values[top * kTileSide + left];
    const int first = Canvas::at(left, top);
    const Canvas& words = words_;
    const Canvas& base = base_;
    const uint32_t baseBits = isOverBase(mode) ? ~0U : 0;
    const auto describe = [&](const Channels channels, auto count, int predictor) {
      team_.forBlockRows(kBlockSide, [=, &words, &base](int x, int y) {
        const int at = first + y * Canvas::kStride + x;
        values[y * kTileSide + x] = computeResiduals<count()>(
            channels, predictor, true, Neighbourhood::of(words, at, ~0U), Neighbourhood::of(base, at, baseBits), 0);
      });
    };
    // The median gets a loop of its own, so that neither loop has a branch.
    withFixedChannels(frame_.rules.channels, [&](const Channels channels, auto count) {
      predictorOf(mode) == 0 ? describe(channels, count, 0) : describe(channels, count, predictorOf(mode));
    });
  }

  // Adds the literals to the frame's list of chunks.
  RDV_PORTABLE void appendChunks(Literal* literals, int count) {
    const int chunks = divideUp(count, kChunkLiterals);
    const uint32_t first = team_.broadcast([&] {
      Team::globalAtomicAdd(&frame_.literalCount, static_cast<uint32_t>(count));
      return Team::globalAtomicAdd(&frame_.chunkCount, static_cast<uint32_t>(chunks));
    });
    team_.forEach(chunks, [&](int i) {
      const int done = i * kChunkLiterals;
      const size_t offset = reinterpret_cast<uint8_t*>(literals + done) - batch_.arena;
      frame_.chunks[first + i] = {static_cast<uint32_t>(offset / LiteralChunk::kUnit),
                                  min(count - done, kChunkLiterals)};
    });
  }

  // Every literal starts as a fresh colour, which colours.h may replace by something cheaper.
  RDV_PORTABLE void describeRow(int y, Literal* literals) {
    const Channels channels = frame_.rules.channels;
    TileDetail& detail = *plan_.detail;
    const uint64_t literalBits = masks_.literals[y];
    team_.forBits(masks_.coded[y], [&](int x, int) {
      const int at = Canvas::at(x, y);
      const int word = y * kTileSide + x;
      const int mode = map_.modeAt(x, y);
      if (mode != kClasses) {
        if (mode == kRaw) detail.values[word] = words_[at];
      } else if ((literalBits >> x & 1) == 0) {
        detail.kinds[word] = words_[at] == base_[at]        ? WordKind::kBase
                             : words_[at] == words_[at - 1] ? WordKind::kLeft
                                                            : WordKind::kAbove;
      } else {
        detail.kinds[word] = WordKind::kFresh;
        detail.values[word] = computeResiduals(channels, predictorOf(kFreshMode), false, words_, words_, at);
        literals[countBits(literalBits & ((uint64_t{1} << x) - 1))] = {
            static_cast<uint32_t>(index_ * kTileWords + word), colourCacheIndex(words_, at), words_[at]};
      }
    });
  }

  const Team& team_;
  const Batch& batch_;
  FramePlan& frame_;
  int index_;
  Region tile_;
  TileMap& map_;
  TilePlan& plan_;
  decltype(SharedScratch::detail)& masks_;
  Canvas& words_;
  Canvas& base_;
};

}  // namespace rdv::screen
