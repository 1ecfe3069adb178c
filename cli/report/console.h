#pragma once

#include <map>
#include <mutex>
#include <string>

#include "cli/batch.h"
#include "cli/report/progress.h"
#include "cli/report/totals.h"

namespace rdv::cli {

// Prints what the jobs of a batch have to say. Their reports come out in the order of their numbers, whichever ends
// first. Safe on any thread.
class Console {
 public:
  Console(std::string tool, const CommonFlags& flags, const Batch& batch);

  // As for Context::progress.
  void progress(size_t job, const Report& report, const char* step, int64_t frames);
  // Prints a warning at once, even while the job is waiting, and adds it to the job's report at the end.
  void warn(size_t job, const std::string& input, const std::string& line);
  void finish(size_t job, Report report);
  // After the last job. Prints the totals of several, and returns the exit code.
  int close();

 private:
  void print(Report& report);
  void printWarnings(const Report& report);
  void sayWarning(const std::string& input, const std::string& line);
  void say(const std::string& text);

  std::string tool_;
  CommonFlags flags_;
  bool printsLines_;
  std::mutex mutex_;
  ProgressLine line_;
  size_t current_ = 0;  // the job that has the floor
  size_t warned_ = 0;
  std::map<size_t, Report> waiting_;
  std::map<size_t, std::vector<std::string>> urgentWarnings_;
  Totals totals_;
  int exitCode_ = kExitOk;
};

}  // namespace rdv::cli
