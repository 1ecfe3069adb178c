#pragma once

#include "pipeline/context.h"
#include "player/play/transport.h"

namespace rdv::player {

struct PlayOptions {
  PlaySettings settings;
  std::string token;  // of a live address, which the input names without it
  bool headless = false;
  bool fullscreen = false;
  bool sound = true;
  bool quitAtEnd = false;
};

// Plays the report's input until the user quits. If the report names an output, it saves the first frame there instead.
// Afterwards it throws for any damage that it met.
void playFile(const PlayOptions& options, const Context& context, Report& report);

}  // namespace rdv::player
