#include "stream/change_finder.h"

#include <utility>

namespace rdv {

Changes ChangeFinder::next(const Frame& frame) {
  if (std::exchange(started_, true) && frame.repeat) return std::vector<Region>();
  Changes changes = frame.source && last_ ? frame.source->findChanges(*last_) : std::nullopt;
  // If nothing has changed, the old picture is kept, so that the new frame's memory can be reused at once.
  if (!changes || !changes->empty()) last_ = frame.source;
  return changes;
}

}  // namespace rdv
