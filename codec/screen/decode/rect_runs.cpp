#include "codec/screen/decode/rect_runs.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

namespace rdv::screen {
namespace {

// A counting sort. `starts` gets where each group begins, and the end; a group of -1 is left out.
template <class Item, class Group>
void gather(const std::vector<Item>& items, int groups, const Group& groupOf, std::vector<Item>& sorted,
            std::vector<uint32_t>& starts) {
  starts.assign(groups + 1, 0);
  for (const Item& item : items) {
    if (const int group = groupOf(item); group >= 0) ++starts[group];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  sorted.resize(starts.back());
  for (const Item& item : items) {
    if (const int group = groupOf(item); group >= 0) sorted[--starts[group]] = item;
  }
}

}  // namespace

void RectRuns::build(const PlaneSize& size, std::span<const Rect> rects, const PlaneSymbols& symbols) {
  found_.clear();
  within_.clear();
  waits_.assign(rects.empty() ? 0 : size.tiles, 0);
  if (rects.empty()) return;
  // The last rectangle counts, so going backwards the first to reach a word has it.
  for (auto rect = rects.rbegin(); rect != rects.rend(); ++rect) {
    for (int x = rect->x & -kTileSide; x < rect->x + rect->width; x += kTileSide) {
      const uint64_t columns = bitRange(std::max(rect->x - x, 0), std::min(rect->x + rect->width - x, kTileSide));
      for (int y = rect->y; y < rect->y + rect->height; ++y) {
        const int tile = size.tileAt(x, y);
        if (std::exchange(symbols.touched[tile], uint8_t{1}) == 0) symbols.covered[tile] = {};
        if (rect->vector.reference == kThisFrame) waits_[tile] = 1;
        uint64_t& covered = symbols.covered[tile][y % kTileSide];
        for (uint64_t left = columns & ~covered; left != 0;) {
          const int first = lowestBit(left);
          const int length = std::countr_one(left >> first);
          found_.push_back({static_cast<uint16_t>(x + first), static_cast<uint16_t>(y), static_cast<uint32_t>(length), rect->vector});
          left &= ~bitRange(first, first + length);
        }
        covered |= columns;
      }
    }
  }
  gather(found_, size.tiles, [&](const Run& run) { return run.vector.reference == kThisFrame ? -1 : size.tileAt(run.x, run.y); },
         across_, tileStarts_);
  gather(found_, size.height, [](const Run& run) { return run.vector.reference == kThisFrame ? int{run.y} : -1; }, within_,
         rowStarts_);
  // Within a row, order matters only to a run whose source is in that row.
  for (int y = 0; y < size.height; ++y) {
    const std::span row(within_.data() + rowStarts_[y], within_.data() + rowStarts_[y + 1]);
    const auto sameRow = std::ranges::partition(row, [](const Run& run) { return run.vector.dy != 0; });
    std::ranges::sort(sameRow, {}, &Run::x);
  }
}

void RectRuns::paintTile(const PlaneStore& store, int tile) const {
  for (uint32_t i = tileStarts_[tile]; i < tileStarts_[tile + 1]; ++i) {
    const auto [x, y, length, vector] = across_[i];
    std::memcpy(store.at(kThisFrame, x, y), store.at(static_cast<int>(vector.reference), x + vector.dx, y + vector.dy),
                size_t{length} * store.wordBytes());
  }
}

void RectRuns::resolve(const PlaneStore& store) const {
  for (const auto [x, y, length, vector] : within_) {
    uint8_t* to = store.at(kThisFrame, x, y);
    const uint8_t* from = store.at(kThisFrame, x + vector.dx, y + vector.dy);
    const size_t bytes = size_t{length} * store.wordBytes();
    if (from + bytes <= to) {
      std::memcpy(to, from, bytes);
    } else {
      for (size_t i = 0; i < bytes; ++i) to[i] = from[i];  // repeats itself
    }
  }
}

}  // namespace rdv::screen
