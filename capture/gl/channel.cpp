#include "capture/gl/channel.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <filesystem>
#include <fstream>

#include "capture/gl/protocol.h"
#include "core/advice.h"

namespace rdv::capture {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxFolderLength = 64;  // The socket's whole path must fit the 108 bytes of sun_path.

std::shared_ptr<const std::string> makeFolder() {
  std::error_code failure;
  std::string name = fs::absolute(fs::temp_directory_path(failure), failure);
  // LD_PRELOAD cannot name a path that has a space or a colon in it.
  if (failure || name.size() > kMaxFolderLength || name.find_first_of(" :") != std::string::npos) name = "/tmp";
  name += "/rdvrec-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw systemError("make a temporary folder", errno);
  return {new std::string(name), [](const std::string* folder) {
            std::error_code ignored;
            fs::remove_all(*folder, ignored);
            std::default_delete<const std::string>()(folder);
          }};
}

// Returns the path of one of rdv's installed libraries, which it finds relative to the running program.
fs::path libraryFile(const char* name) {
  const fs::path path = fs::read_symlink("/proc/self/exe").parent_path().parent_path() / RDV_LIBRARY_FOLDER / name;
  if (!fs::exists(path))
    throw Error(ErrorKind::kFailed, nameOf(Setting::kOpenGlCapture) + " needs " + path.string() + ", which is missing");
  return path;
}

bool becomesReadable(const Descriptor& descriptor, std::chrono::milliseconds timeout) {
  pollfd state{.fd = descriptor.get(), .events = POLLIN};
  return poll(&state, 1, static_cast<int>(timeout.count())) > 0;
}

std::string readFirstLine(const std::string& path) {
  std::string line;
  std::getline(std::ifstream(path), line);
  return line;
}

}  // namespace

GlChannel::GlChannel()
    : folder_(makeFolder()), listener_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "make a socket") {
  fs::create_symlink(libraryFile("librdv.so.0"), *folder_ + gl::kLibrary);
  fs::create_symlink(libraryFile("rdv/gl-hook.so"), *folder_ + gl::kHook);
  sockaddr_un address{.sun_family = AF_UNIX};
  (*folder_ + gl::kSocket).copy(address.sun_path, sizeof address.sun_path - 1);
  if (bind(listener_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      listen(listener_.get(), SOMAXCONN) != 0) {
    throw systemError("make a socket", errno);
  }
}

Tags GlChannel::variables(const std::string& writerOptions, std::chrono::nanoseconds period) const {
  // The installed path is preferred to the link in the folder, because the folder is removed when the recording ends
  // and the command may start programs after that.
  std::string hook = libraryFile("rdv/gl-hook.so");
  if (hook.find_first_of(" :") != std::string::npos) hook = *folder_ + gl::kHook;
  const char* others = std::getenv("LD_PRELOAD");
  return {{"LD_PRELOAD", others == nullptr ? hook : others + (":" + hook)},
          {gl::kFolderVariable, *folder_},
          {gl::kOptionsVariable, writerOptions},
          {gl::kPeriodVariable, std::to_string(period.count())}};
}

bool GlChannel::accept(std::chrono::milliseconds timeout) {
  if (!becomesReadable(listener_, timeout)) return false;
  const std::lock_guard lock(mutex_);
  stream_ = {accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC), "accept a connection"};
  return true;
}

std::optional<size_t> GlChannel::read(std::span<uint8_t> into, std::chrono::milliseconds timeout) {
  // The next process can connect only once this one is gone. That ends the stream, even if a child of this process
  // keeps the socket open.
  const bool nextIsWaiting = becomesReadable(listener_, {});
  if (!becomesReadable(stream_, nextIsWaiting ? std::chrono::milliseconds(0) : timeout)) {
    return nextIsWaiting ? std::optional<size_t>(0) : std::nullopt;
  }
  return std::max<ssize_t>(recv(stream_.get(), into.data(), into.size(), 0), 0);
}

void GlChannel::hangUp() {
  if (!failureBeforeHangUp_) failureBeforeHangUp_ = failure();
  shutdown(stream_.get(), SHUT_RD);
}

void GlChannel::askForKey() {
  const std::lock_guard lock(mutex_);
  if (stream_) send(stream_.get(), "k", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
}

std::string GlChannel::failure() const {
  return failureBeforeHangUp_ ? *failureBeforeHangUp_ : readFirstLine(*folder_ + gl::kFailure);
}
std::string GlChannel::device() const { return readFirstLine(*folder_ + gl::kDevice); }

}  // namespace rdv::capture
