#include "pipeline/edit/tick_filter.h"

#include <utility>

#include "pipeline/edit/constant_rate.h"

namespace rdv {

bool TickFilter::needs(const Frame& frame, std::optional<Nanoseconds> next) {
  if (!first_) first_ = frame.start;
  // A frame with a new description is always needed, since it cannot pose as a repeat of the one before.
  const bool needed = std::exchange(video_, frame.video) != frame.video || !next ||
                      ticksBefore(frame.start - *first_, tick_) != ticksBefore(*next - *first_, tick_);
  const bool changed = frame.kind != FrameKind::kRepeat;
  if (changed && !needed) ++hidden_;
  // A repeat that is needed shows the last of the hidden pictures after all.
  if (!changed && needed && behind_) --hidden_;
  behind_ = !needed && (behind_ || changed);
  return needed;
}

}  // namespace rdv
