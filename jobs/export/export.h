#pragma once

#include "jobs/export/export_plan.h"

// Implements the job with which rdvdec exports an .rdv file to another format. docs/commands.md describes the formats.
//
// The job first lists the input without decoding it (export_plan.h). Then an ExportPass decodes, converts and writes
// the frames, and ExportFiles names the results. A change of picture that the format cannot hold starts a new file. If
// tracks or chapters must be cut there too, each file gets a pass of its own.
namespace rdv {

// Decodes `report.input` into `report.output`, and into further numbered files if the export must be split. Each part
// starts at time 0. An unfinished or salvaged input is exported before its error is thrown.
void exportFile(ExportOptions options, const Context& context, Report& report);

// Returns whether the output is a regular file that was modified no earlier than the input.
bool isNoOlder(const std::string& output, const std::string& input);

}  // namespace rdv
