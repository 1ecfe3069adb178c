// The command in `rdvrec -- COMMAND`: a child process that runs while it is recorded. The recording jobs start it, and
// rdvrec passes signals to it and exits with its status.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/stream.h"

namespace rdv::capture {

class Command {
 public:
  // Empty `words` mean that no command was given. With `outputToError`, its standard output goes to our standard error.
  Command(std::vector<std::string> words, bool outputToError)
      : words_(std::move(words)), outputToError_(outputToError) {}

  [[nodiscard]] bool given() const { return !words_.empty(); }
  [[nodiscard]] const std::string& name() const { return words_.front(); }
  // Throws if the program, or the interpreter of a script, is missing or not executable. The command then counts as
  // ended. `start` would find the same, but too late: a screen recording starts the command only after its first frame,
  // which has by then replaced any older file. A mistyped command must not cost that file.
  void check();
  // Starts the command with these variables added to our environment. Later calls do nothing. If it cannot start, it
  // counts as ended, and `failure` gives the cause.
  void start(const Tags& variables);
  [[nodiscard]] bool running();
  [[nodiscard]] bool ended() { return !running() && status_; }
  void signal(int number);

  // Returns the exit status once the command has ended, as a shell gives it: 127 if it was not found, 126 if it could
  // not run, and 128 + N if signal N killed it.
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
