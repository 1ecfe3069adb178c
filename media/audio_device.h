#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/stream.h"

namespace rdv {

struct AudioSourceName {
  std::string name;
  std::string description;
};

// Of the PulseAudio or PipeWire server. Throws Fault::kFailed if there is none.
std::vector<AudioSourceName> listAudioSources();

// One source of that server, as a track of FLAC.
class AudioDevice {
 public:
  using Moment = std::chrono::steady_clock::time_point;

  // "default" is the server's choice. Throws Fault::kFailed.
  explicit AudioDevice(const std::string& source);
  AudioDevice(const AudioDevice&) = delete;
  AudioDevice& operator=(const AudioDevice&) = delete;
  ~AudioDevice();

  [[nodiscard]] const Track& track() const;
  // Waits for more sound, which nothing can interrupt. Returns the packets that it completes; their times count from
  // the moment that `origin` then gives, and sound from before that is dropped. Throws Fault::kFailed.
  std::vector<TrackPacket> read(const std::function<std::optional<Moment>()>& origin);
  std::vector<TrackPacket> finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace rdv
