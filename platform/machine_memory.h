#pragma once

#include <cstdint>
#include <filesystem>

namespace rdv {

// Returns the size of the machine's memory, or the limit of this process's control group if that is lower, as it is in
// a container. The files of /proc and /sys are looked for under `root`.
uint64_t machineMemoryBytes(const std::filesystem::path& root = "/");
// Returns how many more bytes the machine can give without swapping, but no more than that.
uint64_t availableMemoryBytes(const std::filesystem::path& root = "/");

}  // namespace rdv
