#pragma once

#include <vector>

#include "jobs/join/join_part.h"
#include "pipeline/report.h"

// Plans a join between its two passes. It decides where the parts go in time, and builds the metadata of the result.
namespace rdv {

// A cut turns some lossless audio into PCM. If one part has such a track, this changes the description of the same
// track in the other parts to PCM too, so that the join converts them.
void matchLosslessSound(std::vector<JoinPart>& parts);

// Sets each part's shift, so that it follows the one before. With `keepGaps`, a part that lies wholly after that one
// keeps its times.
void placeParts(std::vector<JoinPart>& parts, bool keepGaps, Report& report);

// Returns a time base in which the part's shift is a whole number of ticks. That is `own` if possible, and otherwise a
// refinement by milliseconds, by a sample rate or by the time base of an earlier part.
Rational shiftedTimeBase(Rational own, const std::vector<JoinPart>& parts, size_t part);

// Returns the metadata of the result, with the attachments after the other tracks. Throws ErrorKind::kFailed, naming
// the difference, unless one decoder can play each track through all parts.
Metadata joinedMetadata(const std::vector<JoinPart>& parts, Report& report);

}  // namespace rdv
