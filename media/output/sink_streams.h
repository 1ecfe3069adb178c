#pragma once

#include <string>
#include <vector>

#include "media/output/muxer.h"
#include "media/output/sink.h"
#include "media/output/video_encoder.h"

// Writes the header of an export: its streams, tags and chapters.
namespace rdv {

// Whether the kind's muxer takes the packets of this track.
bool muxerAccepts(SinkKind kind, const Track& track);
// Whether FFmpeg stores how many samples of this codec are hidden at the start of a Matroska track.
bool storesCodecDelay(const std::string& codec);

AVStream& addVideo(Muxer& muxer, const SinkSettings& settings, const VideoEncoder& encoder);
AVStream& addTrack(Muxer& muxer, const Track& track);
// The chapters move with the origin of the settings.
void addTagsAndChapters(Muxer& muxer, const SinkSettings& settings);
// Sets the options of the kind's muxer.
void configure(Muxer& muxer, const SinkSettings& settings);

}  // namespace rdv
