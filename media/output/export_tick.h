#pragma once

#include <optional>

#include "media/output/sink_kinds.h"

// Chooses the tick of an export, which is the time base of its video stream. The export job (jobs/export/) adds the
// times of the frames, beforehand if it can, and passes the result to Sink.
//
// The tick is normally the coarsest one that represents all the time bases of the recording exactly. AVI writes a chunk
// for every tick, so it gets a whole frame if the rate is constant, and otherwise at least a millisecond. MOV and MP4
// get a coarser tick if the longest pause would overflow their counters.
namespace rdv {

class TickChooser {
 public:
  // Returns whether the choice for this kind depends on the times of the frames, and not only on their time bases.
  static bool needsAllFrames(SinkKind kind);

  void add(const VideoDescription& video, FrameTime time);
  // At least one frame must have been added. `complete` says that every frame of the export has been added.
  [[nodiscard]] Rational tickFor(SinkKind kind, bool complete) const;

  // Returns a refinement of `tick` that also represents every whole millisecond, unless the kind could then not hold
  // the longest pause.
  [[nodiscard]] Rational withMilliseconds(SinkKind kind, Rational tick, bool complete) const;

 private:
  [[nodiscard]] Rational coarsenedToFit(SinkKind kind, Rational tick, bool complete) const;

  std::optional<Rational> commonTimeBase_;  // represents all time bases so far
  Rational frameStep_;                      // the length of one frame at the first frame's stated rate
  Nanoseconds firstStart_ = 0;              // the start of the first frame
  Nanoseconds lastStart_ = 0;               // the start of the latest frame
  Nanoseconds lastDuration_ = 0;
  Nanoseconds longestInterval_ = 0;
  bool onGrid_ = true;  // every frame starts on its own multiple of `frameStep_` after the first
};

}  // namespace rdv
