#pragma once

#include <pthread.h>

#include <csignal>

// Keeps rdv's threads from receiving the signals of the program that hosts them. The worker pool, librdv and the OpenGL
// hook use it, and for the hook's sake it needs only the C library.
namespace rdv {

// Blocks all signals on this thread while it exists. A thread that is started meanwhile inherits the mask, so it never
// handles a signal, and gets EPIPE in place of SIGPIPE from a closed pipe.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace rdv
