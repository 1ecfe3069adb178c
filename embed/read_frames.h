#pragma once

#include <vector>

#include "embed/frame_request.h"

namespace rdv::embed {

// Fills the frames of any number of readers, with the threads of the first. Its errors name the file. The
// frames must exist, and their destinations must have their sizes. With `readersEnd`, the readers will not be used
// again, so even a single group goes to a spare decoder, which outlives them.
void readFrames(std::vector<FrameRequest> requests, bool readersEnd = false);

}  // namespace rdv::embed
