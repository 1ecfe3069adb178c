#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "codec/common/damage.h"
#include "codec/screen/format/pixel_rules.h"
#include "codec/screen/format/tables.h"

// A packet starts with a header of plain bits for each plane. The segments of all planes follow.
namespace rdv::screen {

struct TableUpdate {
  int context = 0;
  Levels levels{};
};

struct TileSegment {
  int first = 0;
  int tiles = 0;
  uint32_t bytes = 0;
};

struct PlaneHeader {
  bool changed = false;  // if not, the rest means nothing, and the plane's state stays as it is
  int slots = 0;         // stated by a key frame
  bool statesLive = false;
  LiveComponents live;
  int keptSlot = -1;  // takes the previous frame once this one is decoded
  std::vector<Vector> vectors;
  bool emptiesPalette = false;
  std::vector<uint32_t> colourKeys;
  std::vector<TableUpdate> tables;  // by rising context
  uint32_t rects = 0;
  std::vector<uint32_t> rectSegmentBytes;
  std::vector<TileSegment> tileSegments;  // in order

  // Keeps the lists' memory.
  void reset();
};

// Appends the headers to `packet`.
void writeHeaders(std::span<const PlaneHeader* const> planes, bool key, std::vector<uint8_t>& packet);

// Checks all that needs no earlier frame, and that the segments fill the packet. They start at `firstSegment`.
Damage readHeaders(const Geometry& geometry, std::span<const uint8_t> packet, bool key, std::span<PlaneHeader> planes,
                   size_t& firstSegment);

}  // namespace rdv::screen
