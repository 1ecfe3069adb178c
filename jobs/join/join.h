#pragma once

#include <string>
#include <vector>

#include "pipeline/context.h"
#include "pipeline/edit/cutter.h"

// Implements the job with which rdvenc joins .rdv files end to end, without decoding their pictures.
//
// It reads each input twice. The first pass finds its times and tracks (join_part.h), from which join_plan.h works out
// how far to shift each part and how to describe the result. The second pass copies the packets with shifted
// timestamps. Subtitles and chapters that a cut has divided become one again. docs/sound.md says what happens to audio.
namespace rdv {

struct JoinOptions {
  std::vector<std::string> inputs;
  bool keepGaps = true;  // A part that lies wholly after the one before keeps its times.
  TrackFilter tracks;
};

// Joins the inputs into `report.output`. Each part is shifted to follow the pictures and the sound of the one before.
void joinFiles(const JoinOptions& options, const Context& context, Report& report);

}  // namespace rdv
