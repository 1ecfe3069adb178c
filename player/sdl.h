// Helpers for SDL, which the window and the speaker share.
#pragma once

#include <SDL.h>

#include <string>

#include "core/error.h"

namespace rdv::player {

inline Error sdlError(const std::string& action) {
  return {ErrorKind::kFailed, "cannot " + action + ": " + SDL_GetError()};
}

// Keeps one of SDL's subsystems initialised. SDL counts their users without a lock, so only one thread at a time may
// construct or destroy these.
class SdlSubsystem {
 public:
  SdlSubsystem(Uint32 flag, const std::string& action) : flag_(flag) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    if (SDL_InitSubSystem(flag) != 0) throw sdlError(action);
  }
  SdlSubsystem(const SdlSubsystem&) = delete;
  SdlSubsystem& operator=(const SdlSubsystem&) = delete;
  ~SdlSubsystem() { SDL_QuitSubSystem(flag_); }

 private:
  Uint32 flag_;
};

}  // namespace rdv::player
