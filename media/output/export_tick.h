#pragma once

#include <optional>

#include "media/output/sink.h"

namespace rdv {

// Chooses the unit in which an export counts the times of its frames.
class TickChooser {
 public:
  // Whether the choice for this kind depends on more than the time bases.
  static bool needsAllFrames(SinkKind kind);

  void add(const VideoDescription& video, FrameTime time);
  // Needs at least one frame. `complete` says that all frames were added.
  [[nodiscard]] Rational tickFor(SinkKind kind, bool complete) const;

  // Returns a tick that also names every whole millisecond, unless the kind could then not hold the longest pause.
  [[nodiscard]] Rational withMilliseconds(SinkKind kind, Rational tick, bool complete) const;

 private:
  [[nodiscard]] Rational fitted(SinkKind kind, Rational tick, bool complete) const;

  std::optional<Rational> common_;  // of the time bases
  Rational step_;                   // of the first frame's stated rate
  Nanoseconds first_ = 0;
  Nanoseconds last_ = 0;
  Nanoseconds lastDuration_ = 0;
  Nanoseconds longestStep_ = 0;
  bool onGrid_ = true;  // every frame starts a whole number of those steps after the first, and has that step alone
};

}  // namespace rdv
