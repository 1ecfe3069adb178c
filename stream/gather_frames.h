#pragma once

#include <optional>
#include <span>

#include "stream/demuxer.h"
#include "stream/packet_batch.h"

namespace rdv {

// Reads the packets that some frames of one group need, from its key frame on, so that any BatchDecoder can decode
// them later. The numbers must rise. Returns nothing if the packets take more than `maxBytes`, or if one of the frames
// is lost to damage.
std::optional<PacketBatch> gatherFrames(Demuxer& demuxer, const KeyPoint& key, std::span<const int64_t> numbers,
                                        size_t maxBytes);

}  // namespace rdv
