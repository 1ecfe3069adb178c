#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/time_base.h"
#include "media/tracks/track_survey.h"
#include "pipeline/edit/cutter.h"
#include "pipeline/read/rdv_file.h"

namespace rdv {

// What a first reading of one input tells a join. Times are the input's own.
struct JoinPart {
  // Throws unless the input is whole.
  JoinPart(const std::string& input, Tracks tracks);

  // Whether a cut has taken its beginning away.
  [[nodiscard]] bool isCut() const;

  std::string name;  // for messages
  std::string path;  // where it can be read again
  Metadata metadata;
  std::vector<uint32_t> streams;  // the numbers of the tracks with packets that the join keeps
  std::vector<TrackFacts> facts;  // of those
  // The subtitles and data that begin with the first frame, and may have begun before a cut.
  std::vector<TrackPacket> openingCues;

  Nanoseconds firstFrame = 0;
  Nanoseconds lastFrame = 0;
  Rational lastTimeBase;
  TimeSpan span;  // of the pictures and the sound

  Nanoseconds shift = 0;  // by which it is later in the result

 private:
  void list(const RdvFile& file);
  void findSpan();

  std::unique_ptr<RdvFile> pipe_;  // keeps its copy
};

bool isCue(const Track& track);

}  // namespace rdv
