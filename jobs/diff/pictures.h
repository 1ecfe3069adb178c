#pragma once

#include <span>
#include <string>
#include <vector>

#include "jobs/diff/difference.h"
#include "pipeline/context.h"

// Writes the three PNG files that show a difference: the picture of each recording, and one that points the pixels out.
namespace rdv::diff {

// Returns the paths of the three files in a folder.
std::vector<std::string> picturePaths(const std::string& folder);

// Makes the folder if it is missing. The files get their names only once all three are complete.
void writePictures(const Difference& difference, std::span<const Region> ignored, const std::string& folder,
                   const Context& context);

}  // namespace rdv::diff
