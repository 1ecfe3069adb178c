#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/tasks.h"
#include "cli/tool.h"
#include "pipeline/context.h"

namespace rdv::cli {

using Job = std::function<void(const Context& context, Report& report)>;

struct Batch {
  std::vector<Task> tasks;
  Job job;
  std::vector<std::string> otherInputs;  // that the job reads too, and that must not be overwritten
  bool printsLines = false;              // the job writes to standard output
  bool sharesTerminal = false;           // with another program, so no progress is drawn
};

// Runs the job on each task, on several at once where that is faster. It goes on after a failure, and reports each.
// Returns the exit code.
int runBatch(const std::string& tool, const CommonFlags& flags, const Batch& batch);

}  // namespace rdv::cli
