#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "codec/analysis/frame_stats.h"
#include "codec/screen/encode/tuning.h"
#include "codec/screen/format/header.h"
#include "codec/screen/format/syntax_tiles.h"

// The data that the encoder's passes share while they code one plane of a batch of frames. A lossless encoder can use
// the source frames as references, so all frames of a batch are searched at once. PlaneBatch allocates all this, and
// every pointer is into the memory of the device that runs the passes. Lists of unknown size come from an arena.
namespace rdv::screen {

inline constexpr int kWindows = 3;                                        // hashed at each anchor; see passes/anchors.h
inline constexpr int kMaxAnchors = 256;                                   // in a tile
inline constexpr int kProbes = 16;                                        // anchors with which a tile votes
inline constexpr int kChunkLiterals = 32;                                 // the size of a LiteralChunk, at most
inline constexpr int kColourTableBits = 19;                               // log2 of the size of ColourState::entries
inline constexpr uint32_t kMaxNewEntries = 1U << (kColourTableBits - 1);  // that one frame may add to it

// A plane that can be searched: its words, widened to 32 bits, and the hash table of its anchors.
struct Reference {
  const uint32_t* words;
  ptrdiff_t stride;  // in words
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

// An anchor with which a tile votes, and the hash of its largest window.
struct Probe {
  uint16_t x;
  uint16_t y;
  uint32_t hash;
};

struct TileMasks {
  TileMask wrong;    // words that differ from the base
  TileMask costly;   // wrong words that equal neither their left nor their upper neighbour
  TileMask seeds;    // wrong words that are anchors, where the search for block copies starts
  TileMask covered;  // words under a block copy
};

// See passes/texture.h. A smooth tile has too few steps to tell a photo from a faint drawing.
enum class Texture : uint8_t { kDrawing, kSmooth, kPhotograph };

struct TileActivity {
  uint8_t changes;  // a bit for each of the last eight coded frames, which says whether it changed the tile
  // The tile keeps changing, along with many others. This is decided only when it changes, so that the anchors of an
  // unchanged tile stay the same.
  bool busy;
};

struct TilePlan {
  TileDetail* detail;  // null if the tile has no coded words
  FillIndices fills;
  bool anchorsListed;  // If it is false, the anchors are those of the frame before.
  TileActivity activity;
  Texture movingTexture;  // its texture if it has changed and is busy, and otherwise kDrawing
  std::array<Probe, kProbes> probes;
  int probeCount;
  bool settled;  // One colour, or one vector into the previous frame, explains the whole tile.
  bool novel;    // Some block is explained by no colour and no vector into the previous frame.
  bool touched;  // A block copy touches the tile.
};

// What a tile adds to a segment. Both fields are 0 for an unchanged tile.
struct TileLoad {
  uint16_t maxSymbols;
  uint16_t work;  // an estimate of the time to decode it, where one word's symbol counts as 1
};

// A word that equals neither its base nor its left or upper neighbour, or the colour of a block's base.
struct Literal {
  static constexpr uint32_t kFill = ~uint32_t{0};

  uint32_t order;       // tile * kTileWords + the index of the word or the block
  uint32_t cacheIndex;  // in the context colour cache, or kFill for the colour of a base
  uint32_t colour;
};

// A part of one tile's literals. Chunks let the lanes of a team share a frame's literals evenly.
struct LiteralChunk {
  static constexpr size_t kUnit = 16;  // of `offset`, in bytes; all that the arena hands out is aligned to it
  static_assert(kChunkLiterals * sizeof(Literal) % kUnit == 0);

  uint32_t offset;  // in the arena
  int count;

  [[nodiscard]] RDV_PORTABLE Literal* literals(uint8_t* arena) const {
    return reinterpret_cast<Literal*>(arena + offset * kUnit);
  }
};

struct CopyList {
  BlockCopy* copies;
  uint32_t count;
};

struct Votes {
  uint64_t* keys;  // an open-addressed hash table of motion vectors
  uint32_t* counts;
  uint32_t* popular;  // the indices of those with enough votes
};

// Holds all that the passes know about one plane of one frame.
struct FramePlan {
  // The host sets these fields. The passes fill the arrays that they point to.
  const uint8_t* source;
  ptrdiff_t sourceStride;
  const uint8_t* changedTiles;
  FrameStats stats;
  bool key;  // The caller asks for it, or the first plane's schedule sets it.
  TileMap* maps;
  TileMasks* masks;
  TilePlan* tiles;
  AnchorList* anchors;  // for each tile, if the batch caches them
  TileLoad* loads;
  CopyList* foundCopies;  // for each search area
  LiteralChunk* chunks;
  Votes votes;
  uint32_t* histogram;                            // a count for each entry of Tables
  std::array<Reference, kReferences> references;  // The host sets only kThisFrame.

  // The passes set these fields.
  bool active;     // The plane is coded. Otherwise it is as in the frame before.
  bool ownChange;  // This plane has changed, and not only another one.
  bool statesLive;
  bool emptiesPalette;
  int keptSlot;
  LiveComponents live;
  FrameRules rules;
  uint32_t popularCount;
  uint32_t movingPhotos;  // see settleTile
  uint32_t novelBlocks;   // see measureNovelty; this leaves out film
  uint32_t novelWords;
  uint32_t filmWords;
  uint32_t chunkCount;
  uint32_t literalCount;
  uint32_t copyCount;
  BlockCopy* copies;
  uint32_t firstSegment;
  uint32_t segmentCount;
  uint64_t coloursAt;  // the offset of the new palette keys in the output

