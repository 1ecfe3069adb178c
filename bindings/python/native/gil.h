#pragma once

#include <Python.h>
#include <cxxabi.h>
#include <unistd.h>

// Gives up and takes Python's global interpreter lock. Unlike nanobind's classes, these are safe in a daemon thread.
namespace rdv::python {

// Runs a call that may wait for the GIL. If a daemon thread asks for the GIL while Python exits, Python unwinds that
// thread's stack, which would abort the process at the first noexcept function. This makes the thread sleep instead.
template <class Call>
auto callOrSleepAtExit(const Call& call) {
  try {
    return call();
  } catch (const abi::__forced_unwind&) {
    while (true) pause();
  }
}

class GilReleased {
 public:
  GilReleased() = default;
  GilReleased(const GilReleased&) = delete;
  GilReleased& operator=(const GilReleased&) = delete;
  ~GilReleased() {
    callOrSleepAtExit([&] { PyEval_RestoreThread(state_); });
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

class GilHeld {
 public:
  GilHeld() = default;
  GilHeld(const GilHeld&) = delete;
  GilHeld& operator=(const GilHeld&) = delete;
  ~GilHeld() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_ = callOrSleepAtExit(PyGILState_Ensure);
};

}  // namespace rdv::python
