#pragma once

#include <map>
#include <mutex>
#include <string>

#include "cli/batch.h"
#include "cli/report/progress.h"
#include "cli/report/totals.h"

// Everything that a running batch prints goes through the Console, which runBatch owns.
namespace rdv::cli {

// Prints the progress, warnings and reports of a batch's jobs. Several jobs may run at once, but their reports come out
// in the order of their numbers, whichever ends first. Any thread may call it.
class Console {
 public:
  Console(std::string tool, const CommonFlags& flags, const Batch& batch);

  // Implements Context::progress. It prints only for the first job whose report is still to come.
  void progress(size_t job, const Report& report, std::optional<Step> step, int64_t frames);
  // Prints a warning at once, even if an earlier job is still running, and adds it to this job's report at the end.
  void warn(size_t job, const std::string& input, const std::string& line);
  // Takes a job's final report, and prints it as soon as those of all earlier jobs are out.
  void finish(size_t job, Report report);
  // Call this after the last job. It prints the totals if there were several files, and returns the exit code.
  int close();

 private:
  void printReport(Report& report);
  void printNewWarnings(const Report& report);
  void printWarning(const std::string& input, const std::string& line);
  void printMessage(const std::string& text);

  std::string tool_;
  CommonFlags flags_;
  bool printsResults_;
  std::mutex mutex_;
  ProgressLine progressLine_;
  size_t currentJob_ = 0;                                      // the first job whose report has not been printed
  size_t printedWarnings_ = 0;                                 // how many of that job's warnings have been printed
  std::map<size_t, Report> finishedReports_;                   // by job, until all earlier jobs have ended
  std::map<size_t, std::vector<std::string>> urgentWarnings_;  // by job, those that `warn` has printed
  Totals totals_;
  int exitCode_ = kExitOk;
};

}  // namespace rdv::cli