  [[nodiscard]] constexpr const Reference& self() const { return references[kThisFrame]; }
  [[nodiscard]] constexpr bool changed(int tile) const { return key || changedTiles[tile] != 0; }
};

struct Segment {
  Symbol* symbols;
  uint64_t at;  // the offset of its bytes in the output
  uint32_t frame;
  uint32_t first;  // its first block copy or tile
  uint32_t count;
  uint32_t symbolCount;
  uint32_t bytes;
  bool holdsCopies;
};

struct FrameUpdate {
  int frame;
  TableUpdate update;
};

// The state by which passes/schedule.h places key frames and fills reference slots.
struct Schedule {
  uint32_t references;  // a bit for each reference that holds a picture
  uint32_t nextSlot;
  uint32_t unsavedBlocks;  // novel blocks since a reference slot was last filled
  uint64_t work;           // the estimated time to decode from the last key frame, in nanoseconds
  LiveComponents live;
};

// The counters and results of a batch, which start from zero.
struct Totals {
  uint64_t arenaBytes;
  uint64_t outputBound;  // the most that the output, which follows the arena's last allocation, can take
  uint64_t outputBytes;
  uint32_t segments;
  uint32_t updates;
  Schedule schedule;                              // as it is after the batch
  std::array<Reference, kReferences> references;  // likewise
};

struct ColourEntry {
  uint64_t key;  // 2^32 + the colour, or 0 if the entry is free
  uint32_t count;
  uint32_t palettePlace;  // 1 + the colour's index in the palette, or 0 if it is not there
};

// The state of passes/colours.h. `entries` is an open-addressed hash table that counts the colours of literals.
struct ColourState {
  uint32_t paletteSize;
  uint32_t entryCount;
  uint32_t candidateCount;
  std::array<ColourEntry, size_t{1} << kColourTableBits> entries;
  std::array<uint32_t, size_t{1} << kColourTableBits> usedEntries;
  std::array<uint64_t, kMaxNewEntries> candidates;  // colours that are about to join the palette
  std::array<uint32_t, kColourCacheSize> colourCache;
  // For each entry of the cache, this holds 1 + the order of the frame's last literal there.
  std::array<uint32_t, kColourCacheSize> stamps;
};

// The state of passes/table_choice.h.
struct TableState {
  Tables current;
  Tables start;
  std::array<uint32_t, kEntries> recent;  // token counts since the table was last sent
  std::array<uint32_t, kEntries> older;   // earlier counts, which are halved whenever it is sent
};

struct Batch {
  Geometry geometry;
  int plane;
  PlaneSize size;
  Tuning tuning;
  Channel textureChannel;  // the one by which passes/texture.h judges tiles; it has no bits if none is a photo
  int indexBits;           // log2 of the buckets in a Reference's hash table
  int voteBits;            // log2 of the entries in a table of Votes
  int frameCount;
  FramePlan* frames;
  Totals* totals;
  Segment* segments;
  FrameUpdate* updates;
  Tables* tables;  // for each frame
  uint8_t* arena;
  uint64_t arenaCapacity;

  // These pass from batch to batch.
  std::array<Reference, kReferences> kept;  // the references as they were before the batch
  bool keepsPrevious;                       // If it is false, the words of the previous frame are the caller's.
  Schedule* schedule;
  ColourState* colours;
  TableState* tableState;
  TileActivity* activity;   // for each tile
  AnchorList* anchorCache;  // for each tile; null where hashing again is cheaper than keeping lists

  [[nodiscard]] constexpr const PlaneLayout& layout() const { return geometry.plane[plane].layout; }
  // A strip is a row of tiles. The search areas of passes/copy_search.h form a coarser grid.
  [[nodiscard]] constexpr int strips() const { return size.tiles / size.tilesX; }
  [[nodiscard]] constexpr int searchAreasAcross() const { return divideUp(size.tilesX, tuning.searchWidth); }
  [[nodiscard]] constexpr int searchAreas() const {
    return searchAreasAcross() * divideUp(strips(), tuning.searchHeight);
  }
  [[nodiscard]] constexpr int maxSegments() const { return size.tiles * (1 + kMaxCopiesPerTile / kCopiesPerSegment); }
  [[nodiscard]] constexpr int indexEntries() const { return tuning.ways << indexBits; }
  // Returns whether the batch has overflowed the arena. If so, the passes change nothing that goes on to the next
  // batch, and the host tries again with fewer frames.
  [[nodiscard]] constexpr bool overflows(const Totals& sums) const {
    return sums.arenaBytes + sums.outputBound > arenaCapacity;
  }
  [[nodiscard]] constexpr uint8_t* output() const { return arena + totals->arenaBytes; }
};

// Allocates from the arena, and returns null if it is full. Only one lane of a team may call it.
template <class T, class Team>
RDV_PORTABLE T* allocate(const Batch& batch, size_t count) {
  const uint64_t bytes = (count * sizeof(T) + 15) / 16 * 16;
  const uint64_t at = Team::globalAtomicAdd(&batch.totals->arenaBytes, bytes);
  return at + bytes <= batch.arenaCapacity ? reinterpret_cast<T*>(batch.arena + at) : nullptr;
}

}  // namespace rdv::screen
