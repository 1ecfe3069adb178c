#pragma once

#include <functional>

namespace rdv::api {

// Runs an action if the program exits while this exists, before the libraries that are in use by now end. A child of
// the process does not run it, and what it throws is dropped.
class ExitHandler {
 public:
  ExitHandler(std::function<void()> action, bool usesCuda);
  ExitHandler(const ExitHandler&) = delete;
  ExitHandler& operator=(const ExitHandler&) = delete;
  ~ExitHandler();
};

}  // namespace rdv::api
