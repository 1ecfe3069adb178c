// Measures the peaks of an audio track for the timeline. It works from the start onwards, and only while it is asked.
// The peaks are kept in a fixed number of bins, which are merged in pairs whenever the recording outgrows them.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <vector>

#include "player/play/clock.h"
#include "player/play/wake.h"
#include "player/preview/background_worker.h"
#include "player/sound/sound_track.h"

namespace rdv::player {

class Waveform {
 public:
  // Borrows the source and the table. The start of the source must still be there.
  Waveform(ByteSource& source, const FrameTable& frameTable, WakeCallback wake);

  // Has the track measured as far as it is known. Without a track, all work stops.
  void ask(std::optional<uint32_t> track);
  // It rises when there is more to draw.
  [[nodiscard]] uint64_t revision() const { return revision_; }
  // Divides the extent into equal parts, and returns their peaks from 0 to 1, as far as they have been measured.
  [[nodiscard]] std::vector<float> peaks(const Extent& extent, int parts) const;

 private:
  struct Request {
    uint32_t track = 0;
    int64_t first = 0;  // Both count samples.
    int64_t end = 0;

    bool operator==(const Request&) const = default;
  };

  bool step(const std::optional<Request>& request);
  void restart(uint32_t track);
  void measure(int64_t end);
  void addPeak(int64_t sample, float peak);

  const FrameTable& frameTable_;
  WakeCallback wake_;
  SoundTrack sound_;
  std::optional<uint32_t> track_;
  int64_t measured_ = 0;  // the next sample to read
  TimePoint wokeAt_;
  std::atomic<uint64_t> revision_ = 0;

  mutable std::mutex mutex_;  // It guards the next two.
  std::vector<float> bins_;
  int64_t binSamples_ = 1;
  BackgroundWorker<Request> worker_;
};

}  // namespace rdv::player
