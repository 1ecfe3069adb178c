#pragma once

#include <string_view>

#include "platform/files/file_io.h"

// Writes to standard output and standard error. The tools print through these functions so that a failed write is
// noticed.
namespace rdv::cli {

// Standard output is buffered. Both functions throw BrokenPipe if its reader has gone, or else ErrorKind::kFailed.
void printOut(std::string_view text);
void flushOut();
// Writes to standard error at once. A failure is ignored, since there is nowhere to report it.
void printError(std::string_view text);

}  // namespace rdv::cli
