#pragma once

#include <string_view>

#include "platform/files/file_io.h"

// Standard output and standard error.
namespace rdv::cli {

// Buffered. Both throw BrokenPipe or ErrorKind::kFailed.
void printOut(std::string_view text);
void flushOut();
// At once. A failure has nowhere to be reported.
void printError(std::string_view text);

}  // namespace rdv::cli
