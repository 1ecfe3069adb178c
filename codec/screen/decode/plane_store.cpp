#include "codec/screen/decode/plane_store.h"

#include <algorithm>
#include <utility>

namespace rdv::screen {
namespace {

// A block of this size fills two huge pages.
constexpr size_t kGrowthBytes = (4 << 20) - (64 << 10);

}  // namespace

PlaneStore::PlaneStore(const PlaneGeometry& plane, bool roomy, TaskGroup& group)
    : group_(group),
      size_(PlaneSize::of(plane)),
      wordBytes_(plane.layout.wordBytes),
      rowGrowth_(roomy ? std::min<size_t>(size_.tilesX * size_.height, kGrowthBytes / kTileSide / wordBytes_)
                       : size_.tiles),
      tileGrowth_(roomy ? rowGrowth_ / 16 * wordBytes_ : size_.tiles / 2),
      rows_(static_cast<size_t>(kTileSide) * wordBytes_),
      pictures_(static_cast<size_t>(kReferences) * size_.tiles, kNoIndex),
      retained_(pictures_),
      seen_(size_.tiles, kNoIndex) {}

std::span<const uint32_t> PlaneStore::startFrame(bool key, std::span<const int> tiles, size_t rows) {
  if (key) std::ranges::fill(pictures_, kNoIndex);
  if (rows_.available() < rows || tiles_.available() < tiles.size()) {
    collectGarbage();
    // Without some to spare, the next frame would have to collect again.
    rows_.reserve(rows + rowGrowth_ / 2, rowGrowth_);
    tiles_.reserve(tiles.size() + tileGrowth_ / 2, tileGrowth_);
  }
  const std::span<const uint32_t> ids = tiles_.take(tiles.size());
  for (size_t i = 0; i < tiles.size(); ++i) pictures_[tiles[i]] = ids[i];
  return rows_.take(rows);
}

void PlaneStore::finishFrame(int keptSlot) {
  if (keptSlot >= 0) std::ranges::copy(picture(kPreviousFrame), picture(kFirstSlot + keptSlot).begin());
  std::ranges::copy(picture(kThisFrame), picture(kPreviousFrame).begin());
}

uint64_t PlaneStore::takeChangedRows(int tile) {
  const uint32_t before = std::exchange(seen_[tile], pictures_[tile]);
  const uint64_t valid = bitRange(0, size_.tile(tile).height);
  if (before == kNoIndex) return valid;
  const RowIds& old = rowsIn(before);
  const RowIds& ids = rowsIn(pictures_[tile]);
  std::array<uint8_t, kTileSide> differs;
  for (int y = 0; y < kTileSide; ++y) differs[y] = ids[y] != old[y] ? 1 : 0;
  uint64_t changed = 0;
  // The multiplication gathers the lowest bits of eight bytes.
  for (int y = 0; y < kTileSide; y += 8) changed |= loadAligned<uint64_t>(&differs[y]) * 0x0102040810204080 >> 56 << y;
  return changed & valid;
}

PlaneStore::Snapshot PlaneStore::snapshot() {
  const Snapshot& snapshot = snapshots_.emplace_back(std::make_shared<std::vector<uint32_t>>(pictures_));
  for (size_t place = 0; place < pictures_.size(); ++place) retain(pictures_[place], place);
  return snapshot;
}

uint64_t PlaneStore::bytesInUse() {
  collectGarbage();
  return rows_.bytesInUse() + tiles_.bytesInUse() + uint64_t{snapshots_.size()} * pictures_.size() * sizeof(uint32_t);
}

std::span<const uint32_t> PlaneStore::validRows(uint32_t id, size_t place) const {
  return std::span(rowsIn(id)).first(size_.tile(static_cast<int>(place % size_.tiles)).height);
}

void PlaneStore::retain(uint32_t id, size_t place) {
  if (id == kNoIndex || !tiles_.retain(id)) return;
  for (const uint32_t row : validRows(id, place)) rows_.retain(row);
}

void PlaneStore::release(uint32_t id, size_t place) {
  if (id == kNoIndex) return;
  tiles_.release({&id, 1});
  if (!tiles_.isRetained(id)) rows_.release(validRows(id, place));
}

template <class Visit>
void PlaneStore::forPlaces(const Visit& visit) {
  const auto visitColumn = [&](size_t column) {
    for (size_t place = column; place < pictures_.size(); place += size_.tilesX) visit(place);
  };
  group_.forEach(size_.tilesX, std::cref(visitColumn));
}

// Brings the counts up to date, which takes work only for the tiles that have changed since the last time.
void PlaneStore::collectGarbage() {
  const auto inUse = [](const Snapshot& snapshot) { return snapshot.use_count() > 1; };
  const std::span dropped(std::partition(snapshots_.begin(), snapshots_.end(), inUse), snapshots_.end());
  forPlaces([&](size_t place) {
    if (pictures_[place] != retained_[place]) retain(pictures_[place], place);
  });
  rows_.reclaimUncounted();
  tiles_.reclaimUncounted();
  forPlaces([&](size_t place) {
    if (pictures_[place] != retained_[place]) release(retained_[place], place);
    for (const Snapshot& snapshot : dropped) release((*snapshot)[place], place);
  });
  retained_ = pictures_;
  snapshots_.resize(snapshots_.size() - dropped.size());
  // A number that is free may come back with other words.
  for (uint32_t& id : seen_) {
    if (id != kNoIndex && !tiles_.isRetained(id)) id = kNoIndex;
  }
}

}  // namespace rdv::screen
