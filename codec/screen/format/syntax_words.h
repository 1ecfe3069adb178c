#pragma once

#include "codec/screen/format/photo_contexts.h"
#include "codec/screen/format/syntax_frame.h"

// The syntax of a tile's cells and coded words, for both writing and reading (see rans.h). A flag for each cell says
// whether its words are coded. Those then follow in the tile's raster order, each as a class, as photo residuals or
// raw, according to its block's mode.
//
// Contexts are formed from the symbols of neighbouring words and never from pixels. That is what lets a decoder read
// the segments of many frames before it has painted any. See "Cells" and "Words" in docs/format/screen-segments.md.
namespace rdv::screen {

// Holds what the contexts need of the last few rows, as ring buffers with a margin of zeros on both sides.
struct ContextRows {
  static constexpr int kMargin = 8;
  alignas(16) std::array<std::array<uint8_t, kTileSide + 2 * kMargin>, 2> states;  // see contextState
  alignas(16) std::array<std::array<uint32_t, kTileSide + 2 * kMargin>, 3> sizes;  // see photo_contexts.h

  constexpr uint32_t* sizeRow(int y) { return &sizes[(y + 3) % 3][kMargin]; }
};

template <class Coder>
RDV_PORTABLE uint32_t codeRawWord(Coder& coder, const Channels& channels, uint32_t given) {
  uint32_t word = channels.constants;
  for (int c = 0; c < channels.count; ++c) {
    const Channel& channel = channels.channel[c];
    word |= codeBits(coder, static_cast<int>(channel.bits), given >> channel.shift & channel.mask) << channel.shift;
  }
  return word;
}

// Codes an index within the old or the new colours. It takes and returns an index into the whole palette.
template <class Coder>
RDV_PORTABLE uint32_t codeIndex(Coder& coder, const FrameRules& rules, bool isNew, int context, uint32_t given) {
  const uint32_t first = isNew ? rules.oldColours : 0;
  const uint32_t index = codeNumber<kIndexFamily>(coder, 2 * context + (isNew ? 1 : 0), kWide, given - first);
  const bool exists = index < (isNew ? rules.newColours : rules.oldColours);
  coder.require(exists);
  return exists ? first + index : 0;
}

// Codes a flag for each cell that can hold a coded word. As a context, a cell without a flag counts as 2.
template <class Coder>
RDV_PORTABLE void codeCells(Coder& segmentCoder, const Region& tile, const TileMask* covered, TileMap& map) {
  Coder coder = segmentCoder;  // A copy can stay in registers.
  uint32_t presentAbove = 0;
  uint32_t flagsAbove = 0;
  for (int row = 0; row < kCellsAcross; ++row) {
    // One load tests whether all four blocks of this row are exact.
    if (loadAligned<uint32_t>(&map.modes[row * kCellSide / kBlockSide * kBlocksAcross]) == kExact) {
      map.cells[row] = 0;
      presentAbove = 0;
      continue;
    }
    uint64_t all = ~uint64_t{0};
    uint64_t any = 0;
    for (int y = row * kCellSide; y < (row + 1) * kCellSide; ++y) {
      const uint64_t closed = closedWords(tile, covered, y);
      all &= closed;
      any |= closed;
    }
    const uint32_t given = Coder::kWrites ? map.cells[row] : 0;
    uint32_t present = 0;
    uint32_t flags = 0;
    for (int i = 0, left = 2; i < kCellsAcross; ++i) {
      const int mode = map.modeAt(i * kCellSide, row * kCellSide);
      if (mode == kExact || (all >> (i * kCellSide) & 15) == 15) {
        left = 2;
        continue;
      }
      const int above = (presentAbove >> i & 1) != 0 ? static_cast<int>(flagsAbove >> i & 1) : 2;
      const int way = mode == kClasses ? 0 : isOverBase(mode) ? 1 : 2;
      const int context = ((way * 2 + ((any >> (i * kCellSide) & 15) != 0 ? 1 : 0)) * 3 + left) * 3 + above;
      left = coder.template token<kCellFamily>(context, static_cast<int>(given >> i & 1));
      present |= 1U << i;
      flags |= static_cast<uint32_t>(left) << i;
    }
    map.cells[row] = static_cast<uint16_t>(flags);
    presentAbove = present;
    flagsAbove = flags;
  }
  segmentCoder = coder;
}

// The contexts that carry over from the words of one tile to those of the next.
struct WordHistory {
  int lastLiteral = 0;
  int lastIndex = 0;
};

// An object of this class lasts for one tile. It works on its own copy of the coder, which can then stay in registers.
template <class Coder>
class WordSyntax {
 public:
  // A reader's `palette` must have at least one element, since entry 0 stands in for an index that is out of range.
  [[gnu::flatten]] static RDV_PORTABLE void code(Coder& coder, WordHistory& history, const FrameRules& rules,
                                                 const uint32_t* palette, ContextRows& rows, const Region& tile,
                                                 const TileMask* covered, const TileMap& map, TileDetail& detail) {
    WordSyntax syntax(coder, history, rules, palette, rows);
    syntax.codeWords(tile, covered, map, detail);
    coder = syntax.coder_;
    history = syntax.history_;
  }

