#pragma once

#include <string>

#include "platform/files/descriptor.h"

// Provides the temporary files into which the jobs copy a pipe that they must read twice.
namespace rdv {

// Makes a private file without a name in the system's temporary folder. It vanishes when it is closed.
Descriptor makeTemporaryFile();

// Returns a path by which this process can open the same file again.
inline std::string pathOfDescriptor(const Descriptor& descriptor) {
  return "/proc/self/fd/" + std::to_string(descriptor.get());
}

}  // namespace rdv
