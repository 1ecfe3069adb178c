// Saves a frame as a PNG file, for a screenshot and for the window's `s` key.
#pragma once

#include <string>

#include "pipeline/context.h"
#include "player/draw/canvas.h"

namespace rdv::player {

// Throws errors that name the file.
void savePng(const Snapshot& snapshot, const std::string& path, const Context& context);

// Returns "demo-00123.png" for frame 123 of "clips/demo.rdv", or "demo-00123-2.png" if that name is taken.
std::string freeStillName(const std::string& input, int64_t frame);

}  // namespace rdv::player