  // Codes only row y of the block at column x, which has no photo mode. No context links photo words with others, so
  // code that takes the photo words itself calls this for the rest. `lastRow` is the y of its last call in this tile,
  // and at first -2.
  [[gnu::flatten]] static RDV_PORTABLE void codeBlockRow(Coder& coder, WordHistory& history, const FrameRules& rules,
                                                         const uint32_t* palette, ContextRows& rows, const Region& tile,
                                                         const TileMask* covered, const TileMap& map, int x, int y,
                                                         int lastRow, TileDetail& detail) {
    WordSyntax syntax(coder, history, rules, palette, rows);
    const uint64_t closed = closedWords(tile, covered, y);
    if (lastRow < y - 1) syntax.startRow(y - 1, y == 0 ? 0 : closedWords(tile, covered, y - 1), false);
    if (lastRow < y) syntax.startRow(y, closed, false);
    const auto words = static_cast<uint32_t>((map.flagged(y) & ~closed) >> x) & 0xFFFF;
    syntax.codeRun(map.modeAt(x, y) == kRaw ? kRaw : kClasses, words, x, y, detail);
    coder = syntax.coder_;
    history = syntax.history_;
  }

 private:
  RDV_PORTABLE WordSyntax(const Coder& coder, WordHistory history, const FrameRules& rules, const uint32_t* palette,
                          ContextRows& rows)
      : coder_(coder), history_(history), rules_(rules), channels_(rules.channels), palette_(palette), rows_(rows) {}

  RDV_PORTABLE void codeWords(const Region& tile, const TileMask* covered, const TileMap& map, TileDetail& detail) {
    bool photo = false;
    for (const uint8_t mode : map.modes) photo = photo || mode >= kPhoto;
    for (int y = 0; y < tile.height; ++y) {
      if (map.cells[y / kCellSide] == 0) continue;
      // The rows above were skipped, so the ring buffers do not hold them yet.
      if (y % kCellSide == 0 && (y == 0 || map.cells[y / kCellSide - 1] == 0)) {
        startRow(y - 2, 0, photo);
        startRow(y - 1, y == 0 ? 0 : closedWords(tile, covered, y - 1), photo);
      }
      const uint64_t closed = closedWords(tile, covered, y);
      startRow(y, closed, photo);
      const uint64_t coded = map.flagged(y) & ~closed;
      for (int x = 0; x < kTileSide; x += kBlockSide) {
        const auto words = static_cast<uint32_t>(coded >> x) & 0xFFFF;
        if (words != 0) codeRun(map.modeAt(x, y), words, x, y, detail);
      }
    }
  }

  [[nodiscard]] RDV_PORTABLE uint8_t* stateRow(int y) const { return &rows_.states[y & 1][ContextRows::kMargin]; }

  template <class T, size_t kLength>
  static RDV_PORTABLE void clear(std::array<T, kLength>& row) {
    constexpr size_t kAtOnce = 16 / sizeof(T);
    struct alignas(16) Chunk {
      std::array<T, kAtOnce> zeros{};
    };
    RDV_UNROLL
    for (size_t i = 0; i < kLength; i += kAtOnce) storeAligned(&row[i], Chunk{});
  }

  // Resets the contexts of row y, and marks its closed words.
  RDV_PORTABLE void startRow(int y, uint64_t closed, bool photo) {
    clear(rows_.states[y & 1]);
    for (int x = 0; x < kTileSide && closed != 0; x += 4) {
      const uint32_t bits = static_cast<uint32_t>(closed >> x) & 15;
      // The multiplication and the mask spread four bits over four bytes.
      storeAligned(stateRow(y) + x, (bits * 0x00204081 & 0x01010101) * contextState(WordKind::kCovered));
    }
    if (photo) clear(rows_.sizes[(y + 3) % 3]);
  }

  // Codes the words of one row of one block. Bit i of `words` stands for column `first` + i.
  RDV_PORTABLE void codeRun(int mode, uint32_t words, int first, int y, TileDetail& detail) {
    uint32_t* values = &detail.values[y * kTileSide];
    if (mode == kClasses) {
      WordKind* kinds = &detail.kinds[y * kTileSide];
      uint8_t* row = stateRow(y);
      const uint8_t* above = stateRow(y - 1);
      for (; words != 0; words &= words - 1) codeClass(first + lowestBit(words), row, above, kinds, values);
    } else if (mode == kRaw) {
      for (; words != 0; words &= words - 1) {
        uint32_t& value = values[first + lowestBit(words)];
        value = codeRawWord(coder_, rules_.channels, Coder::kWrites ? value : 0);
      }
    } else {
      const std::array<uint32_t*, 3> rows{rows_.sizeRow(y), rows_.sizeRow(y - 1), rows_.sizeRow(y - 2)};
      for (; words != 0; words &= words - 1) codePhoto(isOverBase(mode), first + lowestBit(words), rows, values);
    }
  }

