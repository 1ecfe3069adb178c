#pragma once

#include <string>

// Hides the access token of a live address, "tcp://HOST:PORT/TOKEN", when a tool parses its arguments.
namespace rdv::cli {

// The token of a live address is all that keeps other users from the recorded screen. If the argument is such an
// address, this returns the token and erases it from the argument's memory. That leaves "tcp://HOST:PORT" for the
// process list and for all that a tool prints. Any other argument stays as it is, and the result is empty.
std::string extractToken(char* argument);

}  // namespace rdv::cli
