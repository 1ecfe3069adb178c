#pragma once

#include <cstdint>
#include <vector>

#include "bench/staged_clip.h"

// The untimed round trip that comes before each measurement in bench/measure.cpp. It warms the codec up, checks that it
// is lossless, and gives the packets that the timed calls decode. A failed check throws ErrorKind::kMismatch.
namespace rdv::bench {

// A sequence of frames, with one packet for each.
struct EncodedSequence {
  FrameSequence sequence;
  std::vector<Packet> packets;
  std::vector<Block> blocks;  // the memory that the packets point into
  uint64_t bytes = 0;         // the size of all packets together
};

// Encodes the sequence in one call, and keeps a copy of each packet.
EncodedSequence encodeAndKeep(Encoder& encoder, FrameSequence sequence);
// Decodes all packets in one call, and compares each picture with its source byte for byte.
void decodeAndCompare(Decoder& decoder, const StagedClip& staged, const EncodedSequence& encoded);

// Throws ErrorKind::kMismatch with that cause unless the condition is true.
void expect(bool condition, const char* cause);

}  // namespace rdv::bench
