#pragma once

#include <span>
#include <string>

#include "bench/result.h"

namespace rdv::bench {

// Size and speed, and then the tables of devices and latencies if any row has such figures.
std::string clipTables(const ClipResult& result);

// Geometric means of the setups that were measured on every clip with results. Empty for fewer than two such clips.
std::string meanTable(std::span<const ClipResult> results);

}  // namespace rdv::bench
