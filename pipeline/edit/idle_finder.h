#pragma once

#include <map>
#include <vector>

#include "media/audio/silence_detector.h"
#include "pipeline/edit/motion_detector.h"
#include "stream/frame.h"

// Finds the idle time of a recording, in which the picture stands still, all sound is silent, no subtitle shows, and
// there is no mark, click or key.
namespace rdv {

// Takes the frames with their pixels and their stored times, and the packets of these tracks.
class IdleFinder final : public Consumer {
 public:
  explicit IdleFinder(std::vector<Track> tracks);

  void take(const Frame& frame) override;
  void take(const TrackPacket& packet) override;

  // Returns what to remove from the `kept` parts, so that no idle stretch in them is longer than `length`. Half of that
  // length stays at either end of a stretch. All times count from the input's first frame.
  std::vector<TimeSpan> excess(Nanoseconds length, const std::vector<TimeSpan>& kept);

 private:
  std::vector<Track> tracks_;
  std::map<uint32_t, SilenceDetector> sounds_;
  MotionDetector motion_;
  std::vector<TimeSpan> busy_;       // as timestamps
  std::vector<Nanoseconds> starts_;  // of all frames, since the first
  Nanoseconds origin_ = 0;
  Nanoseconds end_ = 0;
};

}  // namespace rdv
