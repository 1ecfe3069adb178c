#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <set>
#include <string>

namespace rdv {

// What a request to stop, such as a signal, does to the running job: a recording finishes, and a conversion leaves
// nothing behind. Safe on any thread.
class Interruption {
 public:
  // While one exists, `finishRecording` is accepted.
  class Recording {
   public:
    explicit Recording(Interruption& owner) : owner_(owner) { owner_.recording_ = true; }
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    ~Recording() { owner_.recording_ = false; }

   private:
    Interruption& owner_;
  };

  // False if no recording runs. `passOn` is a signal that a recorded command has not had itself, or 0.
  bool finishRecording(int passOn = 0);
  [[nodiscard]] int signalToPassOn() const { return passOn_; }
  [[nodiscard]] bool finishRequested() const { return finish_; }

  // Removes the partial files and calls `exit`, which must end the process, before any other can appear.
  void abort(const std::function<void()>& exit);

  // `create` makes the file and `settle` renames or removes it. If either throws, nothing has changed.
  void addPartial(const std::string& path, const std::function<void()>& create);
  void dropPartial(const std::string& path, const std::function<void()>& settle);

 private:
  std::atomic<bool> recording_ = false;
  std::atomic<bool> finish_ = false;
  std::atomic<int> passOn_ = 0;
  std::mutex mutex_;
  std::set<std::string> partials_;
};

}  // namespace rdv
