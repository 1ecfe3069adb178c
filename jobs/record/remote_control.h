#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "capture/recording_clock.h"
#include "net/control_socket.h"
#include "pipeline/context.h"

// Carries out the requests that reach a recorder through its socket or by SIGUSR1, for RecordingSession.
namespace rdv {

// Throws ErrorKind::kUsage unless a mark can have this text.
void checkMarkText(const std::string& text);

struct PendingMark {
  Nanoseconds time = 0;  // when it was asked for, on the recording's clock
  std::string text;
  bool inPause = false;
};

// A pause takes effect on the thread that receives it, before the sender is answered, however busy the recorder is.
class RemoteControl {
 public:
  // Borrows all arguments. If there can be no socket, it adds a warning, since the recording matters more.
  RemoteControl(capture::RecordingClock& clock, Interruption& interruption, Report& report);
  RemoteControl(const RemoteControl&) = delete;
  RemoteControl& operator=(const RemoteControl&) = delete;
  ~RemoteControl();

  // Returns the environment variable by which a command finds this recorder.
  [[nodiscard]] Tags::value_type variable() const { return {net::kRecorderVariable, server_ ? server_->path() : ""}; }
  // Returns the marks since the last call. With `last`, it refuses any later ones.
  std::vector<PendingMark> takeMarks(bool last);
  void noteFinished();

 private:
  void handle(const net::ControlRequest& request);

  capture::RecordingClock& clock_;
  Interruption& interruption_;
  std::mutex mutex_;  // protects the next three members
  std::vector<PendingMark> marks_;
  size_t markCount_ = 0;
  bool closed_ = false;
  std::optional<net::ControlServer> server_;
};

}  // namespace rdv
