#include "cli/batch.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <new>

#include "cli/json.h"
#include "cli/progress.h"
#include "cli/signals.h"
#include "cli/text.h"
#include "container/io.h"
#include "pipeline/errors.h"

namespace rdv::cli {
namespace {

void prepare(const Task& task) {
  if (task.error) throw Error(*task.error);
  if (task.input == "-" && isatty(STDIN_FILENO) != 0) throw Error(Fault::kUsage, "standard input is a terminal");
  if (!task.makeFolder) return;
  const std::filesystem::path folder = std::filesystem::path(task.output).parent_path();
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  if (failure) throw systemError("make the folder", failure.value()).inFile(folder);
}

void attempt(const Task& task, const Job& job, const Context& context, Report& report) {
  const auto start = std::chrono::steady_clock::now();
  try {
    prepare(task);
    job(context, report);
    flushOut();
  } catch (const BrokenPipe&) {
    throw;
  } catch (const Error& error) {
    report.error = error;
  } catch (const std::bad_alloc&) {
    report.error = Error(Fault::kFailed, "out of memory");
  } catch (const std::exception& error) {
    report.error = Error(Fault::kFailed, error.what());
  }
  if (report.error) report.error->inFile(inputName(task.input));
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

class Console {
 public:
  Console(const std::string& tool, const CommonFlags& flags, const Batch& batch)
      : tool_(tool),
        flags_(flags),
        printsLines_(batch.printsLines),
        line_(!flags.quiet && !(batch.printsLines && isatty(STDOUT_FILENO) != 0)) {}

  void progress(const Report& report, const char* step, int64_t frames) {
    printWarnings(report);
    if (step != nullptr) line_.show(report, step, frames);
  }

  void finish(const Report& report) {
    line_.erase();
    line_.restart();
    printWarnings(report);
    warned_ = 0;
    if (flags_.json && (printsLines_ || isStandardOutput(report.output))) {
      printError(reportJson(report));
    } else if (flags_.json) {
      printOut(reportJson(report));
    } else if (report.contents) {
      printOut(infoText(report));
    }
    flushOut();
    if (report.error) {
      say(report.error->what());
    } else if (!flags_.quiet && !flags_.json && !report.contents && !printsLines_) {
      printError(printable(summaryText(report)) + "\n");
      for (const std::string& note : report.notes) say(report.output + ": " + note);
    }
  }

 private:
  void printWarnings(const Report& report) {
    for (; warned_ < report.warnings.size(); ++warned_) {
      say(fmt::format("{}: warning: {}", inputName(report.input), report.warnings[warned_]));
    }
  }

  void say(const std::string& text) {
    line_.erase();
    printError(fmt::format("{}: {}\n", tool_, printable(text)));
  }

  const std::string& tool_;
  const CommonFlags& flags_;
  bool printsLines_;
  ProgressLine line_;
  size_t warned_ = 0;
};

}  // namespace

int runBatch(const std::string& tool, const CommonFlags& flags, const Batch& batch) {
  Interruption interruption;
  const SignalWatcher signals(interruption);
  const ThreadLimit threads(flags.resources.threads);
  OutputGuard guard(flags.force);
  for (const Task& task : batch.tasks) guard.protectInput(task.input);
  for (const std::string& path : batch.otherInputs) guard.protectInput(path);
  Console console(tool, flags, batch);
  const Context context{flags.resources, guard, interruption, std::bind_front(&Console::progress, &console)};
  int worst = kExitOk;
  for (const Task& task : batch.tasks) {
    Report report{.input = task.input, .output = task.output};
    attempt(task, batch.job, context, report);
    console.finish(report);
    if (report.error) {
      const int code = exitCodeOf(report.error->fault());
      worst = worst == kExitOk ? code : std::min(worst, code);  // 1 outranks 3
    }
    if (interruption.finishRequested()) break;
  }
  return worst;
}

}  // namespace rdv::cli
