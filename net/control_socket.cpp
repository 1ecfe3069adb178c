#include "net/control_socket.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <utility>

#include "core/error_handling.h"
#include "platform/files/file_io.h"
#include "platform/files/file_status.h"
#include "platform/files/temporary_file.h"

namespace rdv::net {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kAccepted = "ok";
constexpr size_t kMaxMessageBytes = 4096;
constexpr std::chrono::seconds kRequestTimeout{2};
constexpr std::chrono::seconds kReplyTimeout{10};

// Returns the folder of this user's sockets, and makes it if need be. After `su`, the runtime folder may still be
// another user's.
std::string socketFolder() {
  const char* runtime = std::getenv("XDG_RUNTIME_DIR");
  FileStatus status{};
  const bool hasRuntime = runtime != nullptr && stat(runtime, &status) == 0 && status.st_uid == geteuid();
  std::string folder = hasRuntime ? fmt::format("{}/rdv", runtime) : fmt::format("/tmp/rdv-{}", geteuid());
  if ((mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) || lstat(folder.c_str(), &status) != 0)
    throw systemError("make " + folder, errno);
  if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)) != 0)
    throw Error(ErrorKind::kFailed, folder + " is not a folder that only this user can enter");
  return folder;
}

// Makes a socket, and calls `bind` or `connect` on it. The folder is named by a descriptor, since an address holds only
// 107 bytes. Returns an empty descriptor on failure, and errno then has the cause.
Descriptor openSocket(const fs::path& path, int (*attach)(int, const sockaddr*, socklen_t)) {
  const int folder = open(parentFolder(path).c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return {};
  const Descriptor owner(folder, "open");
  sockaddr_un address{.sun_family = AF_UNIX};
  fmt::format_to_n(address.sun_path, sizeof address.sun_path - 1, "{}/{}", pathOfDescriptor(owner),
                   path.filename().string());
  Descriptor result(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0), "make a socket");
  return attach(result.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 ? std::move(result)
                                                                                                : Descriptor();
}

void sendMessage(const Descriptor& socket, std::string_view text) {
  send(socket.get(), text.data(), text.size(), MSG_NOSIGNAL | MSG_DONTWAIT);  // A loss shows as a missing reply.
}

// Returns an empty text if the other side has gone away.
std::string receiveMessage(const Descriptor& socket) {
  std::string text(kMaxMessageBytes, '\0');
  text.resize(std::max<ssize_t>(recv(socket.get(), text.data(), text.size(), 0), 0));
  return text;
}

}  // namespace

ControlServer::ControlServer(Handler handler) : handler_(std::move(handler)) {
  // The socket takes its name only when it listens, since one that refuses a connection is removed as stale.
  const std::string folder = socketFolder();
  const std::string name = fmt::format("{}-{:08x}", getpid(), std::random_device()());
  const std::string hidden = fmt::format("{}/.{}", folder, name);
  path_ = fmt::format("{}/{}", folder, name);
  listener_ = openSocket(hidden, bind);
  if (!listener_ || chmod(hidden.c_str(), S_IRUSR | S_IWUSR) != 0 || listen(listener_.get(), SOMAXCONN) != 0 ||
      std::rename(hidden.c_str(), path_.c_str()) != 0) {
    throw systemError("listen in " + folder, errno);
  }
  thread_.start([this](const std::stop_token& stop) {
    const std::stop_callback wake(stop, [this] { shutdown(listener_.get(), SHUT_RDWR); });
    for (int client = 0; (client = accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)) >= 0 || errno == EINTR;) {
      if (client >= 0) serve({client, "accept"});
    }
  });
}

ControlServer::~ControlServer() {
  unlink(path_.c_str());
  thread_.stop();
  for (const Descriptor& client : stoppers_)
    sendMessage(client, finished_ ? kAccepted : "the recorder could not finish its file");
}

void ControlServer::serve(Descriptor client) {
  if (!isReadableWithin(client.get(), kRequestTimeout)) return;
  const std::string message = receiveMessage(client);
  // A sender that has given up waiting was told that its request failed. Its hanging up makes the socket readable.
  if (message.empty() || isReadableWithin(client.get(), std::chrono::milliseconds(0))) return;
  const ControlRequest request{static_cast<ControlRequest::Action>(message.front()), message.substr(1)};
  try {
    handler_(request);
  } catch (const Error& error) {
    return sendMessage(client, error.cause());
  }
  if (request.action != ControlRequest::Action::kStop) return sendMessage(client, kAccepted);
  stoppers_.push_back(std::move(client));
}

std::string findRecorder() {
  if (const char* named = std::getenv(kRecorderVariable)) return named;
  std::vector<std::string> running;
  for (const fs::path& path : fs::directory_iterator(socketFolder())) {
    if (path.filename().string().starts_with('.')) continue;
    if (openSocket(path, connect)) {
      running.push_back(path);
    } else if (errno == ECONNREFUSED && fs::is_socket(path)) {
      unlink(path.c_str());  // Its recorder was killed.
    }
  }
  if (running.size() == 1) return running.front();
  if (running.empty()) throw Error(ErrorKind::kFailed, "no recorder of this user is running");
  throw Error(ErrorKind::kFailed,
              fmt::format("{} recorders are running; set {} to one of these, whose names start with the process ID: {}",
                          running.size(), kRecorderVariable, fmt::join(running, " ")));
}

void sendToRecorder(const std::string& path, const ControlRequest& request) {
  const Descriptor socket = openSocket(path, connect);
  if (!socket) {
    if (errno != ENOENT && errno != ECONNREFUSED) throw systemError("reach the recorder at " + path, errno);
    throw Error(ErrorKind::kFailed, fmt::format("the recorder that {} names is not running", kRecorderVariable));
  }
  sendMessage(socket, static_cast<char>(request.action) + request.text);
  if (request.action != ControlRequest::Action::kStop && !isReadableWithin(socket.get(), kReplyTimeout))
    throw Error(ErrorKind::kFailed, "the recorder does not answer; it may have been stopped with Ctrl-Z");
  const std::string reply = receiveMessage(socket);
  if (reply != kAccepted) throw Error(ErrorKind::kFailed, reply.empty() ? "the recorder has ended" : reply);
}

}  // namespace rdv::net
