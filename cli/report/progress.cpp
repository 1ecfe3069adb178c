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

constexpr std::chrono::milliseconds kRedrawPeriod{100};
constexpr size_t kDefaultColumns = 80;
constexpr size_t kMinNameBytes = 12;

size_t terminalColumns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : kDefaultColumns;
}

}  // namespace

ProgressLine::ProgressLine(bool wanted) : enabled_(wanted && isatty(STDERR_FILENO) != 0) {}

void ProgressLine::show(const Report& report, Step step, int64_t frames) {
  if (!enabled_) return;
  const Clock::time_point now = Clock::now();
  if (std::exchange(step_, step) != step) {
    stepStart_ = now;
    nextRedraw_ = now + kRedrawPeriod;
  }
  if (now < nextRedraw_) return;
  nextRedraw_ = now + kRedrawPeriod;
  const std::string text = progressText(report, step, frames, std::chrono::duration<double>(now - stepStart_).count());
  // The line is cut by bytes. No character takes more columns than bytes, so it cannot wrap. The file's name gets the
  // room that the text and ": " leave, but at least kMinNameBytes.
  const size_t columns = terminalColumns() - 1;
  const size_t nameBytes = std::max(columns, text.size() + 2 + kMinNameBytes) - text.size() - 2;
  const std::string name =
      truncateStart(printable(report.live ? outputName(report.output) : inputName(report.input)), nameBytes);
  // The escape sequence "ESC [ K" erases the rest of the terminal's line.
  printError(fmt::format("\r{}\x1b[K", fmt::format("{}: {}", name, text).substr(0, columns)));
  drawn_ = true;
}

void ProgressLine::erase() {
  if (std::exchange(drawn_, false)) printError("\r\x1b[K");
}

}  // namespace rdv::cli
