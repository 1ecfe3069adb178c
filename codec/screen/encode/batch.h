#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "codec/screen/encode/tuning.h"
#include "codec/screen/format/header.h"
#include "codec/screen/format/syntax_tiles.h"

// The encoder's data for one plane of a batch of frames. All pointers are into the memory of the device that works.
namespace rdv::screen {

inline constexpr int kWindows = 3;
inline constexpr int kMaxAnchors = 256;  // in a tile
inline constexpr int kProbes = 16;       // anchors with which a tile votes
inline constexpr int kChunkLiterals = 32;
inline constexpr int kColourTableBits = 19;
inline constexpr uint32_t kMaxNewEntries = 1U << (kColourTableBits - 1);  // in one frame

// A picture's plane with a 32-bit word for each of its own, and the table of its anchors.
struct Reference {
  const uint32_t* words;
  ptrdiff_t stride;
  uint32_t* index;

  [[nodiscard]] constexpr const uint32_t* at(int x, int y) const { return words + y * stride + x; }
};

struct Anchor {
  uint16_t x;
  uint16_t y;
  std::array<uint32_t, kWindows> hashes;
};

struct AnchorList {
  int count;
  std::array<Anchor, kMaxAnchors> anchors;
};

struct Probe {
  uint16_t x;
  uint16_t y;
  uint32_t hash;
};

struct TileMasks {
  TileMask wrong;    // in the base
  TileMask costly;   // wrong, and equal to no neighbour
  TileMask seeds;    // wrong anchors
  TileMask covered;  // by rectangles
};

struct TilePlan {
  TileDetail* detail;
  FillIndices fills;
  bool anchorsListed;  // otherwise they are as in the frame before
  std::array<Probe, kProbes> probes;
  int probeCount;
  bool settled;  // a vector into the previous frame or a colour makes it uniform
  bool novel;
  bool touched;  // by a rectangle
};

// A tile's symbols at most, and its time to decode in the units of a word's symbol. Zero for an unchanged tile.
struct TileLoad {
  uint16_t most;
  uint16_t likely;
};

// A word that equals neither its base nor a neighbour, or the colour of a block.
struct Literal {
  static constexpr uint32_t kFill = ~uint32_t{0};

  uint32_t order;  // tile * kTileWords + the word or block
  uint32_t slot;   // of its follower, or kFill
  uint32_t colour;
};

struct LiteralChunk {
  Literal* literals;
  int count;
};

struct RectList {
  Rect* rects;
  uint32_t count;
};

struct Votes {
  uint64_t* keys;  // an open-addressed table of vectors
  uint32_t* counts;
  uint32_t* popular;  // the places of those with enough votes
};

struct FramePlan {
  // From the host.
  const uint8_t* source;
  ptrdiff_t sourceStride;
  const uint8_t* changedTiles;
  FrameStats survey;
  bool key;  // asked for; the first plane adds those that work makes due
  TileMap* maps;
  TileMasks* masks;
  TilePlan* tiles;
  AnchorList* anchors;  // for each tile, if the batch caches them
  TileLoad* loads;
  RectList* regions;
  LiteralChunk* chunks;
  Votes votes;
  uint32_t* histogram;
  Tables* tables;
  std::array<Reference, kReferences> references;  // the host sets the first

  // From the stages.
  bool active;  // otherwise the plane is as in the frame before
  bool ownChange;
  bool statesLive;
  bool emptiesPalette;
  int keptSlot;
  LiveComponents live;
  FrameRules rules;
  uint32_t popularCount;
  uint32_t novelBlocks;
  uint32_t novelWords;
  uint32_t chunkCount;
  uint32_t literalCount;
  uint32_t rectCount;
  Rect* rects;
  uint32_t firstSegment;
  uint32_t segmentCount;
  uint64_t coloursAt;  // in the output

