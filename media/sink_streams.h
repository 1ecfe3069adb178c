#pragma once

#include <optional>
#include <string>
#include <vector>

#include "media/audio_converter.h"
#include "media/gapless.h"
#include "media/muxer.h"
#include "media/sink.h"
#include "media/video_encoder.h"

// The header of an export: its streams, tags and chapters.
namespace rdv {

struct TrackRoute {
  AVStream* stream = nullptr;  // null if the track is left out
  Rational timeBase;           // of the packets that go to the muxer
  std::optional<AudioConverter> converter;
  std::optional<Gapless> gapless;
  int64_t nextTime = 0;  // for a packet without one
};

AVStream& addVideo(Muxer& muxer, const SinkSettings& settings, const VideoEncoder& encoder);
// One route for each track of the metadata.
std::vector<TrackRoute> addTracks(Muxer& muxer, const SinkSettings& settings, std::vector<std::string>& warnings);
void addTagsAndChapters(Muxer& muxer, const SinkSettings& settings);

}  // namespace rdv
