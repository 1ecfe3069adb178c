#include "platform/interruption.h"

#include <unistd.h>

namespace rdv {

bool Interruption::finishRecording(int passOn) {
  if (!finish_) passOn_ = passOn;
  if (recording_) finish_ = true;
  return finish_;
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
