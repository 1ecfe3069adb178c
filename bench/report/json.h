#pragma once

#include <string>

#include "bench/result.h"
#include "bench/transfers/transfers.h"

// Formats the results for rdvbench --json. docs/rdvbench.md lists the keys, and scripts/plot reads them.
namespace rdv::bench {

// Each returns one line, without a newline.
std::string toJson(const ClipResult& result);
std::string toJson(const TransferResult& result);

}  // namespace rdv::bench
