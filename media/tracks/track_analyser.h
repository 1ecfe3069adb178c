#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "media/audio/sound_timeline.h"

// A first pass over the packets of all tracks. It finds what an export or a join must know before it writes its header,
// such as when each track starts and whether its sound has gaps or hidden samples.
namespace rdv {

struct TrackStats {
  int64_t packets = 0;
  // These bound what is played or shown. `start` is empty if nothing is.
  std::optional<Nanoseconds> start;
  Nanoseconds end = 0;
  bool hiddenInside = false;  // audio hides samples between audible ones, or another track has a discarded packet

  // This is the track's description. For audio it has the highest sample rate and channel count among the packets.
  Track decoded;
  // The remaining fields apply only to audio.
  int64_t hiddenAtStart = 0;       // the number of samples before the first audible one
  bool hidesPartOfFirst = false;   // those samples end inside a packet
  bool hiddenAtEnd = false;        // the last audible packet ends with hidden samples
  bool hasGaps = false;            // overlaps count too
  bool hasTinyGaps = false;        // some gap is too short for timestamps in milliseconds to keep
  bool hasUntimedPackets = false;  // some packet has no reliable timestamp
  bool formatChanges = false;      // the sample rate or the number of channels changes
  bool decodable = false;          // FFmpeg could count the samples of at least one packet
};

class TrackAnalyser {
 public:
  explicit TrackAnalyser(const std::vector<Track>& tracks);

  void add(const TrackPacket& packet);
  // Returns the results, indexed by track number.
  std::vector<TrackStats> finish();

 private:
  struct Entry {
    TrackStats stats;
    std::unique_ptr<SoundTimeline> timeline;  // null unless the track is audio
    std::optional<SoundPacket> last;          // the last audible packet
  };

  static void addSound(Entry& entry, SoundPacket&& sound);

  std::vector<Entry> entries_;
};

}  // namespace rdv
