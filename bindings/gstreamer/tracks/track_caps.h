#pragma once

#include <span>
#include <vector>

#include "bindings/gstreamer/owned.h"
#include "core/stream.h"

// Describes the tracks of sound and subtitles to GStreamer, whose own elements decode them.
namespace rdv::gst {

struct TrackCaps {
  Owned<GstCaps> caps;                    // It is null if the track cannot be mapped.
  std::vector<Owned<GstBuffer>> headers;  // Some decoders need these before the first packet.
};

TrackCaps toTrackCaps(const Track& track);

// Returns the bytes that one sample takes in all channels together, or 0 if the track is not PCM.
size_t pcmFrameBytes(const Track& track);

// Copies the bytes.
Owned<GstBuffer> toBuffer(std::span<const uint8_t> bytes);

}  // namespace rdv::gst
