#pragma once

#include <memory>
#include <vector>

#include "core/time_base.h"
#include "pipeline/edit/selection.h"
#include "stream/frame.h"

// The times at which a part of a recording begins and ends, and what they do to frames and chapters.
namespace rdv {

// Returns the span that a selection's times ask for. `origin` is the time of the first frame. An end lies on a tick of
// the video, or else on a whole millisecond after the origin.
TimeSpan spanOf(const Selection& selection, Nanoseconds origin, Rational timeBase);

// Fits the frames of a part to its span. Where an end of the span lies between two ticks, they get a finer time base.
class FrameClipper {
 public:
  FrameClipper() = default;
  FrameClipper(TimeSpan asked, Nanoseconds origin) : asked_(asked), origin_(origin) {}

  // Comes first, for every frame of the part.
  void refine(Frame& frame);
  // For the first frame. `next` is when the frame after it starts, if there is one.
  void startAt(Frame& frame, Nanoseconds begin, std::optional<Nanoseconds> next) const;
  // For the last frame.
  static void endAt(Frame& frame, Nanoseconds end);

 private:
  TimeSpan asked_;
  Nanoseconds origin_ = 0;
  std::shared_ptr<const VideoDescription> given_;
  std::shared_ptr<const VideoDescription> refined_;
};

// Shortens the chapters that reach out of the span, and drops those that lie outside.
void clipChapters(std::vector<Chapter>& chapters, TimeSpan span);

}  // namespace rdv
