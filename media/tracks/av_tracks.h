#pragma once

#include "core/stream.h"
#include "core/track/track_info.h"
#include "media/ffmpeg/av.h"

// Converts between FFmpeg's streams and packets and rdv's Track and TrackPacket, for the code in media/ that demuxes,
// decodes or muxes a track. FFmpeg's enumerations are stored by name, since their numbers can differ between versions.
// docs/format/side-data.md lists the parameters.
namespace rdv {

Track toTrack(const AVCodecParameters& codec, Rational timeBase);
// Cover art becomes an attachment.
Track toTrack(const AVStream& stream);
TrackPacket toTrackPacket(const AVPacket& packet, uint32_t track);

// The result has AV_CODEC_ID_NONE if this FFmpeg does not know the codec.
av::Owned<AVCodecParameters> toCodecParameters(const Track& track);
// Returns 0/1 if the track lacks the parameter.
AVRational ratioParameterOf(const Track& track, std::string_view name);
av::Owned<AVPacket> toAvPacket(const TrackPacket& packet);

// These convert between FFmpeg's disposition flags and their names, such as "default+forced".
std::string dispositionText(int disposition);
int parseDisposition(std::string_view names);

}  // namespace rdv
