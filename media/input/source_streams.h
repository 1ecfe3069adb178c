// Handles everything in an input but the frames of its main video, for Source. It collects tags, chapters and side data
// as Metadata, makes a track of each other stream, and converts the packets of those streams.

#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "media/input/demux/source_demuxer.h"

namespace rdv {

class SourceStreams {
 public:
  // Borrows the demuxer, and tells it to discard the streams that the options leave out.
  SourceStreams(const SourceDemuxer& demuxer, const SourceOptions& options);

  // Converts a packet of any stream but the main video. Returns nothing if that stream is not stored.
  std::optional<TrackPacket> convert(const AVPacket& packet);
  [[nodiscard]] Rational timeBaseOf(const TrackPacket& packet) const { return metadata.tracks[packet.track].timeBase; }

  Metadata metadata;
  std::vector<std::string> losses;  // what cannot be stored, as far as the input has been read
  bool hasAudio = false;            // true even if the options leave the audio out

 private:
  // Says where the packets of one stream go.
  struct Route {
    std::optional<uint32_t> track;  // empty if they are dropped
    bool wrapped = false;           // they are data that an export wrapped as subtitles (matroska_extras.h)
  };

  void describeVideo();
  [[nodiscard]] bool isWanted(const AVStream& stream) const;

  const SourceDemuxer& demuxer_;
  bool audio_;
  bool otherTracks_;
  std::map<int, Route> routes_;  // keyed by stream index
};

}  // namespace rdv
