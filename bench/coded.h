#pragma once

#include <cstdint>
#include <vector>

#include "bench/stage.h"

// The untimed round trip that checks a codec and warms it up. Both halves throw ErrorKind::kMismatch.
namespace rdv::bench {

// A sequence with its packets.
struct Coded {
  Sequence sequence;
  std::vector<Packet> packets;
  std::vector<Block> blocks;
  uint64_t bytes = 0;  // of all packets
};

Coded encodeAndKeep(Encoder& encoder, Sequence sequence);
void decodeAndCompare(Decoder& decoder, const Stage& stage, const Coded& coded);

// Throws ErrorKind::kMismatch unless it holds.
void expect(bool holds, const char* cause);

}  // namespace rdv::bench
