#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "codec/common/damage.h"
#include "codec/screen/format/pixel_rules.h"
#include "codec/screen/format/tables.h"

// Writes and reads the start of a packet, for the encoder and for the decoders' Parser. A packet has a header of
// uncompressed bits for each plane, and then the segments of all planes. See docs/format/screen-header.md.
namespace rdv::screen {

// Replaces the frequency table of one context, from this frame on.
struct TableUpdate {
  int context = 0;
  Levels levels{};
};

// A run of consecutive tiles whose symbols form one rANS stream.
struct TileSegment {
  int first = 0;
  int tiles = 0;
  uint32_t bytes = 0;
};

struct PlaneHeader {
  bool changed = false;     // If it is false, the other fields mean nothing and the plane keeps its state.
  int slots = 0;            // the number of reference slots, which only a key frame states
  bool statesLive = false;  // whether `live` is present
  LiveComponents live;
  int keptSlot = -1;  // the reference slot that takes the previous frame once this one is decoded, or -1
  std::vector<MotionVector> vectors;  // the motion vectors that bases can name by index
  bool emptiesPalette = false;
  std::vector<uint32_t> colourKeys;  // the palette's new colours, as made by paletteKey
  std::vector<TableUpdate> tables;   // in order of context
  uint32_t copies = 0;               // the number of block copies
  std::vector<uint32_t> copySegmentBytes;
  std::vector<TileSegment> tileSegments;  // in order

  // Prepares the header for another frame, and keeps the memory of its lists.
  void reset();
};

// Appends the headers to `packet`.
void writeHeaders(std::span<const PlaneHeader* const> planes, bool key, std::vector<uint8_t>& packet);

// Reads the headers and sets `firstSegment` to the offset of the segments. Checks that those fill the packet exactly,
// and every other rule that does not depend on an earlier frame.
Damage readHeaders(const Geometry& geometry, std::span<const uint8_t> packet, bool key, std::span<PlaneHeader> planes,
                   size_t& firstSegment);

}  // namespace rdv::screen
