#include "cli/report/totals.h"

#include <fmt/format.h>

#include <vector>

#include "cli/report/text.h"
#include "platform/text.h"

namespace rdv::cli {

void Totals::add(const Report& report) {
  ++files_;
  passedOver_ += report.passedOver.size();
  ++statuses_[report.status()];
  if (report.error || report.skipped) return;
  frames_ += report.exported ? report.exported->frames : report.frames;
  bytes_ += report.exported ? report.exported->bytes.value_or(0) : report.bytes;
}

std::string Totals::text() const {
  std::vector<std::string> counts;
  for (const auto& [status, count] : statuses_) {
    // The jobs that went well come first, with their frames and bytes.
    const std::string done =
        status == "ok" ? fmt::format(" ({}, {})", framesText(frames_), formatByteCount(bytes_)) : "";
    counts.insert(done.empty() ? counts.end() : counts.begin(), fmt::format("{} {}{}", count, status, done));
  }
  if (passedOver_ > 0) counts.push_back(fmt::format("{} passed over", passedOver_));
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start_;
  return fmt::format("{} files in {:.1f} s: {}", files_ + passedOver_, time.count(), fmt::join(counts, ", "));
}

}  // namespace rdv::cli
