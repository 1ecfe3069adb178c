#pragma once

#include <SDL.h>

#include <string>

#include "core/error.h"

namespace rdv::player {

inline Error sdlError(const std::string& action) {
  return {ErrorKind::kFailed, "cannot " + action + ": " + SDL_GetError()};
}

// SDL counts the users of its subsystems without a lock, so only one thread at a time may make or drop these.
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
