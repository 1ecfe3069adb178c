#include "pipeline/picture_pool.h"

#include <algorithm>
#include <atomic>

#include "media/bands.h"

namespace rdv {

std::shared_ptr<const Picture> PicturePool::keep(const Frame& frame, const Changes& changes) {
  ++frames_;
  if (frame.video->format != format_) {
    entries_.clear();
    format_ = frame.video->format;
    lastChange_.assign(bandsOf(format_), frames_);
    lacking_.resize(bandsOf(format_));
  } else if (!changes) {
    std::ranges::fill(lastChange_, frames_);
  } else {
    for (const Region& region : *changes) {
      std::fill(lastChange_.begin() + region.y / kBandRows,
                lastChange_.begin() + (region.y + region.height - 1) / kBandRows + 1, frames_);
    }
  }
  const std::shared_ptr<Entry> entry = freeEntry();
  if (frame.source) {
    std::ranges::transform(lastChange_, lacking_.begin(), [&](uint64_t last) { return last > entry->frame ? 1 : 0; });
    frame.source->packInto(entry->picture.mutableView(), lacking_);
  } else {
    copyPixels(format_, frame.picture, entry->picture.mutableView());
  }
  entry->frame = frames_;
  return {entry, &entry->picture};
}

// The latest of those that nobody else holds, since it lacks least.
std::shared_ptr<PicturePool::Entry> PicturePool::freeEntry() {
  std::shared_ptr<Entry> found;
  for (const std::shared_ptr<Entry>& entry : entries_) {
    if (entry.use_count() == 1 && (!found || entry->frame > found->frame)) found = entry;
  }
  // Pairs with the release by which the consumer dropped its reference, since use_count() orders nothing.
  std::atomic_thread_fence(std::memory_order_acquire);
  return found ? found : entries_.emplace_back(std::make_shared<Entry>(Entry{Picture(format_, allocate_)}));
}

}  // namespace rdv
