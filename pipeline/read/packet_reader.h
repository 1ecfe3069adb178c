#pragma once

#include <cstddef>
#include <functional>

#include "pipeline/edit/cutter.h"
#include "pipeline/read/rdv_file.h"
#include "stream/packet_batch.h"

namespace rdv {

struct BatchLimits {
  size_t entries = 0;
  size_t bytes = 0;
};

// Reads the packets that a selection needs: the wanted frames and those since their key frames. It seeks where the
// file allows it. `deliver` may swap the batch for another, and returns false to stop. All that is whole has been
// delivered when this throws.
void readPackets(const RdvFile& file, Cutter& cutter, BatchLimits limits,
                 const std::function<bool(PacketBatch&)>& deliver);

// The key frame from which the selection's next frame is decoded, as seen from a frame that is not past.
const KeyPoint& nextKey(const Index& index, const Cutter& cutter, int64_t number, Nanoseconds start);

}  // namespace rdv
