#pragma once

#include <string>
#include <vector>

#include "pipeline/context.h"

// The jobs that make the .rdv file `report.output` from the packets of others, without decoding them.
namespace rdv {

// A part keeps its times if it starts after the last frame so far, and is otherwise moved to follow that frame.
void joinFiles(const std::vector<std::string>& inputs, const Context& context, Report& report);

// Keeps all that is whole in `report.input`. If anything was lost, it lists that and throws after finishing the file.
void salvageFile(const Context& context, Report& report);

}  // namespace rdv
