#include "player/play/picture_cache.h"

namespace rdv::player {

void PictureCache::setFocus(Focus focus) {
  {
    const std::lock_guard lock(mutex_);
    if (std::exchange(focus_, focus) == focus) return;
  }
  nudge();
}

void PictureCache::nudge() {
  const std::lock_guard lock(mutex_);
  hasNews_ = true;
  changed_.notify_one();
}

std::shared_ptr<const CachedPicture> PictureCache::find(int64_t number) const {
  std::shared_ptr<const CachedPicture> picture = findUpTo(number);
  return picture && picture->number == number ? picture : nullptr;
}

std::shared_ptr<const CachedPicture> PictureCache::findUpTo(int64_t number) const {
  const std::lock_guard lock(mutex_);
  const auto after = pictures_.upper_bound(number);
  return after == pictures_.begin() ? nullptr : std::prev(after)->second;
}

std::optional<Focus> PictureCache::focus() const {
  const std::lock_guard lock(mutex_);
  return focus_;
}

bool PictureCache::awaitFocus(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [&] { return hasNews_; });
  hasNews_ = false;
  return !stop.stop_requested();
}

void PictureCache::put(std::shared_ptr<const CachedPicture> picture) {
  const std::lock_guard lock(mutex_);
  pictures_.emplace(picture->number, std::move(picture));
}

bool PictureCache::evictOneOutside(int64_t first, int64_t last) {
  decltype(pictures_)::node_type dropped;  // It is declared first, so that it is freed after the lock is released.
  const std::lock_guard lock(mutex_);
  if (pictures_.empty()) return false;
  if (pictures_.rbegin()->first > last) {
    dropped = pictures_.extract(std::prev(pictures_.end()));
  } else if (pictures_.begin()->first < first) {
    dropped = pictures_.extract(pictures_.begin());
  }
  return !dropped.empty();
}

}  // namespace rdv::player
