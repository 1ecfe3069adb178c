#include "platform/machine_memory.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace rdv {
namespace {

namespace fs = std::filesystem;

// Returns the lowest limit of a control group and of those above it. A group without a limit has no number in its file.
uint64_t lowestLimit(const fs::path& mount, const fs::path& group, const char* fileName) {
  uint64_t lowest = UINT64_MAX;
  for (fs::path folder = group.relative_path();; folder = folder.parent_path()) {
    if (uint64_t limit = 0; std::ifstream(mount / folder / fileName) >> limit) lowest = std::min(lowest, limit);
    if (folder.empty()) return lowest;
  }
}

}  // namespace

uint64_t machineMemoryBytes(const fs::path& root) {
  uint64_t bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  const fs::path mount = root / "sys/fs/cgroup";
  // Each line is "NUMBER:CONTROLLERS:GROUP". Version 2 of control groups names no controllers.
  std::ifstream lines(root / "proc/self/cgroup");
  for (std::string number, controllers, group;
       std::getline(lines, number, ':') && std::getline(lines, controllers, ':') && std::getline(lines, group);) {
    if (controllers.empty()) bytes = std::min(bytes, lowestLimit(mount, group, "memory.max"));
    if (controllers == "memory") bytes = std::min(bytes, lowestLimit(mount / "memory", group, "memory.limit_in_bytes"));
  }
  return bytes;
}

uint64_t availableMemoryBytes(const fs::path& root) {
  std::ifstream figures(root / "proc/meminfo");
  uint64_t kibibytes = 0;
  for (std::string word; figures >> word;) {
    if (word == "MemAvailable:" && figures >> kibibytes) return std::min(kibibytes << 10, machineMemoryBytes(root));
  }
  return machineMemoryBytes(root);
}

}  // namespace rdv
