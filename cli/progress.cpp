#include "cli/progress.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <string>
#include <utility>

#include "cli/print.h"
#include "cli/text.h"

namespace rdv::cli {
namespace {

constexpr std::chrono::milliseconds kPeriod{100};
constexpr size_t kUsualColumns = 80;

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
  printError(fmt::format("\r{:.{}}\x1b[K", text, terminalColumns() - 1));
  drawn_ = true;
}

void ProgressLine::erase() {
  if (std::exchange(drawn_, false)) printError("\r\x1b[K");
}

}  // namespace rdv::cli
