#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "pipeline/report.h"

// Reports as people read them.
namespace rdv::cli {

std::string sizeText(uint64_t bytes);          // "1.25 MB"
std::string clockText(double seconds);         // "1:30", "1:02:03"
std::string utcText(int64_t microseconds);     // "2024-11-14T22:57:44.000000Z"
std::string printable(std::string_view text);  // with control characters escaped, so that a line stays one line

// Without newlines.
std::string summaryText(const Report& report);
std::string progressText(const Report& report, std::string_view step, int64_t frames, double seconds);
// Lines for a report that has contents.
std::string infoText(const Report& report);

// Buffered. Both throw BrokenPipe or Fault::kFailed.
void printOut(std::string_view text);
void flushOut();
// At once. A failure has nowhere to be reported.
void printError(std::string_view text);

}  // namespace rdv::cli
