#include "jobs/diff/timeline.h"

#include <algorithm>

namespace rdv::diff {

Timeline::Timeline(std::vector<ShownPicture> pictures, Nanoseconds settleTime)
    : pictures_(std::move(pictures)), settleTime_(settleTime) {
  joinAndIndex();
}

bool Timeline::rests(Position position) const {
  const ShownPicture& picture = pictures_[position];
  return picture.inPart && (picture.duration() >= settleTime_ || position == size() - 1);
}

Position Timeline::nextResting(Position position) const {
  const auto next = std::ranges::upper_bound(resting_, position);
  return next == resting_.end() ? size() : *next;
}

std::optional<Position> Timeline::findFirst(uint64_t key, Stretch stretch) const {
  const auto found = std::ranges::lower_bound(byKey_, std::pair(key, stretch.first));
  if (found == byKey_.end() || found->first != key || found->second >= stretch.end) return std::nullopt;
  return found->second;
}

std::optional<Position> Timeline::findLast(uint64_t key, Stretch stretch) const {
  const auto after = std::ranges::lower_bound(byKey_, std::pair(key, stretch.end));
  if (after == byKey_.begin() || after[-1].first != key || after[-1].second < stretch.first) return std::nullopt;
  return after[-1].second;
}

void Timeline::applyDecodedKeys(const DecodedKeys& keys) {
  for (ShownPicture& picture : pictures_) {
    const auto found = picture.decoded ? keys.end() : keys.find(picture.key);
    if (found == keys.end()) continue;
    picture.key = found->second;
    picture.decoded = true;
  }
  joinAndIndex();
}

void Timeline::joinAndIndex() {
  for (const ShownPicture& picture : std::exchange(pictures_, {})) appendPicture(pictures_, picture);
  resting_.clear();
  byKey_.clear();
  for (Position position = 0; position < size(); ++position) {
    if (rests(position)) resting_.push_back(position);
    byKey_.emplace_back(pictures_[position].key, position);
  }
  std::ranges::sort(byKey_);
}

void appendPicture(std::vector<ShownPicture>& pictures, const ShownPicture& picture) {
  if (pictures.empty() || pictures.back().key != picture.key) {
    pictures.push_back(picture);
    return;
  }
  pictures.back().end = picture.end;
  pictures.back().inPart = pictures.back().inPart || picture.inPart;
}

}  // namespace rdv::diff
