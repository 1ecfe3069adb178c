#include "jobs/record/remote_control.h"

#include <fmt/core.h>

#include <utility>

#include "core/marks.h"

namespace rdv {

void checkMarkText(const std::string& text) {
  if (text.empty() || text.find('\0') != std::string::npos) throw Error(ErrorKind::kUsage, "a mark needs a text");
  if (text.size() > kMaxMarkBytes)
    throw Error(ErrorKind::kUsage,
                fmt::format("a mark has at most {} bytes, and this has {}", kMaxMarkBytes, text.size()));
}

RemoteControl::RemoteControl(capture::RecordingClock& clock, Interruption& interruption, Report& report)
    : clock_(clock), interruption_(interruption) {
  try {
    server_.emplace(std::bind_front(&RemoteControl::handle, this));
  } catch (const Error& error) {
    report.warnings.push_back("only signals can control this recorder: " + error.cause());
  }
  interruption_.setPauseToggle([this] { clock_.setPaused(!clock_.isPaused()); });
}

RemoteControl::~RemoteControl() {
  interruption_.setPauseToggle([] {});
}

void RemoteControl::handle(const net::ControlRequest& request) {
  using enum net::ControlRequest::Action;
  if (request.action == kPause || request.action == kResume) return clock_.setPaused(request.action == kPause);
  if (request.action == kStop) {
    interruption_.finishRecording();
    return;
  }
  if (request.action != kMark) throw Error(ErrorKind::kFailed, "the recorder does not know this request");
  checkMarkText(request.text);
  const std::lock_guard lock(mutex_);
  if (closed_) throw Error(ErrorKind::kFailed, "the recorder has ended");
  if (markCount_ == kMaxMarks)
    throw Error(ErrorKind::kFailed, fmt::format("a recording takes at most {} marks", kMaxMarks));
  ++markCount_;
  marks_.push_back({clock_.timeAt(capture::momentNow()), request.text, clock_.isPaused()});
}

std::vector<PendingMark> RemoteControl::takeMarks(bool last) {
  const std::lock_guard lock(mutex_);
  closed_ = closed_ || last;
  return std::exchange(marks_, {});
}

void RemoteControl::noteFinished() {
  if (server_) server_->noteFinished();
}

}  // namespace rdv
