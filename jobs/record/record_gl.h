#pragma once

#include "capture/command.h"
#include "jobs/record/record_options.h"
#include "pipeline/context.h"

// Implements the job that records the OpenGL frames of a command, for rdvrec.
//
// The hook in capture/gl/ encodes the frames inside each program that draws, and sends them here as an .rdv stream. The
// job copies the packets of one stream after another into a single file, without decoding them, and adds the sound.
namespace rdv {

// Records each frame that the command shows, but no more often than `options.rate` if that is set.
void recordGl(const RecordOptions& options, capture::Command& command, const Context& context, Report& report);

}  // namespace rdv
