// A connection to PulseAudio, or to PipeWire's Pulse server. AudioSource records through it, and rdvrec lists its
// sources.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

struct pa_context;
struct pa_mainloop;

namespace rdv::capture {

struct AudioSourceName {
  std::string name;
  std::string description;
};

// One thread at a time may use it. Failures throw ErrorKind::kFailed.
class SoundServer {
 public:
  SoundServer();

  [[nodiscard]] std::vector<AudioSourceName> sources() const;
  // Returns the source's own name, given that or an alias such as "@DEFAULT_SOURCE@", or nothing if there is none.
  [[nodiscard]] std::optional<std::string> findSource(const std::string& name) const;

  [[nodiscard]] pa_context* context() const { return context_.get(); }
  // Handles the server's messages, waiting up to `timeout` for the first.
  void dispatch(std::chrono::milliseconds timeout) const;
  // Handles messages until `done` returns true. Throws if that takes more than a few seconds.
  void await(const std::function<bool()>& done) const;

 private:
  std::shared_ptr<pa_mainloop> loop_;
  std::shared_ptr<pa_context> context_;
};

}  // namespace rdv::capture
