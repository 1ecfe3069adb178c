#pragma once

#include "tests/reference/decoder.h"

// Makes up streams that use all that the format allows, far beyond what an encoder would choose.
namespace rdv::reference {

// What the first plane of every second frame has in place of chance. It must have at least 2x2 words.
enum class Extreme : uint8_t {
  kNone,
  kRowChains,      // each word copies its left neighbour
  kColumnChains,   // each word copies the one above
  kOneChain,       // each word copies the one before it in raster order
  kMaxRectangles,  // each of one word
  kMaxArea,
  kFullPalette,
  kFullSegment,  // for a plane of seven whole tiles
};

struct Recipe {
  std::vector<Shape> shapes;
  uint32_t seed = 0;
  int frames = 0;  // valid ones
  Extreme extreme = Extreme::kNone;
  // More frames follow, up to the first that gives a chance to break this rule. It breaks no other, but has no picture
  // and thus no true digest. Planes must have at least 65x5 words, and for kTokens be as for kFullSegment.
  std::optional<Rule> damage;
};

struct GeneratedPacket {
  PacketKind kind = PacketKind::kKey;
  uint64_t digest = 0;
  std::vector<uint8_t> data;
  std::vector<Image> picture;  // empty if the packet is flawed
};

std::vector<GeneratedPacket> generate(const Recipe& recipe);

}  // namespace rdv::reference
