#pragma once

#include <functional>

#include "pipeline/read/rdv_input.h"

// Reads an .rdv file while keeping a job's report and progress up to date, for the export, verify and inspect jobs.
namespace rdv {

// Runs `pass` with a consumer that hands the frames to `next`, if there is one, and counts them in the report. The
// report describes the input afterwards, even if the pass fails. Throws if the selection is empty.
void readWithReport(RdvInput& input, Consumer* next, Step step, const Context& context, Report& report,
                    const std::function<void(Input&, Consumer&)>& pass);

// These are the two usual values of `pass`. The first runs the decoder and the consumer in turn on this thread, and the
// second runs the decoder ahead on another thread.
void readInTurn(Input& input, Consumer& consumer);
void readOverlapped(Input& input, Consumer& consumer);

}  // namespace rdv
