#pragma once

#include <vector>

#include "jobs/join/join_part.h"
#include "pipeline/report.h"

// Decides where the parts of a join go in time, and how the result is described.
namespace rdv {

// A cut turns some lossless sound into PCM. Where one part has such a track, the others' are described as a cut would
// make them.
void matchLosslessSound(std::vector<JoinPart>& parts);

// Sets each part's shift, so that it follows the one before. With `keepGaps`, a part that lies wholly after that one
// keeps its times.
void placeParts(std::vector<JoinPart>& parts, bool keepGaps, Report& report);

// Returns a time base in which the part's frames can be moved exactly, which is their own if that will do.
Rational shiftedTimeBase(Rational own, const std::vector<JoinPart>& parts, size_t part);

// The tracks with packets come first. Throws ErrorKind::kFailed, naming the difference, unless those of all parts can
// go through one decoder.
Metadata joinedMetadata(const std::vector<JoinPart>& parts, Report& report);

}  // namespace rdv
