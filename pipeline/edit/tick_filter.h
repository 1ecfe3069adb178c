#pragma once

#include <memory>
#include <optional>

#include "stream/frame.h"

// Predicts from their times which frames ConstantRate will drop, so that the packet reader can spare the decoder them.
namespace rdv {

class TickFilter {
 public:
  explicit TickFilter(Rational rate) : tick_(reciprocal(rate)) {}

  // Takes the frames in order, and returns whether the pixels of this one may be needed. `next` is the start of the
  // following frame. Without it, the result is true.
  bool needs(const Frame& frame, std::optional<Nanoseconds> next);

  // Returns how many changed pictures ConstantRate does not get to see, if each frame that is not needed reaches it as
  // a repeat.
  [[nodiscard]] int64_t hiddenPictures() const { return hidden_; }

 private:
  Rational tick_;
  std::optional<Nanoseconds> first_;               // the first frame's start
  std::shared_ptr<const VideoDescription> video_;  // the description of the last frame
  int64_t hidden_ = 0;
  bool behind_ = false;  // whether the picture has changed since the last frame that was needed
};

}  // namespace rdv
