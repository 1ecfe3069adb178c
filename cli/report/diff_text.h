#pragma once

#include <string>

#include "pipeline/diff_result.h"

namespace rdv::cli {

// Returns the lines that rdvdec --diff prints for people to read.
std::string diffText(const DiffResult& result);

}  // namespace rdv::cli
