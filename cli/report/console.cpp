#include "cli/report/console.h"

#include <fmt/format.h>
#include <unistd.h>

#include "cli/report/json.h"
#include "cli/report/print.h"
#include "cli/report/text.h"
#include "platform/text.h"

namespace rdv::cli {

Console::Console(std::string tool, const CommonFlags& flags, const Batch& batch)
    : tool_(std::move(tool)),
      flags_(flags),
      printsLines_(batch.printsLines),
      line_(!flags.quiet && !batch.sharesTerminal && !(batch.printsLines && isatty(STDOUT_FILENO) != 0)) {
  for (const Task& task : batch.tasks) {
    if (!task.notice.empty() && !flags.quiet) say(task.notice);
    if (flags.quiet || flags.json) continue;
    for (const auto& [path, reason] : task.passedOver) say(fmt::format("{}: passed over ({})", path, reason));
  }
}

void Console::progress(size_t job, const Report& report, const char* step, int64_t frames) {
  const std::lock_guard lock(mutex_);
  if (job != current_) return;
  printWarnings(report);
  if (step != nullptr) line_.show(report, step, frames);
}

void Console::warn(size_t job, const std::string& input, const std::string& line) {
  const std::lock_guard lock(mutex_);
  sayWarning(input, line);
  urgentWarnings_[job].push_back(line);
}

void Console::finish(size_t job, Report report) {
  const std::lock_guard lock(mutex_);
  if (report.error) {
    const int code = exitCodeOf(report.error->kind());
    exitCode_ = exitCode_ == kExitOk ? code : std::min(exitCode_, code);  // 1 outranks 3
  }
  totals_.add(report);
  waiting_.emplace(job, std::move(report));
  for (; waiting_.contains(current_); ++current_) print(waiting_.extract(current_).mapped());
}

int Console::close() {
  const std::lock_guard lock(mutex_);
  if (totals_.files() + totals_.passedOver() > 1 && !flags_.quiet && !flags_.json) printError(totals_.text() + "\n");
  return exitCode_;
}

void Console::print(Report& report) {
  line_.erase();
  line_.restart();
  printWarnings(report);
  warned_ = 0;
  if (const auto urgent = urgentWarnings_.extract(current_)) report.warn(urgent.mapped());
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
    const std::string subject = report.output.empty() ? inputName(report.input) : outputName(report.output);
    for (const std::string& note : report.notes) say(fmt::format("{}: {}", subject, note));
  }
}

void Console::printWarnings(const Report& report) {
  for (; warned_ < report.warnings.size(); ++warned_) sayWarning(report.input, report.warnings[warned_]);
}

void Console::sayWarning(const std::string& input, const std::string& line) {
  say(fmt::format("{}: warning: {}", inputName(input), line));
}

void Console::say(const std::string& text) {
  line_.erase();
  printError(fmt::format("{}: {}\n", tool_, printable(text)));
}

}  // namespace rdv::cli
