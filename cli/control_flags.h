#pragma once

#include <vector>

#include "cli/command_line.h"
#include "net/control_socket.h"

// The flags with which rdvrec tells a recorder that is running, instead of recording. docs/events.md describes them.
namespace rdv::cli {

// Adds --resume, --mark, --pause and --stop. Call it after adding the flags of a recording, which they exclude.
void addControlFlags(CommandLine& line, std::vector<net::ControlRequest>& requests);

// Sends the requests, and throws if one is not carried out.
void tellRecorder(const std::vector<net::ControlRequest>& requests, bool hasCommand);

}  // namespace rdv::cli
