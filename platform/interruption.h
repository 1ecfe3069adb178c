#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <set>
#include <string>

// Connects the signal handling of cli/ with the running jobs.
namespace rdv {

// Decides what a request to stop, such as a signal, does to the running job. A recording finishes its file, and any
// other job is aborted and leaves no partial file behind. Any thread may call the methods.
class Interruption {
 public:
  // Marks a recording as running for the lifetime of the object, so that `finishRecording` is accepted.
  class Recording {
   public:
    explicit Recording(Interruption& owner) : owner_(owner) { owner_.recording_ = true; }
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    ~Recording() { owner_.recording_ = false; }

   private:
    Interruption& owner_;
  };

  // Asks the running recording to finish, and returns false if there is none. `passOn` is a signal to forward to the
  // recorded command, or 0 if the command has received it by itself.
  bool finishRecording(int passOn = 0);
  [[nodiscard]] int signalToPassOn() const { return passOn_; }
  [[nodiscard]] bool finishRequested() const { return finish_; }

  // A recorder that can pause sets this. `togglePause` runs it, and returns false if none was ever set.
  void setPauseToggle(std::function<void()> toggle);
  bool togglePause();

  // Removes the partial files and calls `exit`, which must end the process. No new file can appear in between.
  void abort(const std::function<void()>& exit);

  // These register and unregister a partial file for `abort`. `create` makes the file and `settle` renames or removes
  // it, both under the lock that `abort` takes. If either throws, the registration does not change.
  void addPartial(const std::string& path, const std::function<void()>& create);
  void dropPartial(const std::string& path, const std::function<void()>& settle);

 private:
  std::atomic<bool> recording_ = false;
  std::atomic<bool> finish_ = false;
  std::atomic<int> passOn_ = 0;
  std::mutex mutex_;
  std::set<std::string> partials_;
  std::function<void()> pauseToggle_;
};

}  // namespace rdv
