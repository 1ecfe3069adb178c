#include "pipeline/edit/motion_detector.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

namespace rdv {
namespace {

// A caret or the digits of a clock fit into this, in a picture of up to 1080 rows. It grows with a higher one.
constexpr int kSmallWidth = 96;
constexpr int kSmallHeight = 40;
constexpr int kUsualRows = 1080;
constexpr Nanoseconds kMinTickPeriod = 250 * kOneMillisecond;
constexpr size_t kRememberedChanges = 64;

// Returns the offsets of the first and the last byte in which two rows differ. They must differ somewhere.
std::pair<ptrdiff_t, ptrdiff_t> findDifference(const uint8_t* a, const uint8_t* b, ptrdiff_t size) {
  constexpr ptrdiff_t kBlock = 32;  // Comparing blocks first is several times as fast.
  ptrdiff_t first = 0;
  ptrdiff_t end = size;
  while (first + kBlock <= size && std::memcmp(a + first, b + first, kBlock) == 0) first += kBlock;
  while (end >= kBlock && std::memcmp(a + end - kBlock, b + end - kBlock, kBlock) == 0) end -= kBlock;
  while (a[first] == b[first]) ++first;
  while (a[end - 1] == b[end - 1]) --end;
  return {first, end - 1};
}

}  // namespace

bool MotionDetector::isActive(const Frame& frame) {
  const bool resized = !previous_ || frame.video->format != format_;
  if (resized) {
    format_ = frame.video->format;
    previous_.emplace(format_);
    converted_.reset();
    recent_.clear();
  } else if (frame.repeat) {
    return false;
  }
  PictureView picture = frame.picture;
  if (picture.data[0] == nullptr) {
    if (!converted_) converted_.emplace(format_);
    frame.source->packInto(converted_->mutableView(), {});
    picture = converted_->view();
  }
  bool active = resized;
  for (const Region& region : takeChanges(picture)) active = !isTicking(region, frame.start) || active;
  return active;
}

std::vector<Region> MotionDetector::takeChanges(const PictureView& picture) {
  std::vector<std::pair<int, int>> rows(format_.height, {format_.width, 0});  // the changed columns of each
  for (int index = 0; index < format_.planes(); ++index) {
    const PlaneLayout& plane = format_.layout.planes[index];
    const auto toColumn = [&](ptrdiff_t byte) { return static_cast<int>(byte / plane.wordBytes) << plane.shiftX; };
    for (int y = 0; y < format_.planeHeight(index); ++y) {
      const std::span now(picture.row(index, y), format_.rowBytes(index));
      const std::span before(previous_->mutableView().row(index, y), now.size());
      if (std::memcmp(now.data(), before.data(), now.size()) == 0) continue;
      const auto [first, last] = findDifference(now.data(), before.data(), std::ssize(now));
      std::memcpy(&before[first], &now[first], last + 1 - first);
      auto& [left, right] = rows[y << plane.shiftY];
      left = plane.palette ? 0 : std::min(left, toColumn(first));
      right = plane.palette ? kMaxSide : std::max(right, toColumn(last) + (1 << plane.shiftX));
    }
  }
  // The rows of one glyph may have a few unchanged ones between them.
  constexpr int kMaxHole = 8;
  std::vector<Region> regions;
  for (int y = 0; y < format_.height; ++y) {
    const auto [left, right] = rows[y];
    if (left >= right) continue;
    if (regions.empty() || y > regions.back().y + regions.back().height + kMaxHole)
      regions.push_back({left, y, right - left, 1});
    Region& box = regions.back();
    const int x = std::min(box.x, left);
    box = {x, box.y, std::max(box.x + box.width, right) - x, y + 1 - box.y};
  }
  return regions;
}

bool MotionDetector::isTicking(const Region& region, Nanoseconds time) {
  const int rows = std::max(format_.height, kUsualRows);
  if (region.width * kUsualRows > kSmallWidth * rows || region.height * kUsualRows > kSmallHeight * rows) return false;
  const Region centre{region.x + region.width / 2, region.y + region.height / 2, 1, 1};
  const auto earlier = std::ranges::find_if(
      recent_, [&](const SmallChange& change) { return !isEmpty(intersection(change.region, centre)); });
  const bool ticks = earlier != recent_.end() && time - earlier->time >= kMinTickPeriod;
  recent_.push_front({region, time});
  recent_.resize(std::min(recent_.size(), kRememberedChanges));
  return ticks;
}

}  // namespace rdv
