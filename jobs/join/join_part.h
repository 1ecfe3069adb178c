#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/time_base.h"
#include "media/tracks/track_analyser.h"
#include "pipeline/edit/cutter.h"
#include "pipeline/read/rdv_file.h"

// The first pass of the join job, which reads one input without decoding its pictures.
namespace rdv {

// Holds what a join must know about one input. All times are the input's own, before the shift.
struct JoinPart {
  // Reads the input, after copying it to a temporary file if it is a pipe. Throws if it is unfinished or damaged.
  JoinPart(const std::string& input, TrackFilter tracks);

  // Returns whether the input was cut out of a longer recording, whose beginning it lacks.
  [[nodiscard]] bool isCut() const;

  std::string name;  // for messages
  std::string path;  // where it can be read again
  Metadata metadata;
  std::vector<uint32_t> keptTracks;    // the numbers of the tracks that the join keeps, without attachments
  std::vector<TrackStats> trackStats;  // one entry for each of `keptTracks`
  // These subtitle and data packets begin with the first frame, so they may continue one that a cut has divided.
  std::vector<TrackPacket> openingCues;

  Nanoseconds firstFrame = 0;  // the timestamp of the first frame
  Nanoseconds lastFrame = 0;   // the timestamp of the last frame
  Rational lastTimeBase;
  TimeSpan span;  // covers the pictures and the sound

  Nanoseconds shift = 0;  // The join adds this to the part's times.

 private:
  void scan(const RdvFile& file);
  void findSpan();

  std::unique_ptr<RdvFile> pipe_;  // keeps the temporary copy of a pipe alive
};

// Returns whether the track holds separate timed events, such as subtitles or data, and not audio or video.
bool isCue(const Track& track);

}  // namespace rdv
