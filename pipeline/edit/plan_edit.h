#pragma once

#include <string>

#include "pipeline/read/input.h"

// The first step of every job that reads an input with edits (docs/editing.md).
namespace rdv {

// Returns the options with their request turned into the selection. To count from the end or to find idle time, it may
// read the input, which must then be no pipe. Throws ErrorKind::kUsage if a range or a rectangle does not fit.
InputOptions planEdit(const std::string& path, InputOptions options, const Context& context, Report& report);

}  // namespace rdv
