#pragma once

#include "core/stream.h"
#include "media/av.h"

// Audio and subtitle streams, to our terms and back. Names are stored, never FFmpeg's numbers.
namespace rdv {

Track trackOf(const AVCodecParameters& codec, Rational timeBase);
Track trackOf(const AVStream& stream);
TrackPacket trackPacketOf(const AVPacket& packet, uint32_t track);

// The codec is AV_CODEC_ID_NONE if this FFmpeg does not know it.
av::Owned<AVCodecParameters> parametersOf(const Track& track);
int dispositionOf(const Track& track);
av::Owned<AVPacket> avPacketOf(const TrackPacket& packet);

}  // namespace rdv
