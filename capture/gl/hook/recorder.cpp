#include "capture/gl/hook/recorder.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <rdv.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "capture/gl/protocol.h"
#include "platform/signals_blocked.h"

namespace rdv::hook {
namespace {

namespace protocol = capture::gl;

// All times are in nanoseconds of the monotonic clock.
constexpr int64_t kSecond = 1'000'000'000;
constexpr int64_t kTick = kSecond / protocol::kTicksPerSecond;
// A frame's duration is not known when it is written. It is guessed to be the time since the previous swap, up to this
// limit.
constexpr int64_t kMaxGuessedDuration = kSecond / 10;
// A frame that is quick to draw has been read back within this time. If a slower one has not, and the program is
// swapping fast, it is collected at the next swap so that the program is not held up.
constexpr int64_t kReadbackTimeout = kSecond / 500;
// A program is swapping fast if two swaps are closer than this.
constexpr int64_t kFastSwapInterval = kSecond / 20;
// If the recorded surface has not swapped for this long, a smaller one may take over.
constexpr int64_t kSurfaceTimeout = 2 * kSecond;
// A request for a key frame waits this long for the next swap. If none comes, the last picture is encoded again.
constexpr int64_t kKeyRequestDelay = kSecond / 10;

enum class Phase : uint8_t { kWaiting, kRecording, kEnded };

// The functions of librdv, which is never unloaded.
struct Library {
  decltype(&rdv_last_error) lastError = nullptr;
  decltype(&rdv_writer_open_fd) open = nullptr;
  decltype(&rdv_writer_repeat) repeat = nullptr;
  decltype(&rdv_writer_write_gl) writeGl = nullptr;
  decltype(&rdv_writer_collect_gl) collectGl = nullptr;
  decltype(&rdv_writer_release_gl) releaseGl = nullptr;
  decltype(&rdv_writer_device) device = nullptr;
  decltype(&rdv_writer_close) close = nullptr;
};

Library loadFunctions(void* library) {
#define RDV_FIND(function) reinterpret_cast<decltype(&(function))>(dlsym(library, #function))
  return {RDV_FIND(rdv_last_error),      RDV_FIND(rdv_writer_open_fd),    RDV_FIND(rdv_writer_repeat),
          RDV_FIND(rdv_writer_write_gl), RDV_FIND(rdv_writer_collect_gl), RDV_FIND(rdv_writer_release_gl),
          RDV_FIND(rdv_writer_device),   RDV_FIND(rdv_writer_close)};
}

// The recorder's state. It is global because the hooks are. `mutex` guards all but `phase`.
struct Process {
  pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  std::atomic<Phase> phase = Phase::kWaiting;
  Library library;
  rdv_writer* writer = nullptr;
  int lockFile = -1;
  int socket = -1;
  int64_t period = 0;  // the shortest time between swaps, or 0
  int64_t due = 0;     // the time for which the latest swap was scheduled
  int64_t lastSwap = 0;
  uintptr_t surface = 0;  // the one that is recorded
  int64_t area = 0;       // its size in pixels, or 0 once it is destroyed
  bool swappingFast = false;
  bool keyWanted = false;
  bool started = false;  // A frame has been written.
};
constinit Process process;

class ProcessLock {
 public:
  ProcessLock() { pthread_mutex_lock(&process.mutex); }
  ProcessLock(const ProcessLock&) = delete;
  ProcessLock& operator=(const ProcessLock&) = delete;
  ~ProcessLock() { pthread_mutex_unlock(&process.mutex); }
};

int64_t now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * kSecond + time.tv_nsec;
}

void sleepUntil(int64_t moment) {
  const timespec time{moment / kSecond, moment % kSecond};
  while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, nullptr) == EINTR) {
  }
}

// Returns the path of a file in rdvrec's folder. sockaddr_un serves as a string buffer, also for ordinary files.
sockaddr_un pathInFolder(const char* name) {
  sockaddr_un path{.sun_family = AF_UNIX};
  const char* folder = getenv(protocol::kFolderVariable);
  if (folder != nullptr) snprintf(path.sun_path, sizeof path.sun_path, "%s%s", folder, name);
  return path;
}

// Writes a line into a file for rdvrec. The file is renamed into place, so rdvrec never sees a part of it.
void writeNote(const char* name, const char* line) {
  const int file = open(pathInFolder("/new").sun_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) return;
  dprintf(file, "%s\n", line);
  close(file);
  rename(pathInFolder("/new").sun_path, pathInFolder(name).sun_path);
}

void endRecording() {
  if (process.phase == Phase::kEnded) return;
  const ProcessLock locked;
  if (process.phase.exchange(Phase::kEnded) == Phase::kEnded) return;
  if (process.writer != nullptr) process.library.close(process.writer);
  shutdown(process.socket, SHUT_RDWR);
  close(process.lockFile);
}

// Reports the cause to rdvrec and ends the recording. Always returns false.
bool giveUp(const char* cause) {
  writeNote(protocol::kFailure, cause);
  endRecording();
  return false;
}

