#pragma once

#include <string>
#include <vector>

#include "pipeline/context.h"

// The jobs that make the .rdv file `report.output` from the packets of others, without decoding them.
namespace rdv {

// A part is moved to follow the last frame so far. With `keepGaps`, one that starts after that frame keeps its times.
void joinFiles(const std::vector<std::string>& inputs, bool keepGaps, const Context& context, Report& report);

}  // namespace rdv
