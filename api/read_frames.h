#pragma once

#include <vector>

#include "api/frame_request.h"

namespace rdv::api {

// Fills the frames of any number of readers, with the threads of the first. Its errors name the file.
void readFrames(std::vector<FrameRequest> requests);

}  // namespace rdv::api
