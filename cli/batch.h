#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "cli/tasks.h"
#include "cli/tool.h"
#include "pipeline/context.h"

// Runs a tool's job on each of its inputs. rdvenc, rdvdec, rdvplay and rdvrec all turn their flags into a Batch and end
// with runBatch, so they share the handling of signals, output files, errors and reports.
namespace rdv::cli {

// Does the work for one input, whose names are in `report`. It fills in the rest of the report, and throws on failure.
using Job = std::function<void(const Context& context, Report& report)>;

struct Batch {
  std::vector<Task> tasks;
  Job job;
  std::vector<std::string> otherInputs;  // further files that the job reads, which must not be overwritten
  bool printsResults = false;            // the job prints its results to standard output
  bool sharesTerminal = false;           // another program uses the terminal, so no progress is drawn
  // This is set for a job that keeps about one thread busy and takes much memory. It estimates that memory in bytes.
  std::function<uint64_t(const Context& context, const std::string& input)> memoryOfSerialJob;
};

// Runs the job on each task, on several at once where that is faster. It reports each failure and goes on with the next
// task. Returns the exit code.
int runBatch(const std::string& tool, const CommonFlags& flags, const Batch& batch);

}  // namespace rdv::cli
