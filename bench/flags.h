#pragma once

#include <string>
#include <vector>

#include "bench/run.h"
#include "gpu/codecs.h"

namespace rdv::bench {

struct Flags {
  std::vector<std::string> clips;
  Plan plan{.efforts = {Effort::kDefault}, .threads = {0}};  // without its devices
  std::vector<DeviceRequest> devices{DeviceRequest{}};
  bool allPeers = false;
  bool transfers = false;
  bool json = false;
  bool quiet = false;
  bool verbose = false;
  bool version = false;
  std::string help;  // the text, if it was asked for
};

// Throws ErrorKind::kUsage.
Flags parseFlags(int argc, const char* const* argv);

}  // namespace rdv::bench
