#include "stream/checkpoints.h"

#include <algorithm>
#include <utility>

namespace rdv {
namespace {

// All checkpoints together may take as much memory as this many pictures, or kMinBytes if that is more.
constexpr uint64_t kPictures = 24;
constexpr uint64_t kMinBytes = uint64_t{64} << 20;

// These are the distances between checkpoints, not counting repeats. The wide one is used until the caller first seeks
// backwards, since many callers never do.
constexpr int64_t kWideSpacing = 512;
constexpr int64_t kSpacing = 64;

constexpr int64_t kMaxStepBack = 64;  // in frames; more is a jump
constexpr int64_t kDenseFrames = 64;  // A step backwards saves each picture among this many frames before its target.

}  // namespace

const Checkpoints::Item* Checkpoints::findLast(int64_t first, int64_t end) const {
  const auto after = entries_.lower_bound(end);
  if (after == entries_.begin() || std::prev(after)->first < first) return nullptr;
  return &*std::prev(after);
}

void Checkpoints::startSeek(int64_t first, int64_t target) {
  if (target == target_ && first >= start_) return;  // The same seek goes on.
  stepsBack_ = target < target_ && target_ - target <= kMaxStepBack;
  hasGoneBack_ = hasGoneBack_ || target < target_;
  target_ = target;
  start_ = first;
  codedFrames_ = 0;
  std::erase_if(entries_,
                [&](const Item& item) { return item.second.temporary && (!stepsBack_ || item.first >= target); });
}

bool Checkpoints::isDueAfter(int64_t number, bool coded) {
  if (number >= target_) return false;
  codedFrames_ += coded ? 1 : 0;
  const int64_t left = target_ - number;
  return codedFrames_ >= (hasGoneBack_ ? kSpacing : kWideSpacing) ||
         (stepsBack_ && codedFrames_ > 0 && (left <= kDenseFrames || number - start_ >= left));
}

void Checkpoints::save(Rewinder& rewinder, int64_t number, uint64_t digest, uint64_t pictureBytes) {
  const int64_t codedFrames = std::exchange(codedFrames_, 0);
  start_ = number + 1;
  std::unique_ptr<Checkpoint> state = rewinder.save();
  if (!state) return;
  entries_[number] = {std::move(state), digest, codedFrames, codedFrames < kSpacing};
  const uint64_t maxBytes = std::min(rewinder.maxBytes(), std::max(kPictures * pictureBytes, kMinBytes));
  const auto bytes = [&] {
    uint64_t sum = rewinder.sharedBytes();
    for (const Item& item : entries_) sum += item.second.state->ownBytes();
    return sum;
  };
  while (!entries_.empty() && bytes() > maxBytes) dropLeastUseful();
}

// Drops the checkpoint that saves the least decoding. The temporary ones are about to be used, so they go last.
void Checkpoints::dropLeastUseful() {
  const auto least = std::ranges::min_element(
      entries_, {}, [](const Item& item) { return std::pair(item.second.temporary, item.second.codedFrames); });
  const int64_t codedFrames = least->second.codedFrames;
  if (const auto next = entries_.erase(least); next != entries_.end()) next->second.codedFrames += codedFrames;
}

}  // namespace rdv
