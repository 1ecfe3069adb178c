#include "cli/control_flags.h"

#include "jobs/record/remote_control.h"

namespace rdv::cli {

// The requests are sent in the order of these flags, so "--mark TEXT --stop" marks the last frame.
void addControlFlags(CommandLine& line, std::vector<net::ControlRequest>& requests) {
  using enum net::ControlRequest::Action;
  line.section("Telling a running recorder");
  line.flag("--resume", "let the running recorder go on", [&] { requests.push_back({kResume}); });
  line.option("--mark", "TEXT", "mark the running recorder's next frame", [&](const std::string& text) {
    checkMarkText(text);
    requests.push_back({kMark, text});
  });
  line.flag("--pause", "pause it; the signal USR1 pauses and resumes too", [&] { requests.push_back({kPause}); });
  line.flag("--stop", "end it, and wait until its file is finished", [&] { requests.push_back({kStop}); });
  line.excludes("--pause", {"--resume", "--stop"});
  for (const char* request : {"--resume", "--mark", "--pause", "--stop"}) {
    line.excludes(request, {"-o", "--display", "--monitor", "--window", "--region", "--select", "--list", "--gl",
                            "--fps", "--duration", "--last", "--only-on-failure", "--input", "--audio", "--serve"});
  }
}

void tellRecorder(const std::vector<net::ControlRequest>& requests, bool hasCommand) {
  if (hasCommand)
    throw Error(ErrorKind::kUsage, "--mark, --pause, --resume and --stop tell a running recorder, and take no command");
  const std::string recorder = net::findRecorder();
  for (const net::ControlRequest& request : requests) net::sendToRecorder(recorder, request);
}

}  // namespace rdv::cli
