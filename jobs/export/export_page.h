#pragma once

#include <optional>
#include <string>

#include "pipeline/read/input.h"

// Implements the job with which rdvdec exports an .rdv file as one web page that plays it (docs/browser.md). The page
// is the player's bare page with the recording appended as Base64, so nothing is converted.
namespace rdv {

struct PageOptions {
  InputOptions input;         // Its selection must be contiguous, and whole if it salvages.
  bool skipExisting = false;  // keeps a page that is no older than its input
  bool withKeys = false;      // keeps the recorded keys, which a page for others otherwise lacks
};

// Returns the path of the bare page, or nothing if the browser's player was not built or is not installed.
std::optional<std::string> findBarePage();

// Writes `report.input`, or a cut of it as rdvenc makes one, into the page `report.output`. Every frame in the page is
// checked first. An unfinished or salvaged input is exported before its error is thrown.
void exportPage(const PageOptions& options, const Context& context, Report& report);

}  // namespace rdv
