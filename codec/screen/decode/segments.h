#pragma once

#include "codec/common/damage.h"
#include "codec/screen/decode/parser.h"
#include "codec/screen/format/syntax_rects.h"
#include "codec/screen/format/syntax_tiles.h"

// Decodes one segment, on either device.
namespace rdv::screen {

// Where a task's symbols go. Each has an element for every tile of the plane.
struct PlaneSymbols {
  TileMap* maps;      // all unchanged at first
  uint8_t* touched;   // by a rectangle
  TileMask* covered;  // valid where touched
  TileDetail* details;
};

inline constexpr size_t kSymbolBytesPerTile =
    sizeof(TileDetail) + sizeof(TileMask) + sizeof(TileMap) + kMaxRectsPerTile * sizeof(Rect);

RDV_PORTABLE Damage verdictOf(const SegmentReader& reader) {
  return !reader.valid() ? Damage::kValue : reader.finished() ? Damage::kNone : Damage::kLength;
}

// `rects` are the plane's. Adds their area to `area`.
RDV_PORTABLE Damage readRects(const FrameRules& rules, const Tables& tables, const SegmentTask& segment,
                              const uint8_t* packet, Rect* rects, uint64_t& area) {
  SegmentReader reader(packet + segment.at, segment.bytes, tables);
  RectSyntax<SegmentReader> syntax(reader, rules);
  for (uint32_t i = 0; i < segment.count && reader.valid(); ++i) {
    const Rect rect = rects[segment.first + i] = syntax.code({});
    area += uint64_t{rect.width} * rect.height;
  }
  return verdictOf(reader);
}

constexpr bool isTooLarge(const PlaneSize& size, uint64_t rectArea) {
  return rectArea > uint64_t{kMaxRectCover} * size.width * size.height;
}

RDV_PORTABLE Damage readTiles(const FrameRules& rules, const Tables& tables, const uint32_t* palette,
                              const SegmentTask& segment, const uint8_t* packet, const PlaneSymbols& symbols,
                              ContextRows& rows) {
  SegmentReader reader(packet + segment.at, segment.bytes, tables);
  const auto first = static_cast<int>(segment.first);
  TileSyntax<SegmentReader> syntax(reader, rules, palette, symbols.maps, first, rows);
  for (int tile = first; tile < first + static_cast<int>(segment.count) && reader.valid(); ++tile) {
    syntax.code(tile, symbols.touched[tile] != 0 ? &symbols.covered[tile] : nullptr, &symbols.details[tile], nullptr);
  }
  return verdictOf(reader);
}

}  // namespace rdv::screen
