#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <functional>

namespace rdv::test {

// Runs the check in a forked child, which is killed if it hangs. Returns the child's wait status.
inline int statusOfChild(const std::function<bool()>& check) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    _exit(check() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

}  // namespace rdv::test
