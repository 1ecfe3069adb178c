#pragma once

#include "cli/command_line.h"
#include "pipeline/read/input.h"

// Declares the flags that choose and edit what rdvenc and rdvdec read. docs/editing.md describes them.
namespace rdv::cli {

// Adds --from, --to and --frames. With `allowLists`, --frames takes several ranges.
void addSelectionFlags(CommandLine& line, InputOptions& input, bool allowLists);

// Adds --keep, --cut, --max-idle, --crop and --mask. Call it after addSelectionFlags.
void addEditFlags(CommandLine& line, InputOptions& input);
// Forbids this flag together with any of those.
void excludeEdits(CommandLine& line, const std::string& name);

// Adds --no-audio, --no-keys and --no-input.
void addTrackFlags(CommandLine& line, TrackFilter& tracks);

}  // namespace rdv::cli
