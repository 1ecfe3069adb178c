#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/time.h"

// Reads the values that users type, in flags and in librdv's options. For a bad one, the parse functions throw
// ErrorKind::kUsage with an example of a good one.
namespace rdv {

// Returns nothing unless the text is only digits, and small enough that the sum of two such numbers cannot overflow.
std::optional<int64_t> parseWholeNumber(std::string_view text);

// Reads a time such as "90", "1:30.5", "00:01:30", "500ms" or "2m".
Nanoseconds parseTime(std::string_view text);
// Reads a decimal number between those limits.
double parseNumber(std::string_view text, double min, double max);
// Reads a number of bytes such as "500M" or "8GiB". The units are powers of 1024.
uint64_t parseSize(std::string_view text);
// Reads a number of threads, where 0 stands for one thread for each core.
int parseThreads(std::string_view text);

}  // namespace rdv
