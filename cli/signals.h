#pragma once

#include <functional>
#include <thread>

#include "capture/command.h"
#include "platform/interruption.h"

namespace rdv::cli {

// Turns INT, TERM, HUP, USR1 and USR2 into the end of a recording, or else into an exit with 128 + the signal's number,
// and makes a closed pipe or a file size limit an ordinary write error. Make it before any other thread.
class SignalWatcher {
 public:
  explicit SignalWatcher(Interruption& interruption);
  SignalWatcher(const SignalWatcher&) = delete;
  SignalWatcher& operator=(const SignalWatcher&) = delete;
  ~SignalWatcher();

 private:
  std::jthread thread_;
};

// Waits for a command that still runs, and passes INT, TERM and HUP on to it.
// Calls `lingers` once if the command does not end soon.
void awaitCommand(capture::Command& command, std::function<void()> lingers);

}  // namespace rdv::cli
