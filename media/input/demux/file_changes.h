// Detects that a file is still being written, such as a recording in progress. InputFile reports that as damage,
// because a copy of the file would be incomplete.

#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>

namespace rdv {

// Returns a message if the regular file has changed since `opened` was taken, or some process has it open for writing.
std::optional<std::string> findConcurrentWrite(int descriptor, const struct stat& opened);

}  // namespace rdv
