#include "stream/picture_pool.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

namespace rdv {
namespace {

void copyRegions(const PictureFormat& format, const PictureView& from, const MutablePictureView& to,
                 std::span<const Region> regions) {
  forEachStrip(format, regions, [&](int plane, const Region& words) {
    const size_t word = format.layout.planes[plane].wordBytes;
    for (int y = words.y; y < words.y + words.height; ++y)
      std::memcpy(to.row(plane, y) + words.x * word, from.row(plane, y) + words.x * word, words.width * word);
  });
}

}  // namespace

PicturePool::PicturePool(Allocator allocate)
    : PicturePool([allocate](const PictureFormat& format) { return Picture(format, allocate); }) {}

std::shared_ptr<const Picture> PicturePool::keep(const Frame& frame, const Changes& changes) {
  const PictureFormat& format = frame.video->format;
  // The caller's regions may overlap, which those of a ChangeMap never do.
  ChangeMap changed(format);
  if (changes && format == format_) {
    for (const Region& region : *changes) changed.mark(region);
  } else {
    changed.mark(wholePicture(format));
  }
  const std::vector<Region> regions = changed.regions();
  const std::shared_ptr<Picture> picture = lendExcept(format, regions);
  if (!frame.source) {
    copyRegions(format, frame.picture, picture->mutableView(), regions);
  } else if (!regions.empty()) {
    frame.source->packInto(picture->mutableView(), regions);
  }
  return picture;
}

std::shared_ptr<Picture> PicturePool::lend(const PictureFormat& format) {
  const Region whole = wholePicture(format);
  return lendExcept(format, {&whole, 1});
}

std::shared_ptr<Picture> PicturePool::lendExcept(const PictureFormat& format, std::span<const Region> regions) {
  if (format != format_) {
    entries_.clear();
    format_ = format;
  }
  moveUnusedEntryToFront();
  Entry& entry = *entries_.front();
  ChangeMap stale = std::exchange(entry.stale, ChangeMap(format));
  for (const Region& region : regions) {
    stale.clear(region);
    noteChange(region);
  }
  // If anything is stale, the entry was not the newest, and the newest now comes second.
  if (entries_.size() > 1)
    copyRegions(format, entries_[1]->picture.view(), entry.picture.mutableView(), stale.regions());
  return {entries_.front(), &entry.picture};
}

void PicturePool::noteChange(const Region& region) {
  for (const std::shared_ptr<Entry>& entry : std::span(entries_).subspan(1)) entry->stale.mark(region);
}

// Takes the newest unused picture, since it has the least to be copied. If all are in use, it allocates one.
void PicturePool::moveUnusedEntryToFront() {
  auto found = std::ranges::find_if(entries_, [](const auto& entry) { return entry.use_count() == 1; });
  // This pairs with the release by which the consumer dropped its reference, since use_count() orders nothing.
  std::atomic_thread_fence(std::memory_order_acquire);
  if (found == entries_.end()) {
    found = entries_.insert(found, std::make_shared<Entry>(Entry{makePicture_(format_), ChangeMap(format_)}));
    (*found)->stale.mark(wholePicture(format_));
  }
  std::rotate(entries_.begin(), found, found + 1);
}

}  // namespace rdv
