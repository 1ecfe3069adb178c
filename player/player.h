// The player's entry point, which rdvplay calls. docs/player.md describes its behaviour.
//
// Three threads work beside the main one: FrameIndexer lists the frames, Prefetcher decodes them, and SoundPlayer plays
// the audio. On the main thread, Transport picks the frame that is due and a VideoOutput draws it. A window adds
// two threads of low priority, for thumbnails and the waveform.
#pragma once

#include "pipeline/context.h"
#include "player/edit/edit.h"
#include "player/play/transport.h"

namespace rdv::player {

struct PlayOptions {
  PlaySettings settings;
  std::string token;        // of a live address; it is kept out of the input's name, which messages show
  EditWording editWording;  // A window needs it for the commands that it copies.
  bool headless = false;
  bool fullscreen = false;
  bool showInput = false;  // Draw the recorded clicks and keys from the start.
  bool sound = true;
  bool quitAtEnd = false;
};

// Plays the report's input until the user quits. If the report names an output, it saves the first frame there instead.
// If playing met damage, it throws at the end.
void playFile(const PlayOptions& options, const Context& context, Report& report);

}  // namespace rdv::player
