#include "capture/stop_detector.h"

#include <csignal>
#include <mutex>
#include <utility>

namespace rdv::capture {
namespace {

// Only one thread can take a pending signal, so the count belongs to the process.
int64_t countStops() {
  static std::mutex mutex;
  static int64_t stops = 0;
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCONT);
  constexpr timespec kNoWait{};
  const std::lock_guard lock(mutex);
  if (sigtimedwait(&signals, nullptr, &kNoWait) == SIGCONT) ++stops;
  return stops;
}

}  // namespace

StopDetector::StopDetector() : stops_(countStops()) {}

bool StopDetector::wasStopped() {
  const int64_t stops = countStops();
  return std::exchange(stops_, stops) != stops;
}

}  // namespace rdv::capture
