#pragma once

#include <cstddef>
#include <functional>

#include "pipeline/edit/cutter.h"
#include "pipeline/read/rdv_file.h"
#include "stream/packet_batch.h"

// Is the first stage of RdvInput, which runs on a thread ahead of the decoder. It gathers the coded frames and track
// packets that a selection needs into batches, and uses the index to skip the groups of frames that it does not need.
namespace rdv {

// A batch ends once it reaches either limit.
struct BatchLimits {
  size_t entries = 0;
  size_t bytes = 0;
};

// Reads the wanted frames, the earlier frames that they depend on, and the track packets that the cutter keeps.
// `deliver` may swap the batch for another, and returns false to stop. If this throws, all that came before the damage
// has been delivered.
void readPackets(const RdvFile& file, Cutter& cutter, BatchLimits limits,
                 const std::function<bool(PacketBatch&)>& deliver);

}  // namespace rdv
