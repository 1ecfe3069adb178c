#pragma once

#include <string>

#include "pipeline/context.h"
#include "pipeline/read/input.h"

// The jobs that check the .rdv file `report.input`.
namespace rdv {

// Checks every chunk and every frame's digest.
void verifyFile(const InputOptions& options, const Context& context, Report& report);

// Also compares all that it holds with the source, of which the same part is taken. The source must have nothing more,
// but for what the file records as left out.
void verifyAgainst(const std::string& source, const InputOptions& options, const Context& context, Report& report);

}  // namespace rdv
