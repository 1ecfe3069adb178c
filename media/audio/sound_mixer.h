#pragma once

#include <functional>
#include <map>
#include <vector>

#include "media/audio/sound_format.h"

namespace rdv {

// Adds up several tracks of float samples. Sound is given out once every track has passed it, or once a track that is
// silent or has ended would hold it back for too long.
class SoundMixer {
 public:
  using Callback = std::function<void(const SampleRun&)>;

  SoundMixer(const SoundFormat& format, size_t tracks);

  void add(size_t track, const SampleRun& run, const Callback& callback);
  void finish(const Callback& callback);
  // How many samples came after their time had been given out.
  [[nodiscard]] int64_t dropped() const { return dropped_; }

 private:
  // Sums in a stretch of kBlockSamples. Only those from `begin` to `end` have been written.
  struct Block {
    std::vector<float> values;
    int64_t begin = INT64_MAX;
    int64_t end = 0;
  };

  void releaseFirst(const Callback& callback);

  int channels_;
  size_t maxBlocks_;
  std::vector<int64_t> reached_;     // by track
  std::map<int64_t, Block> blocks_;  // by the position at which each starts
  int64_t released_ = INT64_MIN;
  int64_t dropped_ = 0;
};

}  // namespace rdv
