#include "cli/signals.h"

#include <pthread.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <optional>
#include <utility>

namespace rdv::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kSignalExitBase = 128;
// Wrappers such as `timeout` send one request twice. A signal later than this is a person who has given up waiting.
constexpr std::chrono::seconds kRepeatedSignalWindow{2};

sigset_t watchedSignals() {
  sigset_t set;
  sigemptyset(&set);
  for (const int number : {SIGINT, SIGTERM, SIGUSR1, SIGUSR2}) sigaddset(&set, number);
  struct sigaction hangUp {};
  sigaction(SIGHUP, nullptr, &hangUp);
  if (hangUp.sa_handler != SIG_IGN) sigaddset(&set, SIGHUP);  // nohup keeps its meaning
  return set;
}

// A terminal sends its signals to a command too, and USR1 and USR2 are meant for the recorder alone.
int toPassOn(const siginfo_t& info) {
  const bool fromTerminal = info.si_code == SI_KERNEL && info.si_signo == SIGINT;
  return fromTerminal || info.si_signo == SIGUSR1 || info.si_signo == SIGUSR2 ? 0 : info.si_signo;
}

void watch(const std::stop_token& stop, const sigset_t& set, Interruption& interruption) {
  std::optional<Clock::time_point> first;
  for (siginfo_t info{}; !stop.stop_requested();) {
    const int number = sigwaitinfo(&set, &info);
    if (number < 0 || stop.stop_requested()) continue;
    if (!first) first = Clock::now();
    if (Clock::now() - *first < kRepeatedSignalWindow && interruption.finishRecording(toPassOn(info))) continue;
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
  sigset_t blocked = set;
  sigaddset(&blocked, SIGCONT);  // It still continues the process, and stays pending for capture::StopDetector.
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  thread_ = std::jthread([set, &interruption](const std::stop_token& stop) { watch(stop, set, interruption); });
}

SignalWatcher::~SignalWatcher() {
  thread_.request_stop();
  pthread_kill(thread_.native_handle(), SIGINT);
}

void awaitCommand(capture::Command& command, std::function<void()> lingers) {
  constexpr timespec kLookAgain{0, 20'000'000};
  // A command that got the same signal as the recording takes a moment to end.
  const Clock::time_point late = Clock::now() + std::chrono::milliseconds(200);
  const sigset_t set = watchedSignals();
  for (siginfo_t info{}; command.running();) {
    if (lingers && Clock::now() >= late) std::exchange(lingers, nullptr)();
    if (sigtimedwait(&set, &info, &kLookAgain) > 0 && toPassOn(info) != 0) command.signal(info.si_signo);
  }
}

}  // namespace rdv::cli
