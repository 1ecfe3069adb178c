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

constexpr int64_t kSecond = 1'000'000'000;
constexpr int64_t kTick = kSecond / protocol::kTicksPerSecond;
// A frame's length is not known when it is written, so it is taken to be that of the one before, up to this.
constexpr int64_t kLongestGuess = kSecond / 10;
// A light frame has arrived by then. One that has not can wait if the program is swapping fast, and so soon will again.
constexpr int64_t kReadbackPatience = kSecond / 500;
constexpr int64_t kFastSwaps = kSecond / 20;
// After which another surface takes over from one that no longer swaps.
constexpr int64_t kSurfacePatience = 2 * kSecond;
// For which a viewer's key frame waits for the next swap.
constexpr int64_t kKeyPatience = kSecond / 10;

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

Library functionsOf(void* library) {
#define RDV_FIND(function) reinterpret_cast<decltype(&(function))>(dlsym(library, #function))
  return {RDV_FIND(rdv_last_error),      RDV_FIND(rdv_writer_open_fd),    RDV_FIND(rdv_writer_repeat),
          RDV_FIND(rdv_writer_write_gl), RDV_FIND(rdv_writer_collect_gl), RDV_FIND(rdv_writer_release_gl),
          RDV_FIND(rdv_writer_device),   RDV_FIND(rdv_writer_close)};
}

// A process has one set of hooks, and so one of these.
struct Process {
  pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  std::atomic<Phase> stage = Phase::kWaiting;
  Library library;
  rdv_writer* writer = nullptr;
  int lock = -1;
  int socket = -1;
  int64_t period = 0;
  int64_t due = 0;
  int64_t lastSwap = 0;
  uintptr_t surface = 0;
  int64_t area = 0;
  bool hurried = false;
  bool keyWanted = false;
  bool started = false;  // a frame has been written
};
constinit Process process;

class Locked {
 public:
  Locked() { pthread_mutex_lock(&process.mutex); }
  Locked(const Locked&) = delete;
  Locked& operator=(const Locked&) = delete;
  ~Locked() { pthread_mutex_unlock(&process.mutex); }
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

sockaddr_un pathOf(const char* name) {
  sockaddr_un path{.sun_family = AF_UNIX};
  const char* folder = getenv(protocol::kFolderVariable);
  if (folder != nullptr) snprintf(path.sun_path, sizeof path.sun_path, "%s%s", folder, name);
  return path;
}

// Under its name only once it is whole.
void leave(const char* name, const char* line) {
  const int file = open(pathOf("/new").sun_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) return;
  dprintf(file, "%s\n", line);
  close(file);
  rename(pathOf("/new").sun_path, pathOf(name).sun_path);
}

void end() {
  if (process.stage == Phase::kEnded) return;
  const Locked locked;
  if (process.stage.exchange(Phase::kEnded) == Phase::kEnded) return;
  if (process.writer != nullptr) process.library.close(process.writer);
  shutdown(process.socket, SHUT_RDWR);
  close(process.lock);
}

bool giveUp(const char* cause) {
  leave(protocol::kFailure, cause);
  end();
  return false;
}

bool worked(rdv_status status) { return status == RDV_OK || giveUp(process.library.lastError()); }

rdv_frame frameAt(int64_t time, uint32_t flags) {
  rdv_frame frame = RDV_FRAME_INIT;
  frame.flags = flags | RDV_TIMED | (process.keyWanted ? RDV_KEY : 0);
  frame.time = time / kTick;
  frame.duration = (std::min(time - process.lastSwap, kLongestGuess) + kTick / 2) / kTick;
  process.keyWanted = false;
  return frame;
}

// A program that draws only when something changes must still show a new viewer its picture.
void* answerKeyRequests(void* /*nothing*/) {
  for (std::array<char, 256> requests{}; recv(process.socket, requests.data(), requests.size(), 0) > 0;) {
    if (const Locked locked; true) process.keyWanted = true;
    sleepUntil(now() + kKeyPatience);
    const Locked locked;
    if (process.stage != Phase::kRecording || !process.keyWanted || !process.started) continue;
    const rdv_frame frame = frameAt(now(), 0);
    process.keyWanted = process.library.repeat(process.writer, &frame) != RDV_OK;
  }
  return nullptr;
}

void startAnswering() {
  const SignalsBlocked blocked;
  if (pthread_t thread{}; pthread_create(&thread, nullptr, answerKeyRequests, nullptr) == 0) pthread_detach(thread);
}

// False while another process is being recorded.
bool begin() {
  if (process.lock < 0)
    process.lock = open(pathOf(protocol::kLock).sun_path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (process.lock < 0) return giveUp("the recording has ended");
  if (flock(process.lock, LOCK_EX | LOCK_NB) != 0) return false;
  void* library = dlopen(pathOf(protocol::kLibrary).sun_path, RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return giveUp(dlerror());
  process.library = functionsOf(library);
  const sockaddr_un address = pathOf(protocol::kSocket);
  process.socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (connect(process.socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    return giveUp("the program cannot reach rdvrec");
  if (!worked(process.library.open(&process.writer, process.socket, getenv(protocol::kOptionsVariable)))) return false;
  if (const char* period = getenv(protocol::kPeriodVariable)) process.period = strtoll(period, nullptr, 10);
  // A child has none of the writer's threads.
  pthread_atfork(nullptr, nullptr, [] {
    if (process.stage.exchange(Phase::kEnded) != Phase::kEnded) close(process.lock);
  });
  process.stage = Phase::kRecording;
  startAnswering();
  return true;
}

// Of several surfaces, the largest that keeps swapping is recorded.
bool follows(uintptr_t surface, int64_t area) {
  if (surface != process.surface && area <= process.area && now() - process.lastSwap < kSurfacePatience) return false;
  process.surface = surface;
  process.area = area;
  return true;
}

template <class Action>
void whileRecording(const Action& action) {
  if (process.stage != Phase::kRecording) return;
  const Locked locked;
  if (process.stage == Phase::kRecording) worked(action());
}

}  // namespace

bool wanted() {
  return process.stage == Phase::kRecording ||
         (process.stage == Phase::kWaiting && getenv(protocol::kFolderVariable) != nullptr);
}

void beforeSwap(uintptr_t surface, int width, int height) {
  const Locked locked;
  if (width <= 0 || height <= 0 || (process.stage == Phase::kWaiting && !begin())) return;
  if (process.stage != Phase::kRecording || !follows(surface, int64_t{width} * height)) return;
  // A frame that is a little late is made up for.
  process.due = std::max(process.due + process.period, now() - process.period);
  sleepUntil(process.due);
  const int64_t time = now();
  rdv_frame frame = frameAt(time, RDV_GL_SWAP);
  frame.width = width;
  frame.height = height;
  process.hurried = time - process.lastSwap < kFastSwaps;
  process.lastSwap = time;
  if (!worked(process.library.writeGl(process.writer, &frame)) || process.started) return;
  process.started = true;
  leave(protocol::kDevice, process.library.device(process.writer));
  // Only now, so that it runs before the libraries that the first frame has started end.
  atexit(end);
}

void afterSwap() {
  whileRecording([] { return process.library.collectGl(process.writer, process.hurried ? kReadbackPatience : -1); });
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
