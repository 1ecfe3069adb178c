#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/stream.h"

namespace rdv::capture {

// A program that runs while it is recorded.
class Command {
 public:
  // None if there are no words. With `outputToError`, its standard output goes to our standard error.
  Command(std::vector<std::string> words, bool outputToError)
      : words_(std::move(words)), outputToError_(outputToError) {}

  [[nodiscard]] bool given() const { return !words_.empty(); }
  [[nodiscard]] const std::string& name() const { return words_.front(); }
  // Throws, and counts as ended, if the program or its script's interpreter is missing or not executable. `start` would
  // find the same, but too late: a screen recording starts the command only after its first frame, which has by then
  // replaced any older file. A mistyped command must not cost that file.
  void check();
  // With these variables added to our own. It starts at most once. If it cannot, it has ended at once.
  void start(const Tags& variables);
  [[nodiscard]] bool running();
  [[nodiscard]] bool ended() { return !running() && status_; }
  void signal(int number);

  // As a shell gives it, once it has ended: 127 if it was not found, 126 if it could not run.
  [[nodiscard]] std::optional<int> status() const { return status_; }
  [[nodiscard]] const std::optional<Error>& failure() const { return failure_; }

 private:
  void fail(int error);

  std::vector<std::string> words_;
  bool outputToError_;
  std::optional<pid_t> process_;
  std::optional<int> status_;
  std::optional<Error> failure_;
};

}  // namespace rdv::capture
