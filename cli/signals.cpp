#include "cli/signals.h"

#include <pthread.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <optional>

namespace rdv::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kSignalExitBase = 128;
// Wrappers such as `timeout` send one request twice. A signal later than this is a person who has given up waiting.
constexpr std::chrono::seconds kPatience{2};

sigset_t watchedSignals() {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGINT);
  sigaddset(&set, SIGTERM);
  struct sigaction hangUp {};
  sigaction(SIGHUP, nullptr, &hangUp);
  if (hangUp.sa_handler != SIG_IGN) sigaddset(&set, SIGHUP);  // nohup keeps its meaning
  return set;
}

void watch(const std::stop_token& stop, const sigset_t& set, Interruption& interruption) {
  std::optional<Clock::time_point> first;
  int number = 0;
  while (sigwait(&set, &number) == 0 && !stop.stop_requested()) {
    if (!first) first = Clock::now();
    if (Clock::now() - *first < kPatience && interruption.finishRecording()) continue;
    interruption.abort([&] { _exit(kSignalExitBase + number); });
  }
}

}  // namespace

SignalWatcher::SignalWatcher(Interruption& interruption) {
  struct sigaction ignore {};
  ignore.sa_handler = SIG_IGN;
  sigaction(SIGPIPE, &ignore, nullptr);
  sigaction(SIGXFSZ, &ignore, nullptr);
  const sigset_t set = watchedSignals();
  pthread_sigmask(SIG_BLOCK, &set, nullptr);
  thread_ = std::jthread([set, &interruption](const std::stop_token& stop) { watch(stop, set, interruption); });
}

SignalWatcher::~SignalWatcher() {
  thread_.request_stop();
  pthread_kill(thread_.native_handle(), SIGINT);
}

}  // namespace rdv::cli
