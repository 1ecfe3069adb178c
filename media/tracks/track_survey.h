#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "media/audio/sound_timeline.h"

namespace rdv {

// What one pass over a track's packets finds. An export or a join must know it before it writes its header.
struct TrackFacts {
  int64_t packets = 0;
  // Of what plays or shows. Nothing if there is none.
  std::optional<Nanoseconds> start;
  Nanoseconds end = 0;
  bool hiddenInside = false;  // something after the start is decoded but not played; for video, anywhere

  // The rest is only for audio.
  Track decoded;                  // the track, described with the largest rate and layout that its packets have
  int64_t hiddenAtStart = 0;      // samples
  bool hidesPartOfFirst = false;  // they end inside a packet
  bool hiddenAtEnd = false;
  bool gaps = false;      // or overlaps
  bool tinyGaps = false;  // of those, some are too short for timestamps in milliseconds
  bool untimed = false;   // some packet has no true timestamp
  bool formatChanges = false;
  bool decodes = false;  // FFmpeg can tell the samples of some packet
};

class TrackSurvey {
 public:
  explicit TrackSurvey(const std::vector<Track>& tracks);

  void add(const TrackPacket& packet);
  // Returns the facts of each track.
  std::vector<TrackFacts> finish();

 private:
  struct Entry {
    TrackFacts facts;
    std::unique_ptr<SoundTimeline> timeline;
    std::optional<SoundPacket> last;  // that was audible
  };

  static void addSound(Entry& entry, SoundPacket&& sound);

  std::vector<Entry> entries_;
};

}  // namespace rdv
