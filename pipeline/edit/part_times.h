#pragma once

#include <memory>
#include <vector>

#include "core/time_base.h"
#include "pipeline/edit/gaps.h"
#include "pipeline/edit/selection.h"
#include "stream/frame.h"

// Finds the times at which a part of a recording begins and ends, and trims frames and chapters to them. Cutter uses
// all of it, and a join uses `clipChapters`.
namespace rdv {

// Returns the span that a selection's times ask for. `origin` is the time of the first frame. Each end is rounded
// outwards to a tick of the video or, where ticks are longer than a millisecond, to a whole millisecond after the
// origin.
TimeSpan selectedSpan(const Selection& selection, Nanoseconds origin, Rational timeBase);
// Does the same for the selection's gaps, which are rounded outwards too, so that all of them goes.
Gaps selectedGaps(const Selection& selection, Nanoseconds origin, Rational timeBase);

// Fits the frames of a part to its span. Where an end of the span or of a gap lies between two ticks, they get a finer
// time base.
class FrameClipper {
 public:
  FrameClipper() = default;
  FrameClipper(TimeSpan asked, const Gaps& gaps, Nanoseconds origin);

  // Converts a frame to the finer time base, if one is needed. Call it for every frame of the part, before the others.
  void refine(Frame& frame);
  // Makes the first frame start at `begin`. `next` is when the frame after it starts, if there is one.
  void startAt(Frame& frame, Nanoseconds begin, std::optional<Nanoseconds> next) const;
  // Makes the last frame end at `end`.
  static void endAt(Frame& frame, Nanoseconds end);
  // Moves and shortens a frame that shows outside the gaps, at least in part. Call it after the others.
  void closeGaps(Frame& frame, const Gaps& gaps, std::optional<Nanoseconds> next) const;

 private:
  std::vector<Nanoseconds> cutPoints_;
  Nanoseconds origin_ = 0;
  std::shared_ptr<const VideoDescription> inputVideo_;
  std::shared_ptr<const VideoDescription> refined_;
};

// Shortens the chapters that reach out of the span, and drops those that lie outside.
void clipChapters(std::vector<Chapter>& chapters, TimeSpan span);
// Does the same for gaps, and closes them.
void closeGaps(std::vector<Chapter>& chapters, const Gaps& gaps);

}  // namespace rdv