bool checkStatus(rdv_status status) { return status == RDV_OK || giveUp(process.library.lastError()); }

rdv_frame frameAt(int64_t time, uint32_t flags) {
  rdv_frame frame = RDV_FRAME_INIT;
  frame.flags = flags | RDV_TIMED | (process.keyWanted ? RDV_KEY : 0);
  frame.time = time / kTick;
  frame.duration = (std::min(time - process.lastSwap, kMaxGuessedDuration) + kTick / 2) / kTick;
  process.keyWanted = false;
  return frame;
}

// Runs on a thread of its own, because a program that draws only when something changes must still show a new viewer
// its picture.
void* answerKeyRequests(void* /*nothing*/) {
  for (std::array<char, 256> requests{}; recv(process.socket, requests.data(), requests.size(), 0) > 0;) {
    if (const ProcessLock locked; true) process.keyWanted = true;
    sleepUntil(now() + kKeyRequestDelay);
    const ProcessLock locked;
    if (process.phase != Phase::kRecording || !process.keyWanted || !process.started) continue;
    const rdv_frame frame = frameAt(now(), 0);
    process.keyWanted = process.library.repeat(process.writer, &frame) != RDV_OK;
  }
  return nullptr;
}

void startAnswering() {
  const SignalsBlocked blocked;
  if (pthread_t thread{}; pthread_create(&thread, nullptr, answerKeyRequests, nullptr) == 0) pthread_detach(thread);
}

// Connects to rdvrec and opens the writer. Returns false on failure, or while another process is being recorded.
bool beginRecording() {
  if (process.lockFile < 0)
    process.lockFile = open(pathInFolder(protocol::kLock).sun_path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (process.lockFile < 0) return giveUp("the recording has ended");
  if (flock(process.lockFile, LOCK_EX | LOCK_NB) != 0) return false;
  void* library = dlopen(pathInFolder(protocol::kLibrary).sun_path, RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return giveUp(dlerror());
  process.library = loadFunctions(library);
  const sockaddr_un address = pathInFolder(protocol::kSocket);
  process.socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (connect(process.socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    return giveUp("the program cannot reach rdvrec");
  if (!checkStatus(process.library.open(&process.writer, process.socket, getenv(protocol::kOptionsVariable))))
    return false;
  if (const char* period = getenv(protocol::kPeriodVariable)) process.period = strtoll(period, nullptr, 10);
  // A forked child has none of the writer's threads, so it must not record.
  pthread_atfork(nullptr, nullptr, [] {
    if (process.phase.exchange(Phase::kEnded) != Phase::kEnded) close(process.lockFile);
  });
  process.phase = Phase::kRecording;
  startAnswering();
  return true;
}

// Returns whether to record this surface. If the program has several, the largest that keeps swapping is recorded.
bool selectSurface(uintptr_t surface, int64_t area) {
  if (surface != process.surface && area <= process.area && now() - process.lastSwap < kSurfaceTimeout) return false;
  process.surface = surface;
  process.area = area;
  return true;
}

template <class Action>
void whileRecording(const Action& action) {
  if (process.phase != Phase::kRecording) return;
  const ProcessLock locked;
  if (process.phase == Phase::kRecording) checkStatus(action());
}

}  // namespace

bool isActive() {
  return process.phase == Phase::kRecording ||
         (process.phase == Phase::kWaiting && getenv(protocol::kFolderVariable) != nullptr);
}

void beforeSwap(uintptr_t surface, int width, int height) {
  const ProcessLock locked;
  if (width <= 0 || height <= 0 || (process.phase == Phase::kWaiting && !beginRecording())) return;
  if (process.phase != Phase::kRecording || !selectSurface(surface, int64_t{width} * height)) return;
  // Paces the program. A frame that is late by up to one period is made up for by the next.
  process.due = std::max(process.due + process.period, now() - process.period);
  sleepUntil(process.due);
  const int64_t time = now();
  rdv_frame frame = frameAt(time, RDV_GL_SWAP);
  frame.width = width;
  frame.height = height;
  process.swappingFast = time - process.lastSwap < kFastSwapInterval;
  process.lastSwap = time;
  if (!checkStatus(process.library.writeGl(process.writer, &frame)) || process.started) return;
  process.started = true;
  writeNote(protocol::kDevice, process.library.device(process.writer));
  // Exit handlers run in reverse order. This one is registered after the first frame, so that it runs before those of
  // the libraries that the frame has started.
  atexit(endRecording);
}

void afterSwap() {
  whileRecording(
      [] { return process.library.collectGl(process.writer, process.swappingFast ? kReadbackTimeout : -1); });
}

void beforeContextChange() {
  whileRecording([] { return process.library.collectGl(process.writer, -1); });
}

void beforeSurfaceEnd(uintptr_t surface) {
  whileRecording([&] {
    if (surface == process.surface) process.area = 0;
    return RDV_OK;
  });
}

void beforeContextEnd() {
  whileRecording([] {
    process.area = 0;
    return process.library.releaseGl(process.writer);
  });
}

}  // namespace rdv::hook
