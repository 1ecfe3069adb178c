#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "core/stream.h"

namespace rdv::capture {

// Records audio sources, each on a thread of its own and as a track of its own.
class Microphones {
 public:
  // Throws Fault::kFailed if one cannot be opened.
  explicit Microphones(const std::vector<std::string>& sources);
  Microphones(const Microphones&) = delete;
  Microphones& operator=(const Microphones&) = delete;
  ~Microphones();

  [[nodiscard]] const std::vector<Track>& tracks() const { return tracks_; }
  // Sound is kept from this moment on, which is time 0 of the tracks.
  void startAt(std::chrono::steady_clock::time_point origin);
  // Waits a moment for the last of the sound.
  void finish();

  std::vector<TrackPacket> takePackets();
  // Of sources that have failed; the others go on.
  std::vector<std::string> takeWarnings();

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
  std::vector<Track> tracks_;
};

}  // namespace rdv::capture
