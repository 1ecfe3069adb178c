#pragma once

#include <functional>

// Lets a writer finish its file when the program calls exit() without closing it.
namespace rdv::embed {

// Runs an action if the program exits while this object exists. The action runs before the exit handlers of the
// libraries that were started earlier, CUDA included if `usesCuda` is set. A forked child does not run it, and its
// exceptions are dropped.
class ExitHandler {
 public:
  ExitHandler(std::function<void()> action, bool usesCuda);
  ExitHandler(const ExitHandler&) = delete;
  ExitHandler& operator=(const ExitHandler&) = delete;
  ~ExitHandler();
};

}  // namespace rdv::embed
