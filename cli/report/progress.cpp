#include "cli/report/progress.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <string>
#include <utility>

#include "cli/report/print.h"
#include "cli/report/text.h"
#include "platform/text.h"

namespace rdv::cli {
namespace {

constexpr std::chrono::milliseconds kPeriod{100};
constexpr size_t kUsualColumns = 80;
constexpr size_t kMinNameBytes = 12;

size_t terminalColumns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : kUsualColumns;
}

}  // namespace

ProgressLine::ProgressLine(bool wanted) : enabled_(wanted && isatty(STDERR_FILENO) != 0) {}

void ProgressLine::show(const Report& report, std::string_view step, int64_t frames) {
  if (!enabled_) return;
  const Clock::time_point now = Clock::now();
  if (std::exchange(step_, step) != step) {
    started_ = now;
    due_ = now + kPeriod;
  }
  if (now < due_) return;
  due_ = now + kPeriod;
  const std::string text = progressText(report, step, frames, std::chrono::duration<double>(now - started_).count());
  // No letter takes more columns than bytes, so the line cannot wrap.
  const size_t columns = terminalColumns() - 1;
  const size_t room = std::max(columns, text.size() + 2 + kMinNameBytes) - text.size() - 2;
  const std::string name = tailOf(printable(report.live ? outputName(report.output) : inputName(report.input)), room);
  printError(fmt::format("\r{}\x1b[K", fmt::format("{}: {}", name, text).substr(0, columns)));
  drawn_ = true;
}

void ProgressLine::erase() {
  if (std::exchange(drawn_, false)) printError("\r\x1b[K");
}

}  // namespace rdv::cli
