#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/batch.h"
#include "jobs/diff/diff.h"
#include "pipeline/read/input.h"

// Declares the flags of rdvdec --diff, and turns them into a batch. docs/diff.md describes them.
namespace rdv::cli {

// Adds --diff, --ignore and --settle. Call it after rdvdec's other flags, most of which --diff excludes.
void addDiffFlags(CommandLine& line, DiffOptions& options);

// Returns the batch that compares the one input with `options.other`. `output` is the value of -o. Throws
// ErrorKind::kUsage.
Batch planDiff(DiffOptions options, const InputOptions& input, const std::vector<std::string>& inputs,
               const std::optional<std::string>& output);

}  // namespace rdv::cli
