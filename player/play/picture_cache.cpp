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
  fresh_ = true;
  changed_.notify_one();
}

std::shared_ptr<const CachedPicture> PictureCache::find(int64_t picture) const {
  std::shared_ptr<const CachedPicture> shot = findUpTo(picture);
  return shot && shot->picture == picture ? shot : nullptr;
}

std::shared_ptr<const CachedPicture> PictureCache::findUpTo(int64_t picture) const {
  const std::lock_guard lock(mutex_);
  const auto after = shots_.upper_bound(picture);
  return after == shots_.begin() ? nullptr : std::prev(after)->second;
}

std::optional<Focus> PictureCache::focus() const {
  const std::lock_guard lock(mutex_);
  return focus_;
}

bool PictureCache::awaitFocus(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [&] { return fresh_; });
  fresh_ = false;
  return !stop.stop_requested();
}

void PictureCache::put(std::shared_ptr<const CachedPicture> shot) {
  const std::lock_guard lock(mutex_);
  shots_.emplace(shot->picture, std::move(shot));
}

bool PictureCache::dropOneOutside(int64_t first, int64_t last) {
  decltype(shots_)::node_type dropped;  // freed after the lock
  const std::lock_guard lock(mutex_);
  if (shots_.empty()) return false;
  if (shots_.rbegin()->first > last) {
    dropped = shots_.extract(std::prev(shots_.end()));
  } else if (shots_.begin()->first < first) {
    dropped = shots_.extract(shots_.begin());
  }
  return !dropped.empty();
}

}  // namespace rdv::player
