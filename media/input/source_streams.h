#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "media/input/demux/demuxer.h"

namespace rdv {

// Describes all that an input holds beside its main video's frames, and sorts its packets into tracks.
class SourceStreams {
 public:
  // Borrows the demuxer.
  SourceStreams(const Demuxer& demuxer, const SourceOptions& options);

  // Takes a packet of any stream but the main video. Returns nothing if that stream is not stored.
  std::optional<TrackPacket> convert(const AVPacket& packet);
  [[nodiscard]] Rational timeBaseOf(const TrackPacket& packet) const { return metadata.tracks[packet.track].timeBase; }

  Metadata metadata;
  std::vector<std::string> losses;  // what cannot be stored, as far as the input has been read
  bool hasAudio = false;            // whether it is wanted or not

 private:
  struct Route {
    std::optional<uint32_t> track;
    bool wrapped = false;  // its packets are in the form of media/output/matroska_extras.h
  };

  void describeVideo();
  [[nodiscard]] bool isWanted(const AVStream& stream) const;

  const Demuxer& demuxer_;
  bool audio_;
  bool otherTracks_;
  std::map<int, Route> routes_;  // by stream
};

}  // namespace rdv
