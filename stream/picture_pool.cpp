#include "stream/picture_pool.h"

#include <algorithm>
#include <atomic>

#include "core/picture/bands.h"

namespace rdv {
namespace {

void copyBands(const PictureFormat& format, const PictureView& from, const MutablePictureView& to,
               std::span<const uint8_t> bands) {
  for (size_t band = 0; band < bands.size(); ++band) {
    for (int plane = 0; bands[band] != 0 && plane < format.planes(); ++plane) {
      const auto [first, end] = rowsOfBand(format, plane, band);
      for (int y = first; y < end; ++y) std::copy_n(from.row(plane, y), format.rowBytes(plane), to.row(plane, y));
    }
  }
}

}  // namespace

void PicturePool::noteChanges(const PictureFormat& format, const Changes& changes) {
  ++frames_;
  if (format != format_) {
    entries_.clear();
    format_ = format;
    lastChange_.assign(bandCount(format_), frames_);
    staleBands_.resize(bandCount(format_));
  } else if (!changes) {
    std::ranges::fill(lastChange_, frames_);
  } else {
    for (const Region& region : *changes) {
      std::fill(lastChange_.begin() + region.y / kBandRows,
                lastChange_.begin() + (region.y + region.height - 1) / kBandRows + 1, frames_);
    }
  }
}

std::shared_ptr<const Picture> PicturePool::keep(const Frame& frame, const Changes& changes) {
  noteChanges(frame.video->format, changes);
  const std::shared_ptr<Entry> entry = findUnusedEntry();
  std::ranges::transform(lastChange_, staleBands_.begin(), [&](uint64_t last) { return last > entry->frame ? 1 : 0; });
  if (frame.source) {
    frame.source->packInto(entry->picture.mutableView(), staleBands_);
  } else if (changes) {
    copyBands(format_, frame.picture, entry->picture.mutableView(), staleBands_);
  } else {
    copyPixels(format_, frame.picture, entry->picture.mutableView());
  }
  entry->frame = frames_;
  return {entry, &entry->picture};
}

std::shared_ptr<Picture> PicturePool::lend(const PictureFormat& format) {
  noteChanges(format, std::nullopt);
  const std::shared_ptr<Entry> entry = findUnusedEntry();
  entry->frame = frames_;
  return {entry, &entry->picture};
}

// Returns the newest unused picture, since it needs the fewest bands copied. If all are in use, it allocates one.
std::shared_ptr<PicturePool::Entry> PicturePool::findUnusedEntry() {
  std::shared_ptr<Entry> found;
  for (const std::shared_ptr<Entry>& entry : entries_) {
    if (entry.use_count() == 1 && (!found || entry->frame > found->frame)) found = entry;
  }
  // This pairs with the release by which the consumer dropped its reference, since use_count() orders nothing.
  std::atomic_thread_fence(std::memory_order_acquire);
  return found ? found : entries_.emplace_back(std::make_shared<Entry>(Entry{Picture(format_, allocate_)}));
}

}  // namespace rdv
