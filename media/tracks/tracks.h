#pragma once

#include "core/stream.h"
#include "media/ffmpeg/av.h"
#include "media/tracks/track_info.h"

// Converts the streams beside the main video to our terms and back. Names are stored, never FFmpeg's numbers.
namespace rdv {

Track trackOf(const AVCodecParameters& codec, Rational timeBase);
// Cover art becomes an attachment.
Track trackOf(const AVStream& stream);
TrackPacket trackPacketOf(const AVPacket& packet, uint32_t track);

// The codec is AV_CODEC_ID_NONE if this FFmpeg does not know it.
av::Owned<AVCodecParameters> parametersOf(const Track& track);
// Returns 0/1 where the track lacks the parameter.
AVRational ratioParameterOf(const Track& track, std::string_view name);
av::Owned<AVPacket> avPacketOf(const TrackPacket& packet);

// Converts between FFmpeg's flags and their names, such as "default+forced".
std::string dispositionText(int disposition);
int dispositionOf(std::string_view names);

}  // namespace rdv
