// The sound of a recording. Each audio source is read and encoded to FLAC on a thread of its own, and becomes one
// track. RecordingSession collects the packets.
#pragma once

#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "capture/recording_clock.h"
#include "core/stream.h"

namespace rdv::capture {

class Microphones {
 public:
  // Borrows the clock, and discards the sound from before its start and from its pauses. Throws ErrorKind::kFailed if a
  // source cannot be opened.
  Microphones(const std::vector<std::string>& sources, const RecordingClock& clock);

  [[nodiscard]] const std::vector<Track>& tracks() const { return tracks_; }
  // Returns the loudest recent sample of all sources, from 0 to 1, also during a pause.
  double peak();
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
  void notePeak(const std::vector<int16_t>& samples);

  const RecordingClock& clock_;
  std::vector<Track> tracks_;
  std::mutex mutex_;  // Guards the five members below, and `tracks_` while the constructor adds to it.
  int peak_ = 0;
  Moment peakExpires_;
  std::vector<TrackPacket> packets_;
  std::vector<std::string> warnings_;
  bool overflowed_ = false;
  std::vector<std::jthread> threads_;  // They come last, so that they end before the other members are destroyed.
};

}  // namespace rdv::capture
