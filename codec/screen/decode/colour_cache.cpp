#include "codec/screen/decode/colour_cache.h"

#include <utility>

namespace rdv::screen {
namespace {

constexpr size_t kMaxChanges = 16384;  // With more, a full copy is no slower.

}  // namespace

void ColourCache::apply(std::span<const ColourCacheUpdate> updates) {
  if (changes_.size() + updates.size() > kMaxChanges) base_.reset();
  const bool lists = !base_.expired();
  uint32_t* words = words_.data();
  for (const ColourCacheUpdate update : updates) {
    // Most updates change nothing. Writing them would take the entry from the caches of the other threads.
    if (words[update.cacheIndex] == update.word) continue;
    words[update.cacheIndex] = update.word;
    if (lists) changes_.push_back(update);
  }
}

void ColourCache::clear() {
  base_.reset();
  words_.assign(kColourCacheSize, 0);
}

ColourCache::Snapshot ColourCache::snapshot() {
  std::shared_ptr<const Words> base = base_.lock();
  if (!base) {
    base = std::make_shared<Words>(words_);
    bases_.push_back(base);
    base_ = base;
    changes_.clear();
  }
  return {base, changes_};
}

void ColourCache::restore(const Snapshot& snapshot) {
  const Words& base = *snapshot.base;
  if (std::exchange(base_, {}).lock() == snapshot.base) {
    for (const ColourCacheUpdate change : changes_) words_[change.cacheIndex] = base[change.cacheIndex];
  } else {
    words_ = base;
  }
  for (const ColourCacheUpdate change : snapshot.changes) words_[change.cacheIndex] = change.word;
  changes_ = snapshot.changes;
  base_ = snapshot.base;
}

uint64_t ColourCache::sharedBytes() {
  std::erase_if(bases_, [](const std::weak_ptr<const Words>& base) { return base.expired(); });
  return uint64_t{bases_.size()} * kBytes;
}

}  // namespace rdv::screen
