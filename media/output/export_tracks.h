#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "media/output/sink.h"
#include "media/tracks/track_analyser.h"
#include "media/tracks/track_converter.h"

// Decides how each track of a recording gets into one file of an export, and converts its packets accordingly. The
// export job runs the packets through it on their way to Sink, and verification asks it which tracks to expect.
//
// A track is copied only if the container will play it at the right times. Otherwise it is converted, without loss
// unless the export is for sharing, or else it is left out with a warning. docs/sound.md lists the rules.
namespace rdv {

class ExportTracks {
 public:
  // Says what becomes of one track of the recording.
  struct Route {
    std::optional<uint32_t> output;             // its number in the export; empty if left out or replaced by a tag
    std::shared_ptr<TrackConverter> converter;  // null if its packets pass unchanged; mixed tracks share one
    bool leftOut = false;
  };

  // `stats` is empty if the packets could not be read beforehand. `firstPicture` is the time of the first frame. If a
  // track starts earlier, the export's start moves back by a multiple of `step`.
  ExportTracks(SinkKind kind, const Metadata& metadata, std::vector<TrackStats> stats, Nanoseconds firstPicture,
               Rational step);

  // Returns the metadata of the export, with the tracks as they are after conversion.
  [[nodiscard]] const Metadata& metadata() const { return metadata_; }
  [[nodiscard]] const std::vector<Route>& routes() const { return routes_; }
  // Returns the time at which the export starts, which is early enough for the pictures and the tracks.
  [[nodiscard]] Nanoseconds start() const { return start_; }

  void convert(const TrackPacket& packet, const PacketCallback& callback);
  void finish(const PacketCallback& callback);

  std::vector<std::string> notes;   // tell the user of routine conversions
  std::vector<std::string> losses;  // warn of what the export does not keep, one sentence each

 private:
  [[nodiscard]] bool isEmpty(size_t index) const;
  void findStart(Nanoseconds firstPicture, Rational step);
  [[nodiscard]] bool canCopySound(size_t index) const;
  void routeSound(size_t index);
  void routeOther(size_t index);
  void add(size_t index, const Track& track, std::shared_ptr<TrackConverter> converter);
  void leaveOut(size_t index);

  SinkKind kind_;
  std::vector<Track> tracks_;
  std::vector<TrackStats> stats_;
  size_t soundTracks_;
  Metadata metadata_;
  std::vector<Route> routes_;
  Nanoseconds start_ = 0;
};

}  // namespace rdv
