#include "platform/interruption.h"

#include <unistd.h>

#include <utility>

namespace rdv {

bool Interruption::finishRecording(int passOn) {
  if (!finish_) passOn_ = passOn;
  if (recording_) finish_ = true;
  return finish_;
}

void Interruption::setPauseToggle(std::function<void()> toggle) {
  const std::lock_guard lock(mutex_);
  pauseToggle_ = std::move(toggle);
}

bool Interruption::togglePause() {
  const std::lock_guard lock(mutex_);
  if (pauseToggle_) pauseToggle_();
  return pauseToggle_ != nullptr;
}

void Interruption::abort(const std::function<void()>& exit) {
  const std::lock_guard lock(mutex_);
  for (const std::string& path : partials_) unlink(path.c_str());
  exit();
}

void Interruption::addPartial(const std::string& path, const std::function<void()>& create) {
  const std::lock_guard lock(mutex_);
  create();
  partials_.insert(path);
}

void Interruption::dropPartial(const std::string& path, const std::function<void()>& settle) {
  const std::lock_guard lock(mutex_);
  settle();
  partials_.erase(path);
}

}  // namespace rdv
