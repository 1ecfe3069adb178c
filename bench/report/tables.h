#pragma once

#include <span>
#include <string>

#include "bench/result.h"
#include "bench/transfers/transfers.h"

// Formats rdvbench's results as the tables that people read. docs/rdvbench.md explains the columns.
namespace rdv::bench {

// Returns one clip's tables: size and speed, the spread of the repeats, the shares of the limits with the memory used,
// the limits themselves, and the latencies if they were measured.
std::string clipTables(const ClipResult& result);

// Returns the geometric means of the setups that were measured on every clip that has results. It returns an empty
// string if there are fewer than two such clips.
std::string meanTable(std::span<const ClipResult> results);

// Returns the tables of --transfers: the GPU's configurations, and the CPU's times for comparison.
std::string transferTable(const TransferResult& result);

}  // namespace rdv::bench
