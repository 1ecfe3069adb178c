#pragma once

#include <string>

#include "bench/result.h"

namespace rdv::bench {

// One line, without its end.
std::string jsonOf(const ClipResult& result);

}  // namespace rdv::bench
