#pragma once

#include <functional>

#include "pipeline/context.h"

// Implements the jobs with which rdvdec recovers the undamaged frames and sound of an .rdv file.
//
// Each recording in the file gets an output of its own. The first is `report.output`, and the others are numbered from
// 2. A recording that has sound but no picture left gets one black frame. If the file is damaged at all, the jobs list
// what was lost, and throw after finishing their outputs.
namespace rdv {

// Copies the packets into finished .rdv files, without decoding them.
void salvageFile(const Context& context, Report& report);

using FileJob = std::function<void(const Context& context, Report& report)>;

// Runs `exportJob` for each recording. That job must export what is undamaged in the first recording of the file that
// it is given. With `firstOnly`, further recordings are only reported.
void salvageExport(const FileJob& exportJob, bool firstOnly, const Context& context, Report& report);

// Runs a job that does not salvage. If an .rdv file that it reads is damaged, the error says how to recover the rest.
void suggestSalvage(const FileJob& job, const Context& context, Report& report);

}  // namespace rdv
