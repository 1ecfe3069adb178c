#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <thread>

#include "binding.h"

namespace rdv::python {

// Lets Python's signal handlers run during a long native call, so that Ctrl-C ends it.
class SignalCheck {
 public:
  // Every thread of the call throws this once a handler has raised an exception, which stays set in Python.
  struct Interrupted : std::exception {};

  // It may be called on any thread and without the GIL.
  void operator()() {
    if (!raised_ && std::this_thread::get_id() == caller_ && Clock::now() >= due_) {
      const GilHeld gil;
      raised_ = callOrSleepAtExit(PyErr_CheckSignals) != 0;
      due_ = Clock::now() + kInterval;
    }
    if (raised_) throw Interrupted();
  }

 private:
  using Clock = std::chrono::steady_clock;
  // Taking the GIL can cost several milliseconds, so a short call never does.
  static constexpr std::chrono::milliseconds kInterval{100};

  std::thread::id caller_ = std::this_thread::get_id();
  Clock::time_point due_ = Clock::now() + kInterval;
  std::atomic<bool> raised_ = false;
};

}  // namespace rdv::python
