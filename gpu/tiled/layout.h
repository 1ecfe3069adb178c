#pragma once

#include <cstdint>

#include "codec/analysis/frame_stats.h"
#include "codec/tiled/key_schedule.h"
#include "codec/tiled/packet.h"
#include "gpu/batch/step_decoder.h"
#include "gpu/batch/step_encoder.h"

// Works out where the tiles lie in the packets of a step, by prefix sums of their lengths. encode.cuh and decode.cuh
// use this for all tiled codecs. All pointers are into device memory.
namespace rdv::tiled {

// A length or an offset for both cases, since a frame's kind is chosen only after its tiles have been measured.
template <class Number>
struct alignas(2 * sizeof(Number)) KeyOrDelta {
  Number key;
  Number delta;
};

// What the encoder's passes hand on to each other. The arrays with an entry for each tile hold frame after frame.
struct EncodeScratch {
  FrameStats* frameStats;
  uint8_t* changed;                   // for each tile
  KeyOrDelta<uint16_t>* tileBytes;    // for each tile
  KeyOrDelta<uint64_t>* tileAt;       // for each tile, its offset in the packet
  KeyOrDelta<uint64_t>* packetBytes;  // for each frame
  KeySchedule* schedule;              // carried from step to step

  [[nodiscard]] constexpr bool isRepeat(const gpu::EncodeStep& step, int frame) const {
    return frameStats[frame].changedTiles == 0 && !step.mustBeKey[frame];
  }
};

// Chooses each frame's kind from the lengths of its tiles, and fills the step's records and the tiles' offsets.
void launchLayout(const Geometry& geometry, const gpu::EncodeStep& step, const EncodeScratch& scratch,
                  const gpu::Stream& stream);

// Returns an upper bound for a key frame of any tiled codec. A delta is chosen only if it is smaller.
size_t packetBytesBound(const Geometry& geometry);

// All that the decoding kernel needs to know about one tile of one frame. It is read with one 16-byte load.
struct alignas(16) TileEntry {
  uint64_t at;  // the offset in the step's input
  uint32_t constants;
  uint16_t bytes;
  uint8_t liveSet;
  FrameKind kind;  // kRepeat marks a tile that cannot be read
};

// Checks the packets' headers and lengths, and fills an entry for each frame of each tile, tile after tile.
void launchFindTiles(const Geometry& geometry, const gpu::DecodeStep& step, bool hasDeltas, TileEntry* entries,
                     const gpu::Stream& stream);

}  // namespace rdv::tiled