  // Returns what contexts see of a kind, by a lookup in a constant with a byte for each. The low nibble is the format's
  // state K: the class, or 4 for a closed word. The high nibble is its state M: 1 for a cached colour, 2 for one of the
  // palette, 3 for a fresh one, and otherwise 0.
  static RDV_PORTABLE uint32_t contextState(WordKind kind) {
    return 0x0433232313020100 >> (8 * static_cast<int>(kind)) & 0xFF;
  }
  static RDV_PORTABLE int classOf(uint8_t state) { return state & 15; }
  static RDV_PORTABLE int literalOf(uint8_t state) { return state >> 4; }

  RDV_PORTABLE void codeClass(int x, uint8_t* row, const uint8_t* above, WordKind* kinds, uint32_t* values) {
    const int given = Coder::kWrites ? static_cast<int>(kinds[x]) : 0;
    const int context =
        ((classOf(above[x - 1]) * 5 + classOf(above[x + 1])) * 5 + classOf(above[x])) * 5 + classOf(row[x - 1]);
    int kind = coder_.template token<kClassFamily>(context, min(given, static_cast<int>(WordKind::kCachedColour)));
    if (kind == static_cast<int>(WordKind::kCachedColour)) {
      const int literalContext = (literalOf(row[x - 1]) * 4 + literalOf(above[x])) * 4 + history_.lastLiteral;
      history_.lastLiteral = coder_.template token<kLiteralFamily>(literalContext, given - kind);
      kind += history_.lastLiteral;
      if (kind != static_cast<int>(WordKind::kCachedColour)) codeLiteral(static_cast<WordKind>(kind), values[x]);
    }
    row[x] = static_cast<uint8_t>(contextState(static_cast<WordKind>(kind)));
    if constexpr (!Coder::kWrites) kinds[x] = static_cast<WordKind>(kind);
  }

  RDV_PORTABLE int codeResidual(const Channel& channel, auto family, int context, uint32_t given) {
    const uint32_t folded = codeNumber<family()>(coder_, context, directTokens(channel),
                                                 foldSign(signedResidual(channel, given >> channel.shift)));
    coder_.require(folded <= channel.mask);
    return unfoldSign(folded);
  }

  RDV_PORTABLE void codeLiteral(WordKind kind, uint32_t& value) {
    const uint32_t given = Coder::kWrites ? value : 0;
    if (kind != WordKind::kFresh) {
      const uint32_t index = codeIndex(coder_, rules_, kind == WordKind::kNewColour, history_.lastIndex, given);
      const uint32_t rank = index - (kind == WordKind::kNewColour ? rules_.oldColours : 0);
      history_.lastIndex = rank < 16 ? 0 : rank < 128 ? 1 : rank < 1024 ? 2 : 3;
      if constexpr (!Coder::kWrites) value = palette_[index];
      return;
    }
    uint32_t residuals = 0;
    for (int c = 0, context = 0; c < channels_.count; ++c) {
      const Channel& channel = rules_.channels.channel[c];
      const int residual = codeResidual(channel, std::integral_constant<Family, kFreshFamily>(), context, given);
      residuals |= (static_cast<uint32_t>(residual) & channel.mask) << channel.shift;
      const int size = absolute(residual);
      // The next channel's context is the size and the sign of this residual.
      context = 1 + 7 * c + (size == 0 ? 0 : (size < 8 ? 1 : size < 32 ? 3 : 5) + (residual < 0 ? 1 : 0));
    }
    if constexpr (!Coder::kWrites) value = residuals;
  }

  RDV_PORTABLE void codePhoto(bool overBase, int x, const std::array<uint32_t*, 3>& rows, uint32_t* values) {
    const uint32_t sums = sumNeighbourSizes(rows[0], rows[1], rows[2], x);
    const uint32_t given = Coder::kWrites ? values[x] : 0;
    uint32_t residuals = 0;
    uint32_t sizes = 0;
    RDV_UNROLL
    for (int c = 0, group = 0; c < kMaxComponents; ++c) {
      if (c == channels_.count) break;
      const Channel& channel = channels_.channel[c];
      const int context = photoContext(group, overBase ? 1 : 0, sums >> (8 * c) & 0xFF);
      const int residual = codeResidual(channel, std::integral_constant<Family, kPhotoFamily>(), context, given);
      group = photoGroup(c + 1, 0);
      if (residual == 0) continue;
      residuals |= (static_cast<uint32_t>(residual) & channel.mask) << channel.shift;
      const uint32_t size = residualSize(channel, residual);
      sizes |= size << (8 * c);
      group = photoGroup(c + 1, size);
    }
    rows[0][x] = sizes;
    if constexpr (!Coder::kWrites) values[x] = residuals;
  }

  Coder coder_;
  WordHistory history_;
  const FrameRules& rules_;
  Channels channels_;
  const uint32_t* palette_;
  ContextRows& rows_;
};

}  // namespace rdv::screen
