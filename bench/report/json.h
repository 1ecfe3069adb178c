#pragma once

#include <string>

#include "bench/result.h"
#include "bench/transfers.h"

namespace rdv::bench {

// One line, without its end.
std::string jsonOf(const ClipResult& result);
std::string jsonOf(const TransferResult& result);

}  // namespace rdv::bench
