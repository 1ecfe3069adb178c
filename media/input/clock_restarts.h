// Corrects timestamp discontinuities for Source. In files that were joined end to end, the clock starts again at each
// joint. A fall of a stream's decoding time by more than kMaxBackwardStep counts as such a restart, and a shorter one
// is kept.
//
// The first stream to reach a restart fixes a shift that puts it right after everything that came before. Streams are
// interleaved, so the others reach the same restart a little later. Each stream therefore counts its own restarts and
// uses the shift of that number, which keeps audio in sync with video.

#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "media/ffmpeg/av.h"

namespace rdv {

class ClockRestartCorrector {
 public:
  // Shifts the packet's timestamps. Call it for the packets of all streams, in stored order.
  void apply(AVPacket& packet, const AVStream& stream);
  // Returns whether the clock has restarted so far.
  [[nodiscard]] bool hasRestarted() const { return shifts_.size() > 1; }

 private:
  struct StreamState {
    std::optional<int64_t> lastDts;  // before the shift
    size_t restarts = 0;
  };

  // Notes the packet's time, and returns how many restarts its stream has had up to it.
  size_t countRestarts(const AVPacket& packet, const AVStream& stream);

  // All times are in microseconds.
  std::map<int, StreamState> streams_;  // keyed by stream index
  std::vector<int64_t> shifts_{0};      // indexed by the number of restarts
  int64_t end_ = INT64_MIN;             // the latest end of any video or audio packet, after its shift
};

}  // namespace rdv
