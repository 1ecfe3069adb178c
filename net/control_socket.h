#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "platform/files/descriptor.h"
#include "platform/threads/worker_thread.h"

// Lets a user tell a running recorder to pause, resume, mark or stop (docs/recording.md, "Controlling a recorder").
//
// Each recorder listens on a Unix socket in a folder that only its user can enter. A connection carries one message
// with the request, and one with the reply: "ok", or else the cause of a refusal.
namespace rdv::net {

// A recorder gives its command the path of its socket in this environment variable.
inline constexpr const char* kRecorderVariable = "RDV_RECORDER";

struct ControlRequest {
  // The value is the first byte of the message, and the text is the rest.
  enum class Action : char { kPause = 'p', kResume = 'r', kMark = 'm', kStop = 's' };

  Action action = Action::kMark;
  std::string text;
};

class ControlServer {
 public:
  // Runs on the server's thread, and throws Error to refuse the request.
  using Handler = std::function<void(const ControlRequest& request)>;

  // Throws ErrorKind::kFailed if it cannot listen.
  explicit ControlServer(Handler handler);
  ControlServer(const ControlServer&) = delete;
  ControlServer& operator=(const ControlServer&) = delete;
  // Answers the requests to stop only now, so that their senders can rely on the file.
  ~ControlServer();

  [[nodiscard]] const std::string& path() const { return path_; }
  // Without this call, a request to stop is answered with a failure.
  void noteFinished() { finished_ = true; }

 private:
  void serve(Descriptor client);

  Handler handler_;
  std::string path_;
  Descriptor listener_;
  std::vector<Descriptor> stoppers_;
  bool finished_ = false;
  WorkerThread thread_;
};

// Sends requests to one recorder: that of kRecorderVariable, or else the only one of this user. Both functions throw
// ErrorKind::kFailed.
std::string findRecorder();
void sendToRecorder(const std::string& path, const ControlRequest& request);

}  // namespace rdv::net
