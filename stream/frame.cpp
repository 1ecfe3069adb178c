#include "stream/frame.h"

#include <algorithm>
#include <limits>

namespace rdv {

Nanoseconds Frame::end() const {
  const Nanoseconds length = std::max<Nanoseconds>(toNanoseconds(time.duration, video->timeBase), 0);
  // The start is clamped so that the sum cannot overflow.
  return std::min(start, std::numeric_limits<Nanoseconds>::max() - length - 1) + length;
}

VideoDescription screenVideo(const PictureFormat& format, Rational tick) {
  const Rational rate = reciprocal(tick);
  return {.format = format,
          .timeBase = tick,
          .frameRate = isPlausibleFrameRate(rate) ? rate : Rational{},
          .pixelAspect = {1, 1},
          .fieldOrder = FieldOrder::kProgressive};
}

}  // namespace rdv
