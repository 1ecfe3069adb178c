#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>

namespace rdv {

// Says why an open regular file may not be complete: it has changed since `opened` was taken, or some process has it
// open for writing.
std::optional<std::string> findWriter(int descriptor, const struct stat& opened);

}  // namespace rdv
