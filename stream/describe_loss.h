#pragma once

#include <string>

#include "container/reader.h"

// Words a loss for the user, in the same way in the tools and in the browser.
namespace rdv {

// Returns a line such as "lost frames 10 to 19: CAUSE".
std::string describeLoss(const Loss& loss);

}  // namespace rdv
