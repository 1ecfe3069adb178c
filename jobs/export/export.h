#pragma once

#include "jobs/export/export_plan.h"

namespace rdv {

// Decodes `report.input` into `report.output`, and into further numbered files where the picture changes too much for
// one. A part starts at time 0. An unfinished or salvaged input is exported before its error is thrown.
void exportFile(ExportOptions options, const Context& context, Report& report);

}  // namespace rdv
