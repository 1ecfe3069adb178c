#pragma once

#include <cstdint>

#include "codec/tiled/packet.h"
#include "gpu/batch/step_decoder.h"
#include "gpu/batch/step_encoder.h"

// Where the tiles lie in the packets of a step: the scans that all tiled codecs share. Pointers are into device memory.
namespace rdv::tiled {

// A size or a place for each kind of frame.
template <class Number>
struct alignas(2 * sizeof(Number)) Either {
  Number key;
  Number delta;
};

// Those with an entry for each tile hold frame after frame.
struct EncodeScratch {
  FrameStats* tallies;
  uint8_t* changed;
  Either<uint16_t>* tileBytes;
  Either<uint64_t>* tileAt;
  Either<uint64_t>* packetBytes;
  KeySchedule* schedule;

  [[nodiscard]] constexpr bool isRepeat(const gpu::EncodeStep& step, int frame) const {
    return tallies[frame].changedTiles == 0 && !step.mustBeKey[frame];
  }
};

// From the tiles' sizes, picks each frame's kind, and fills the step's records and the tiles' places.
void launchLayout(const Geometry& geometry, const gpu::EncodeStep& step, const EncodeScratch& scratch,
                  const gpu::Stream& stream);

// Of a key frame of any tiled codec. A delta is taken only where it is smaller.
size_t mostPacketBytes(const Geometry& geometry);

struct alignas(16) TileEntry {
  uint64_t at;  // in the step's input
  uint32_t constants;
  uint16_t bytes;
  uint8_t liveSet;
  FrameKind kind;  // kRepeat in a packet that cannot be read
};

// Checks the packets' fields, and fills an entry for each frame of each tile, tile after tile.
void launchFind(const Geometry& geometry, const gpu::DecodeStep& step, bool hasDeltas, TileEntry* entries,
                const gpu::Stream& stream);

}  // namespace rdv::tiled
