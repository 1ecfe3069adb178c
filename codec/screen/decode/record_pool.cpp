#include "codec/screen/decode/record_pool.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace rdv::screen {

void RecordPool::reserve(size_t wanted, size_t minGrowth) {
  if (available() >= wanted) return;
  const size_t pages = (std::max(wanted - available(), minGrowth) + kPageRecords - 1) / kPageRecords;
  const size_t added = pages * kPageRecords;
  const size_t before = counts_.size();
  // All that can fail comes first.
  pages_.reserve(pages_.size() + pages);
  counts_.reserve(before + added);
  free_.reserve(before + added);
  uint8_t* block = blocks_.emplace_back(allocateHost(added * recordBytes_)).get();
  for (size_t page = 0; page < pages; ++page) pages_.push_back(block + page * kPageRecords * recordBytes_);
  counts_.resize(before + added);
  free_.resize(before + added);
  const std::span fresh = std::span(free_).subspan(freeEnd_.fetch_add(added), added);
  std::iota(fresh.begin(), fresh.end(), static_cast<uint32_t>(before));
}

std::span<const uint32_t> RecordPool::take(size_t count) {
  return std::span(free_).subspan(std::exchange(taken_, taken_ + count), count);
}

void RecordPool::reclaimUncounted() {
  uint32_t* const ids = free_.data();
  size_t kept = 0;
  for (size_t i = 0; i < taken_; ++i) {
    ids[kept] = ids[i];
    kept += isRetained(ids[i]) ? 0 : 1;
  }
  if (kept != taken_) freeEnd_ = std::copy(ids + taken_, ids + freeEnd_, ids + kept) - ids;
  taken_ = 0;
}

void RecordPool::release(std::span<const uint32_t> ids) {
  std::array<uint32_t, kMaxReleased> freed;
  size_t count = 0;
  for (const uint32_t id : ids) {
    freed[count] = id;
    count += --counts_[id] == 0 ? 1 : 0;
  }
  if (count != 0) std::copy_n(freed.begin(), count, &free_[freeEnd_.fetch_add(count)]);
}

}  // namespace rdv::screen
