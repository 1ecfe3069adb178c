#pragma once

#include "core/advice.h"

// The layers below cli/ name no flags, and give a code for their advice instead (see core/advice.h). This file turns
// those codes into words about the tools and their flags. runTool installs it.
namespace rdv::cli {

FrontEndWording flagWording();

}  // namespace rdv::cli
