#pragma once

#include <cstdint>

namespace rdv::capture {

// Finds out whether the process was stopped, as by Ctrl-Z, and then continued. It needs SIGCONT to be blocked on every
// thread. The signal then stays pending, so each thread can learn of the stop as soon as it runs again.
class StopDetector {
 public:
  StopDetector();

  // Returns whether there was a stop since the last call. Each thread needs a detector of its own.
  bool wasStopped();

 private:
  int64_t stops_;
};

}  // namespace rdv::capture
