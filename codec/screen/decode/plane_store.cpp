#include "codec/screen/decode/plane_store.h"

#include <algorithm>
#include <cstring>

#include "codec/common/prefetch.h"

namespace rdv::screen {
namespace {

constexpr size_t kTileRowBytes = kTileSide * sizeof(uint32_t);

// A thread usually goes on to the same rows of the next tile, which the hardware prefetcher does not foresee.
template <size_t kBytes>
void copyRows(uint8_t* to, const uint8_t* from, ptrdiff_t stride, int rows) {
  for (int y = 0; y < rows; ++y, to += stride, from += stride) {
    for (size_t x = 0; x < kBytes; x += kCacheLine) {
      prefetch(from + x + kTileRowBytes);
      prefetch(to + x + kTileRowBytes);
    }
    std::memcpy(to, from, kBytes);
  }
}

}  // namespace

PlaneStore::PlaneStore(const PlaneGeometry& plane) : plane_(plane) {}

void PlaneStore::startFrame(bool key) {
  ++version_;
  Buffer& next = buffers_[kThisFrame];
  // A key frame empties the reference slots, so one of their buffers can be reused.
  for (int slot = kFirstSlot; slot < kReferences && key && next.words == nullptr; ++slot)
    std::swap(next, buffers_[slot]);
  if (next.words != nullptr) return;
  next.words = allocateHost(size_t{plane_.stride} * plane_.height);
  next.versions.assign(plane_.tiles(), 0);
}

void PlaneStore::finishFrame(int keptSlot) {
  std::swap(buffers_[kThisFrame], buffers_[kPreviousFrame]);
  if (keptSlot >= 0) std::swap(buffers_[kThisFrame], buffers_[kFirstSlot + keptSlot]);
}

bool PlaneStore::isStale(int tile) const {
  return buffers_[kThisFrame].versions[tile] != buffers_[kPreviousFrame].versions[tile];
}

void PlaneStore::refreshTile(int tile) {
  if (!isStale(tile)) return;
  copy(PlaneSize::of(plane_).tile(tile), kPreviousFrame, 0, 0);
  buffers_[kThisFrame].versions[tile] = buffers_[kPreviousFrame].versions[tile];
}

void PlaneStore::copy(const Region& area, int reference, int dx, int dy) const {
  uint8_t* to = at(kThisFrame, area.x, area.y);
  const uint8_t* from = at(reference, area.x + dx, area.y + dy);
  const size_t bytes = static_cast<size_t>(area.width) * wordBytes();
  if (bytes == kCacheLine) {
    copyRows<kCacheLine>(to, from, stride(), area.height);
  } else if (bytes == kTileRowBytes) {
    copyRows<kTileRowBytes>(to, from, stride(), area.height);
  } else {
    copyRowsWithPrefetch(to, stride(), from, stride(), bytes, area.height);
  }
}

void PlaneStore::fill(const Region& area, uint32_t word) const {
  for (int y = area.y; y < area.y + area.height; ++y) {
    uint8_t* row = at(kThisFrame, area.x, y);
    if (wordBytes() == 4) {
      std::fill_n(reinterpret_cast<uint32_t*>(row), area.width, word);
    } else if (wordBytes() == 2) {
      std::fill_n(reinterpret_cast<uint16_t*>(row), area.width, static_cast<uint16_t>(word));
    } else {
      std::memset(row, static_cast<int>(word), area.width);
    }
  }
}

}  // namespace rdv::screen
