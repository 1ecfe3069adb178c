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
// Wrappers such as `timeout` send one request twice. A signal that comes later than this after the first is from a
// person who has given up waiting, and aborts the recording.
constexpr std::chrono::seconds kRepeatedSignalWindow{2};

sigset_t watchedSignals() {
  sigset_t set;
  sigemptyset(&set);
  for (const int number : {SIGINT, SIGTERM, SIGUSR1, SIGUSR2}) sigaddset(&set, number);
  struct sigaction hangUp {};
  sigaction(SIGHUP, nullptr, &hangUp);
  if (hangUp.sa_handler != SIG_IGN) sigaddset(&set, SIGHUP);  // under nohup it stays ignored
  return set;
}

// Returns the signal that a recorded command should get, or 0 for none. A terminal has sent its SIGINT to the command
// too, and SIGUSR1 and SIGUSR2 are meant for the recorder alone.
int signalToForward(const siginfo_t& info) {
  const bool fromTerminal = info.si_code == SI_KERNEL && info.si_signo == SIGINT;
  return fromTerminal || info.si_signo == SIGUSR1 || info.si_signo == SIGUSR2 ? 0 : info.si_signo;
}

void handleSignals(const std::stop_token& stop, const sigset_t& set, Interruption& interruption) {
  std::optional<Clock::time_point> firstSignalTime;
  for (siginfo_t info{}; !stop.stop_requested();) {
    const int number = sigwaitinfo(&set, &info);
    if (number < 0 || stop.stop_requested()) continue;
    if (number == SIGUSR1 && interruption.togglePause()) continue;
    if (!firstSignalTime) firstSignalTime = Clock::now();
    if (Clock::now() - *firstSignalTime < kRepeatedSignalWindow && interruption.finishRecording(signalToForward(info)))
      continue;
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
  thread_ = std::jthread([set, &interruption](const std::stop_token& stop) { handleSignals(stop, set, interruption); });
}

SignalWatcher::~SignalWatcher() {
  thread_.request_stop();
  pthread_kill(thread_.native_handle(), SIGINT);  // wakes the thread from sigwaitinfo
}

void awaitCommand(capture::Command& command, std::function<void()> onStillRunning) {
  constexpr timespec kPollPeriod{0, 20'000'000};  // 20 ms
  // A command that got the same signal as the recording takes a moment to end.
  const Clock::time_point noticeTime = Clock::now() + std::chrono::milliseconds(200);
  const sigset_t set = watchedSignals();
  for (siginfo_t info{}; command.running();) {
    if (onStillRunning && Clock::now() >= noticeTime) std::exchange(onStillRunning, nullptr)();
    if (sigtimedwait(&set, &info, &kPollPeriod) > 0 && signalToForward(info) != 0) command.signal(info.si_signo);
  }
}

}  // namespace rdv::cli
