#pragma once

#include <functional>
#include <vector>

#include "embed/frame_request.h"

namespace rdv::embed {

struct ReadOptions {
  // The readers will not be used again, so even a single group goes to a spare decoder, which outlives them.
  bool temporaryReaders = false;
  // It runs before each group of frames, on any thread. It may throw anything but an Error to end the reading.
  std::function<void()> checkInterruption = [] {};
};

// Fills the frames of any number of readers, with the threads of the first. Its errors name the file. The
// frames must exist, and their destinations must have their sizes.
void readFrames(std::vector<FrameRequest> requests, const ReadOptions& options = {});

}  // namespace rdv::embed