  [[nodiscard]] constexpr const Reference& self() const { return references[kThisFrame]; }
  [[nodiscard]] constexpr bool changed(int tile) const { return key || changedTiles[tile] != 0; }
};

struct Segment {
  Symbol* symbols;
  uint64_t at;  // in the output
  uint32_t frame;
  uint32_t first;
  uint32_t count;
  uint32_t symbolCount;
  uint32_t bytes;
  bool ofRects;
};

struct FrameUpdate {
  int frame;
  TableUpdate update;
};

// What the choice of slots and key frames remembers.
struct Schedule {
  uint32_t references;
  uint32_t nextSlot;
  uint32_t unsavedBlocks;
  uint64_t work;
  LiveComponents live;
};

// Starts from zero in each batch.
struct Totals {
  uint64_t arenaBytes;
  uint64_t outputBound;  // the output follows the arena's last allocation
  uint64_t outputBytes;
  uint32_t segments;
  uint32_t updates;
  Schedule schedule;                              // after the batch
  std::array<Reference, kReferences> references;  // likewise
};

struct ColourEntry {
  uint64_t key;  // 2^32 + the colour; 0 if free
  uint32_t count;
  uint32_t place;  // 1 + its index in the palette; 0 if it has none
};

struct ColourState {
  uint32_t paletteSize;
  uint32_t entryCount;
  uint32_t candidateCount;
  std::array<ColourEntry, size_t{1} << kColourTableBits> entries;
  std::array<uint32_t, size_t{1} << kColourTableBits> usedEntries;
  std::array<uint64_t, kMaxNewEntries> candidates;
  std::array<uint32_t, kFollowers> followers;
  std::array<uint32_t, kFollowers> stamps;  // 1 + the order of the frame's last literal in each slot
};

struct TableState {
  Tables current;
  Tables start;
  std::array<uint32_t, kEntries> recent;  // counts since the table was last sent
  std::array<uint32_t, kEntries> older;
};

struct Batch {
  Geometry geometry;
  int plane;
  PlaneSize size;
  Tuning tuning;
  int indexBits;
  int voteBits;
  int frameCount;
  FramePlan* frames;
  Totals* totals;
  Segment* segments;
  FrameUpdate* updates;
  uint8_t* arena;
  uint64_t arenaCapacity;

  // From batch to batch.
  std::array<Reference, kReferences> kept;
  bool keepsPrevious;  // otherwise the caller does
  Schedule* schedule;
  ColourState* colours;
  TableState* tableState;
  AnchorList* anchorCache;  // for each tile; null where hashing again is cheaper than keeping lists

  [[nodiscard]] constexpr const PlaneLayout& layout() const { return geometry.plane[plane].layout; }
  [[nodiscard]] constexpr int strips() const { return size.tiles / size.tilesX; }
  [[nodiscard]] constexpr int bands() const { return divideUp(size.tilesX, tuning.regionTiles); }
  [[nodiscard]] constexpr int regions() const { return bands() * divideUp(strips(), tuning.regionStrips); }
  [[nodiscard]] constexpr int mostSegments() const { return size.tiles * (1 + kMaxRectsPerTile / kSegmentRects); }
  [[nodiscard]] constexpr int indexEntries() const { return tuning.ways << indexBits; }
  // Then nothing that passes to the next batch is changed, and the host tries again with fewer frames.
  [[nodiscard]] constexpr bool overflows(const Totals& sums) const {
    return sums.arenaBytes + sums.outputBound > arenaCapacity;
  }
  [[nodiscard]] constexpr uint8_t* output() const { return arena + totals->arenaBytes; }
};

// Returns null if the arena is full. Called by one lane.
template <class T, class Team>
RDV_PORTABLE T* allocate(const Batch& batch, size_t count) {
  const uint64_t bytes = (count * sizeof(T) + 15) / 16 * 16;
  const uint64_t at = Team::sharedAdd(&batch.totals->arenaBytes, bytes);
  return at + bytes <= batch.arenaCapacity ? reinterpret_cast<T*>(batch.arena + at) : nullptr;
}

}  // namespace rdv::screen
