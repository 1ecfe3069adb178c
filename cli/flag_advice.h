#pragma once

#include "core/advice.h"

namespace rdv::cli {

// Words the advice of the lower layers in terms of the tools and their flags.
FrontEndWording flagWording();

}  // namespace rdv::cli
