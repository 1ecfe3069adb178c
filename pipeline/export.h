#pragma once

#include "pipeline/context.h"
#include "pipeline/conversions.h"
#include "pipeline/input.h"

namespace rdv {

struct ExportOptions {
  InputOptions input;
  ConversionOptions conversions;
  bool verify = false;  // read each file back and compare its pictures, before it gets its name
  bool skipExisting = false;
};

// Decodes `report.input` into `report.output`, and into further numbered files where the picture format changes. A
// part starts at time 0. An unfinished or salvaged input is exported before its error is thrown.
void exportFile(ExportOptions options, const Context& context, Report& report);

}  // namespace rdv
