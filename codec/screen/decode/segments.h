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

// The symbols' `touched` and `covered` must already be set, since the contexts depend on them.
RDV_PORTABLE Damage readTiles(const FrameRules& rules, const Tables& tables, const uint32_t* palette,
                              const SegmentTask& segment, const uint8_t* packet, const PlaneSymbols& symbols,
                              ContextRows& rows) {
  SegmentReader reader(packet + segment.at, segment.bytes, tables);
  const auto first = static_cast<int>(segment.first);
  TileSyntax<SegmentReader> syntax(reader, rules, palette, symbols.maps, first, rows);
  for (int tile = first; tile < first + static_cast<int>(segment.count) && reader.valid(); ++tile) {
    syntax.code(tile, symbols.touched[tile] != 0 ? &symbols.covered[tile] : nullptr, &symbols.details[tile], nullptr);
  }
  return checkSegmentEnd(reader);
}

}  // namespace rdv::screen
