#pragma once

#include <Python.h>
#include <cxxabi.h>
#include <unistd.h>

// Gives up and takes Python's global interpreter lock. Unlike nanobind's classes, these are safe in a daemon thread.
namespace rdv::python {

// Runs a call that may wait for the GIL. While Python exits, it ends such a daemon thread by unwinding its stack, which
// would abort the process at the first noexcept function. So the thread sleeps instead, as it does from Python 3.14 on.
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
