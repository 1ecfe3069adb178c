#include "pipeline/time_shift.h"

#include <algorithm>

#include "core/error.h"

namespace rdv {

int64_t TimeShift::apply(int64_t ticks, Rational timeBase) const {
  if (by_ == 0) return ticks;
  const int64_t shift = rescaleDown(by_ + toNanoseconds(1, timeBase) / 2, kNanosecond, timeBase);
  int64_t moved = 0;
  if (__builtin_add_overflow(ticks, shift, &moved)) throw Error(Fault::kFailed, "a timestamp is too large to move");
  return moved;
}

void TimeShift::apply(TrackPacket& packet, const Track& track) const {
  if (packet.pts) packet.pts = apply(*packet.pts, track.timeBase);
  if (packet.dts) packet.dts = apply(*packet.dts, track.timeBase);
  if (by_ < 0 && track.kind == TrackKind::kSubtitle && packet.pts && *packet.pts < 0) {
    packet.duration = std::max<int64_t>(std::max<int64_t>(packet.duration, 0) + *packet.pts, 0);
    packet.pts = packet.dts = 0;
  }
}

void TimeShift::apply(std::vector<Chapter>& chapters) const {
  for (Chapter& chapter : chapters) {
    chapter.start = std::max<int64_t>(apply(chapter.start, chapter.timeBase), 0);
    chapter.end = apply(chapter.end, chapter.timeBase);
  }
  std::erase_if(chapters, [](const Chapter& chapter) { return chapter.end <= 0; });
}

}  // namespace rdv
