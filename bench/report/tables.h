#pragma once

#include <span>
#include <string>

#include "bench/result.h"
#include "bench/transfers.h"

namespace rdv::bench {

// Size and speed, the spread, the limits and memory, and latencies if any row has them.
std::string clipTables(const ClipResult& result);

// Geometric means of the setups that were measured on every clip with results. Empty for fewer than two such clips.
std::string meanTable(std::span<const ClipResult> results);

std::string transferTable(const TransferResult& result);

}  // namespace rdv::bench
