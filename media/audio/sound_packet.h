#pragma once

#include <memory>
#include <vector>

#include "core/track/placed_packet.h"

struct AVFrame;

// The packet type that SoundTimeline produces, and that the cutters, joiners, converters and digests of audio consume.
namespace rdv {

struct SoundPacket : PlacedPacket {
  std::vector<std::shared_ptr<AVFrame>> frames;  // its decoded samples; empty if it was not decoded
};

}  // namespace rdv
