#pragma once

#include <string>
#include <vector>

#include "media/output/muxer.h"
#include "media/output/sink.h"
#include "media/output/video_encoder.h"

// Sets up the header of an export for Sink: its streams, tags, chapters and muxer options. ExportTracks asks here which
// tracks a muxer supports.
namespace rdv {

// Returns whether the kind's muxer accepts the packets of this track.
bool muxerAccepts(SinkKind kind, const Track& track);
// Returns whether FFmpeg writes Matroska's codec delay, the number of hidden samples at the start, for this codec.
bool storesCodecDelay(const std::string& codec);

AVStream& addVideo(Muxer& muxer, const SinkSettings& settings, const VideoEncoder& encoder);
AVStream& addTrack(Muxer& muxer, const Track& track);
// The times of the chapters are shifted so that `settings.origin` becomes 0.
void addTagsAndChapters(Muxer& muxer, const SinkSettings& settings);
// Sets the options of the kind's muxer.
void configureMuxer(Muxer& muxer, const SinkSettings& settings);

}  // namespace rdv
