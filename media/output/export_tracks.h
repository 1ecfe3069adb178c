#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "media/output/sink.h"
#include "media/tracks/track_converter.h"
#include "media/tracks/track_survey.h"

namespace rdv {

// Decides how each track of a recording gets into one file of an export, and converts the packets accordingly. A track
// is copied only where the container will play it at the right times, and converted exactly otherwise.
class ExportTracks {
 public:
  // What becomes of one track of the recording.
  struct Route {
    std::optional<uint32_t> output;             // nothing if it is left out, or a tag takes its place
    std::shared_ptr<TrackConverter> converter;  // null if its packets pass as they are; shared by mixed tracks
    bool leftOut = false;
  };

  // `facts` is empty if the packets could not be read beforehand. `firstPicture` is when the first frame starts, and
  // the export may start only a whole number of `step` before that.
  ExportTracks(SinkKind kind, const Metadata& metadata, std::vector<TrackFacts> facts, Nanoseconds firstPicture,
               Rational step);

  // Describes the export, with the tracks as they come out.
  [[nodiscard]] const Metadata& metadata() const { return metadata_; }
  [[nodiscard]] const std::vector<Route>& routes() const { return routes_; }
  // When the first of the pictures and tracks starts.
  [[nodiscard]] Nanoseconds start() const { return start_; }

  void convert(const TrackPacket& packet, const PacketCallback& callback);
  void finish(const PacketCallback& callback);

  std::vector<std::string> notes;   // of conversions
  std::vector<std::string> losses;  // each is a sentence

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
  std::vector<TrackFacts> facts_;
  size_t soundTracks_;
  Metadata metadata_;
  std::vector<Route> routes_;
  Nanoseconds start_ = 0;
};

}  // namespace rdv
