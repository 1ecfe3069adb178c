#pragma once

#include "codec/screen/encode/batch.h"

// A worker's own memory, which no job expects anything of.
namespace rdv::screen {

inline constexpr int kMaxRegionRects = 2048;
inline constexpr int kMaxRectHeight = 64;
inline constexpr int kMaxCandidates = 64;  // at one anchor and window
inline constexpr int kCodingChunk = 128;
inline constexpr int kColourSketchWords = 256;

constexpr uint32_t sketchBit(uint32_t colour) { return (colour * 0x9E3779B1U >> 16) % (32 * kColourSketchWords); }

// Small and often used. On a GPU it is shared memory.
union SharedScratch {
  ContextRows rows;
  std::array<uint64_t, kProbes> votes;
  std::array<Base, kTileBlocks> bases;
  struct {
    std::array<Vector, kMaxCandidates> found;
    std::array<Vector, kMaxCandidates> tried;
    std::array<int16_t, kMaxRectHeight> left;
    std::array<int16_t, kMaxRectHeight> right;
  } search;
  struct {
    TileMask closed;
    TileMask open;  // wrong and not closed
    TileMask literals;
    TileMask coded;
  } detail;
  struct {
    std::array<uint16_t, kMaxTokens> ends;
    std::array<uint32_t, kMaxTokens> recent;
    std::array<uint32_t, kMaxTokens> older;
    std::array<int, kMaxTokens> gains;
    Levels levels;
  } table;
  std::array<CodingStep, kCodingChunk> steps;
};

union GlobalScratch {
  AnchorList anchors;
  std::array<Rect, kMaxRegionRects> rects;
  struct {
    Canvas words;
    Canvas base;
    // Bits by hash, for the colours of literals that occur, and that occur again.
    std::array<uint32_t, kColourSketchWords> once;
    std::array<uint32_t, kColourSketchWords> twice;
  } tile;
};

}  // namespace rdv::screen
