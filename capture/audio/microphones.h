#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "core/stream.h"

namespace rdv::capture {

// Records audio sources, each on a thread of its own and as a track of its own.
class Microphones {
 public:
  // Throws ErrorKind::kFailed if one cannot be opened.
  explicit Microphones(const std::vector<std::string>& sources);

  [[nodiscard]] const std::vector<Track>& tracks() const { return tracks_; }
  // Sound is kept from this moment on, which is time 0 of the tracks.
  void startAt(std::chrono::steady_clock::time_point origin);
  // Ends the tracks. Their last packets can be taken afterwards.
  void finish();

  std::vector<TrackPacket> takePackets();
  // Returns a line for each source that has failed. The others go on.
  std::vector<std::string> takeWarnings();

 private:
  struct Recorder;

  void record(const std::stop_token& stop, Recorder& recorder, uint32_t track);
  void readUntilStopped(const std::stop_token& stop, Recorder& recorder, uint32_t track);
  void add(std::vector<TrackPacket> packets, uint32_t track);
  std::optional<std::chrono::steady_clock::time_point> origin();

  std::vector<Track> tracks_;
  std::mutex mutex_;
  std::optional<std::chrono::steady_clock::time_point> origin_;
  std::vector<TrackPacket> packets_;
  std::vector<std::string> warnings_;
  bool overflowed_ = false;
  std::vector<std::jthread> threads_;  // They come last, so that they end before the rest goes.
};

}  // namespace rdv::capture
