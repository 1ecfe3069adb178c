// Finds out whether the process was stopped, as by Ctrl-Z, and then continued. The screen recorder uses it to explain
// skipped ticks, and AudioSource to discard the sound of that time.
#pragma once

#include <cstdint>

namespace rdv::capture {

// SIGCONT must be blocked on every thread. The signal then stays pending, so each thread can learn of the stop as soon
// as it runs again.
class StopDetector {
 public:
  StopDetector();

  // Returns whether there was a stop since the last call. Each thread needs a detector of its own.
  bool wasStopped();

 private:
  int64_t stops_;  // the process's count at the last call
};

}  // namespace rdv::capture
