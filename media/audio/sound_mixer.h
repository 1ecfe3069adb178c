#pragma once

#include <functional>
#include <map>
#include <vector>

#include "media/audio/sound_format.h"

// Mixes audio tracks for the exports for sharing, since a browser plays only one track. The recoder of
// media/audio/sound_converters.h uses it.
namespace rdv {

// Sums several tracks of float samples into blocks of a fixed size, and clips the sums to the range from -1 to 1. A
// block is emitted once every track has passed its end. So that a track that pauses or has ended cannot hold the mix
// back without limit, the oldest block is also emitted when too many are buffered.
class SoundMixer {
 public:
  using Callback = std::function<void(const SampleRun&)>;

  SoundMixer(const SoundFormat& format, size_t tracks);

  void add(size_t track, const SampleRun& run, const Callback& callback);
  void finish(const Callback& callback);
  // Returns how many samples were dropped because they overlapped their own track or a block already emitted.
  [[nodiscard]] int64_t dropped() const { return dropped_; }

 private:
  // Holds the sums for kBlockSamples positions. Only those from `begin` to `end` have been written.
  struct Block {
    std::vector<float> values;
    int64_t begin = INT64_MAX;
    int64_t end = 0;
  };

  void emitOldestBlock(const Callback& callback);

  int channels_;
  size_t maxBlocks_;
  std::vector<int64_t> trackEnds_;   // for each track, the position after its last sample
  std::map<int64_t, Block> blocks_;  // keyed by start position
  int64_t emittedEnd_ = INT64_MIN;   // the position after the last block that was emitted
  int64_t dropped_ = 0;
};

}  // namespace rdv
