#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "core/time_base.h"
#include "media/audio/sound_renderer.h"
#include "media/audio/sound_timeline.h"

// Finds where an audio track is not silent, for pipeline/edit/idle_finder.h.
//
// A microphone is never quite silent, so the threshold follows the track's own noise: it lies 10 dB above the level of
// its quietest windows, but always between -60 and -36 dB of full scale.
namespace rdv {

class SilenceDetector {
 public:
  explicit SilenceDetector(const Track& track);

  void add(const TrackPacket& packet);
  // Returns the timestamps at which there is sound. What cannot be decoded counts as sound.
  std::vector<TimeSpan> finish();

 private:
  void render(const SoundPacket& sound);
  void measure(const SampleRun& run);

  SoundFormat format_;
  int64_t windowSamples_;
  SoundTimeline timeline_;
  SoundRenderer renderer_;
  // Holds the sum of the squared samples of the loudest channel, for each window that has any.
  std::map<int64_t, float> energies_;
  std::vector<TimeSpan> undecodable_;
};

}  // namespace rdv
