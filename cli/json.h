#pragma once

#include <string>

#include "pipeline/frame.h"
#include "pipeline/report.h"

// Reports as programs read them. Each is one line, with its newline.
namespace rdv::cli {

std::string reportJson(const Report& report);
std::string frameJson(const Frame& frame);

}  // namespace rdv::cli
