#pragma once

#include <functional>
#include <thread>

#include "capture/command.h"
#include "platform/interruption.h"

// How the tools react to signals. runBatch uses the watcher, and rdvrec also waits for the command that it records.
namespace rdv::cli {

// Handles SIGINT, SIGTERM, SIGHUP, SIGUSR1 and SIGUSR2 on a thread of its own. If a recording runs, such a signal ends
// it in good order, except that SIGUSR1 pauses and resumes rdvrec. Otherwise it removes partial files and exits with
// 128 + the signal's number. The watcher also ignores SIGPIPE and SIGXFSZ, so that a closed pipe or a limit on file
// sizes is an ordinary write error.
//
// Make it before any other thread, because threads inherit the mask that blocks these signals.
class SignalWatcher {
 public:
  explicit SignalWatcher(Interruption& interruption);
  SignalWatcher(const SignalWatcher&) = delete;
  SignalWatcher& operator=(const SignalWatcher&) = delete;
  ~SignalWatcher();

 private:
  std::jthread thread_;
};

// Waits for a command that still runs, and forwards SIGINT, SIGTERM and SIGHUP to it. Calls `onStillRunning` once if
// the command does not end soon.
void awaitCommand(capture::Command& command, std::function<void()> onStillRunning);

}  // namespace rdv::cli
