#pragma once

#include <string>
#include <vector>

#include "pipeline/context.h"
#include "pipeline/edit/cutter.h"

namespace rdv {

struct JoinOptions {
  std::vector<std::string> inputs;
  bool keepGaps = true;  // a part that lies wholly after the one before keeps its times
  Tracks tracks = Tracks::kAll;
};

// Makes the .rdv file `report.output` from the packets of others, without decoding their pictures. Each part is moved
// to follow the pictures and the sound of the one before.
void joinFiles(const JoinOptions& options, const Context& context, Report& report);

}  // namespace rdv
