#pragma once

#include "tests/reference/decoder.h"

// Generates random `screen` streams for the codec tests. They use all that the format allows, far beyond what an
// encoder would choose, and can break one chosen rule. The generator runs the reference decoder on symbols that a
// Chooser invents as they are read, and then encodes those symbols. That also yields the expected pictures.
namespace rdv::reference {

// A worst case that replaces the random content in the first plane of every second frame. The plane must have at least
// 2x2 words.
enum class Extreme : uint8_t {
  kNone,
  kRowChains,       // each word copies its left neighbour
  kColumnChains,    // each word copies the one above
  kOneChain,        // each word copies the one before it in raster order
  kMaxBlockCopies,  // each of one word
  kMaxArea,
  kFullPalette,
  kFullSegment,  // for a plane of seven whole tiles
};

struct Recipe {
  std::vector<Shape> shapes;
  uint32_t seed = 0;
  int frames = 0;  // the number of valid frames
  Extreme extreme = Extreme::kNone;
  // If set, more frames follow until one can break this rule. That frame breaks no other rule, except that it has no
  // picture and thus no correct digest. Planes must have at least 65x5 words, or seven whole tiles for kTokens.
  std::optional<Rule> damage;
};

struct GeneratedPacket {
  PacketKind kind = PacketKind::kKey;
  uint64_t digest = 0;
  std::vector<uint8_t> data;
  std::vector<Image> picture;  // empty if the packet is damaged
};

std::vector<GeneratedPacket> generate(const Recipe& recipe);

}  // namespace rdv::reference
