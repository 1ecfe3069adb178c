#pragma once

#include "codec/common/damage.h"
#include "codec/screen/decode/parser.h"
#include "codec/screen/format/syntax_copies.h"
#include "codec/screen/format/syntax_tiles.h"

// Decodes one segment into symbols. The CPU decoder calls these functions from tasks, and the GPU decoder from kernels.
namespace rdv::screen {

// Points to the arrays for the symbols of one plane of one frame. Each has an element for every tile.
struct PlaneSymbols {
  TileMap* maps;      // All must start as unchanged.
  uint8_t* touched;   // 1 if a block copy touches the tile
  TileMask* covered;  // valid where touched
  TileDetail* details;
};

inline constexpr size_t kSymbolBytesPerTile =
    sizeof(TileDetail) + sizeof(TileMask) + sizeof(TileMap) + kMaxCopiesPerTile * sizeof(BlockCopy);

RDV_PORTABLE Damage checkSegmentEnd(const SegmentReader& reader) {
  return !reader.valid() ? Damage::kValue : reader.finished() ? Damage::kNone : Damage::kLength;
}

// Reads a segment's block copies into their places in the plane's list, and adds their areas to `area`.
RDV_PORTABLE Damage readCopies(const FrameRules& rules, const Tables& tables, const SegmentTask& segment,
                               const uint8_t* packet, BlockCopy* copies, uint64_t& area) {
  SegmentReader reader(packet + segment.at, segment.bytes, tables);
  CopySyntax<SegmentReader> syntax(reader, rules);
  for (uint32_t i = 0; i < segment.count && reader.valid(); ++i) {
    const BlockCopy copy = copies[segment.first + i] = syntax.code({});
    area += uint64_t{copy.width} * copy.height;
  }
  return checkSegmentEnd(reader);
}

constexpr bool isTooLarge(const PlaneSize& size, uint64_t copyArea) {
  return copyArea > uint64_t{kMaxCopyCoverage} * size.width * size.height;
}

// Reads a segment of tiles. The symbols' `touched` and `covered` must already be set, since the contexts depend on
// them.
class TileSegmentReader {
 public:
  RDV_PORTABLE TileSegmentReader(const FrameRules& rules, const Tables& tables, const uint32_t* palette,
                                 const SegmentTask& segment, const uint8_t* packet, const PlaneSymbols& symbols)
      : coder_(packet + segment.at, segment.bytes, tables),
        syntax_(coder_, rules, palette, symbols.maps, static_cast<int>(segment.first)),
        symbols_(symbols),
        first_(static_cast<int>(segment.first)),
        tile_(first_ - 1),
        end_(static_cast<int>(segment.first + segment.count)) {}
  TileSegmentReader(const TileSegmentReader&) = delete;
  TileSegmentReader& operator=(const TileSegmentReader&) = delete;
  ~TileSegmentReader() = default;

  // Reads as far as the words of the next tile that has any. Returns false at the end of the segment, or at damage.
  RDV_PORTABLE bool findWords() {
    for (;;) {
      coder_.require(coder_.tokens() <= kMaxSegmentTokens);
      if (!coder_.valid() || ++tile_ == end_) return false;
      if (syntax_.codeMap(tile_, covered(), nullptr)) return true;
    }
  }
  RDV_PORTABLE void readWords(ContextRows& rows) { syntax_.codeWords(tile_, covered(), detail(), rows); }
  // Puts the words there from now on, instead of into the symbols' `details`.
  RDV_PORTABLE void redirectWords(TileDetail& detail) { redirected_ = &detail; }
  // Returns the verdict on the segment, once findWords has returned false.
  [[nodiscard]] RDV_PORTABLE Damage damage() const { return checkSegmentEnd(coder_); }

  [[nodiscard]] RDV_PORTABLE int firstTile() const { return first_; }
  [[nodiscard]] RDV_PORTABLE int endTile() const { return end_; }

  // These are for code that reads the current tile's words in place of readWords.
  [[nodiscard]] RDV_PORTABLE int tile() const { return tile_; }
  [[nodiscard]] RDV_PORTABLE const TileMap& map() const { return symbols_.maps[tile_]; }
  [[nodiscard]] RDV_PORTABLE const TileMask* covered() const {
    return symbols_.touched[tile_] != 0 ? &symbols_.covered[tile_] : nullptr;
  }
  [[nodiscard]] RDV_PORTABLE TileDetail& detail() const {
    return redirected_ != nullptr ? *redirected_ : symbols_.details[tile_];
  }
  RDV_PORTABLE void readBlockRow(int x, int y, int lastRow, ContextRows& rows) {
    syntax_.codeBlockRow(tile_, covered(), x, y, lastRow, detail(), rows);
  }
  [[nodiscard]] RDV_PORTABLE SegmentReader& coder() { return coder_; }
  // Returns whether every word of the tile's flagged cells is a photo word, so that several tiles can be read in step.
  [[nodiscard]] RDV_PORTABLE bool hasOnlyWholePhotoCells(const PlaneSize& size) const {
    return covered() == nullptr && size.tile(tile_).width % kCellSide == 0 && map().hasOnlyPhotoWords();
  }

 private:
  SegmentReader coder_;
  TileSyntax<SegmentReader> syntax_;
  PlaneSymbols symbols_;
  TileDetail* redirected_ = nullptr;
  int first_;
  int tile_;
  int end_;
};

}  // namespace rdv::screen
