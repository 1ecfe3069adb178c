#pragma once

#include <string>

#include "pipeline/context.h"
#include "pipeline/read/input.h"

// Implements the jobs with which rdvdec checks the .rdv file `report.input`. docs/verifying.md says what each covers.
namespace rdv {

// Checks the checksum of every chunk and the digest of every frame.
void verifyFile(const InputOptions& options, const Context& context, Report& report);

// Does the same, and also compares the file's content with the source. The selection applies to both. The source must
// hold nothing more, except for what the file records as left out.
void verifyAgainst(const std::string& source, InputOptions options, const Context& context, Report& report);

}  // namespace rdv
