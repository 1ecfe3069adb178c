#pragma once

#include "codec/screen/encode/batch.h"

// The scratch memory of a team (serial_team.h). Its content is undefined at the start of a job. Each pass uses its own
// member of the two unions.
namespace rdv::screen {

inline constexpr int kMaxCopiesPerSearchArea = 2048;
inline constexpr int kMaxCopyHeight = 64;
inline constexpr int kMaxCandidates = 64;  // at one anchor and window
inline constexpr int kCodingChunk = 128;   // symbols that are prepared for the rANS encoder at a time
inline constexpr int kColourSketchWords = 256;

// Returns a colour's bit in a sketch, which is a Bloom filter with one hash function.
constexpr uint32_t sketchBit(uint32_t colour) { return (colour * 0x9E3779B1U >> 16) % (32 * kColourSketchWords); }

// Holds what is small and often used. On a GPU it lies in shared memory.
union SharedScratch {
  struct {
    ContextRows rows;
    std::array<uint32_t, size_t{kTileSide} * kMaxComponents> symbols;  // the packed ones of a row of photo words
  } syntax;
  std::array<uint64_t, kProbes> votes;
  std::array<Base, kTileBlocks> bases;
  struct {
    std::array<MotionVector, kMaxCandidates> found;
    std::array<MotionVector, kMaxCandidates> tried;
    std::array<int16_t, kMaxCopyHeight> left;
    std::array<int16_t, kMaxCopyHeight> right;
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

// Holds what is large. On a GPU it lies in global memory for most passes.
union GlobalScratch {
  AnchorList anchors;
  std::array<BlockCopy, kMaxCopiesPerSearchArea> copies;
  struct {
    Canvas words;
    Canvas base;
    // These sketches hold the colours that occur among the tile's literals at least once, and at least twice.
    std::array<uint32_t, kColourSketchWords> once;
    std::array<uint32_t, kColourSketchWords> twice;
  } tile;
};

}  // namespace rdv::screen
