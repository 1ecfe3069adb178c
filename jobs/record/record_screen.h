#pragma once

#include "capture/command.h"
#include "jobs/record/record_options.h"
#include "pipeline/context.h"

// Implements the job that records a screen, a window or a region, for rdvrec.
//
// The job's thread grabs the screen at each tick of the rate, and copies what has changed into a pooled picture. A
// second thread encodes, and a third writes. A frame's timestamp is the number of its tick, so a recorder that falls
// behind skips ticks and leaves a gap, but does not drift.
namespace rdv {

// Starts the command, if there is one, only once the first frame has reached the output.
void recordScreen(const RecordOptions& options, capture::Command& command, const Context& context, Report& report);

}  // namespace rdv
