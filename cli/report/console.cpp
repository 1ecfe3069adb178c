#include "cli/report/console.h"

#include <fmt/format.h>
#include <unistd.h>

#include "cli/report/diff_text.h"
#include "cli/report/json.h"
#include "cli/report/print.h"
#include "cli/report/text.h"
#include "platform/text.h"

namespace rdv::cli {

Console::Console(std::string tool, const CommonFlags& flags, const Batch& batch)
    : tool_(std::move(tool)),
      flags_(flags),
      printsResults_(batch.printsResults),
      progressLine_(!flags.quiet && !batch.sharesTerminal && !(batch.printsResults && isatty(STDOUT_FILENO) != 0)) {
  for (const Task& task : batch.tasks) {
    if (!task.notice.empty() && !flags.quiet) printMessage(task.notice);
    if (flags.quiet || flags.json) continue;
    for (const auto& [path, reason] : task.passedOver) printMessage(fmt::format("{}: passed over ({})", path, reason));
  }
}

void Console::progress(size_t job, const Report& report, std::optional<Step> step, int64_t frames) {
  const std::lock_guard lock(mutex_);
  if (job != currentJob_) return;
  printNewWarnings(report);
  if (step) progressLine_.show(report, *step, frames);
}

void Console::warn(size_t job, const std::string& input, const std::string& line) {
  const std::lock_guard lock(mutex_);
  printWarning(input, line);
  urgentWarnings_[job].push_back(line);
}

void Console::finish(size_t job, Report report) {
  const std::lock_guard lock(mutex_);
  if (report.error) {
    const int code = exitCodeFor(report.error->kind());
    // The lowest code wins, so a file that could not be processed outranks a damaged one.
    exitCode_ = exitCode_ == kExitOk ? code : std::min(exitCode_, code);
  }
  totals_.add(report);
  finishedReports_.emplace(job, std::move(report));
  for (; finishedReports_.contains(currentJob_); ++currentJob_)
    printReport(finishedReports_.extract(currentJob_).mapped());
}

int Console::close() {
  const std::lock_guard lock(mutex_);
  if (totals_.files() + totals_.passedOver() > 1 && !flags_.quiet && !flags_.json) printError(totals_.text() + "\n");
  return exitCode_;
}

void Console::printReport(Report& report) {
  progressLine_.erase();
  progressLine_.restart();
  printNewWarnings(report);
  printedWarnings_ = 0;
  if (const auto urgent = urgentWarnings_.extract(currentJob_)) report.warn(urgent.mapped());
  // The JSON goes to standard error if the job's own output takes standard output.
  if (flags_.json && (printsResults_ || isStandardOutput(report.output))) {
    printError(reportJson(report));
  } else if (flags_.json) {
    printOut(reportJson(report));
  } else if (report.contents) {
    printOut(infoText(report));
  } else if (report.diff && !flags_.quiet) {
    printOut(diffText(*report.diff));
  }
  flushOut();
  if (report.error) {
    printMessage(report.error->what());
  } else if (!flags_.quiet && !flags_.json && !report.contents && !report.diff && !printsResults_) {
    printError(printable(summaryText(report)) + "\n");
    const std::string subject = report.output.empty() ? inputName(report.input) : outputName(report.output);
    for (const std::string& note : report.notes) printMessage(fmt::format("{}: {}", subject, note));
  }
}

void Console::printNewWarnings(const Report& report) {
  for (; printedWarnings_ < report.warnings.size(); ++printedWarnings_)
    printWarning(report.input, report.warnings[printedWarnings_]);
}

void Console::printWarning(const std::string& input, const std::string& line) {
  printMessage(fmt::format("{}: warning: {}", inputName(input), line));
}

void Console::printMessage(const std::string& text) {
  progressLine_.erase();
  printError(fmt::format("{}: {}\n", tool_, printable(text)));
}

}  // namespace rdv::cli
