// The sound of a recording. Each audio source is read and encoded to FLAC on a thread of its own, and becomes one
// track. RecordingSession collects the packets.
#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "core/stream.h"

namespace rdv::capture {

class Microphones {
 public:
  // Throws ErrorKind::kFailed if a source cannot be opened.
  explicit Microphones(const std::vector<std::string>& sources);

  [[nodiscard]] const std::vector<Track>& tracks() const { return tracks_; }
  // Sets time 0 of the tracks. Sound from before that moment is discarded.
  void startAt(std::chrono::steady_clock::time_point origin);
  // Ends the tracks. Their last packets can be taken afterwards.
  void finish();

  std::vector<TrackPacket> takePackets();
  // Returns a line for each source that has failed since the last call, and one if packets were lost. The other sources
  // go on.
  std::vector<std::string> takeWarnings();

 private:
  struct Recorder;

  void record(const std::stop_token& stop, Recorder& recorder, uint32_t track);
  void readUntilStopped(const std::stop_token& stop, Recorder& recorder, uint32_t track);
  void add(std::vector<TrackPacket> packets, uint32_t track);
  std::optional<std::chrono::steady_clock::time_point> origin();

  std::vector<Track> tracks_;
  std::mutex mutex_;  // Guards the four members below, and `tracks_` while the constructor adds to it.
  std::optional<std::chrono::steady_clock::time_point> origin_;
  std::vector<TrackPacket> packets_;
  std::vector<std::string> warnings_;
  bool overflowed_ = false;
  std::vector<std::jthread> threads_;  // They come last, so that they end before the other members are destroyed.
};

}  // namespace rdv::capture
