#pragma once

#include <string>
#include <vector>

#include "bench/run.h"
#include "gpu/codecs.h"

// Parses rdvbench's command line for bench/rdvbench.cpp.
namespace rdv::bench {

struct Flags {
  std::vector<std::string> clips;
  Plan plan{.efforts = {Effort::kDefault}, .threads = {0}};  // its devices are filled in later
  std::vector<DeviceRequest> devices{DeviceRequest{}};       // as asked for, so "auto" is not yet resolved
  bool allPeers = false;
  bool transfers = false;
  bool json = false;
  bool quiet = false;
  bool verbose = false;
  bool version = false;
  std::string help;  // the help text, if it was asked for
};

// Throws ErrorKind::kUsage.
Flags parseFlags(int argc, const char* const* argv);

}  // namespace rdv::bench
