#include "codec/screen/decode/record_pool.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace rdv::screen {

void RecordPool::reserve(size_t wanted, size_t minGrowth) {
  if (available() >= wanted) return;
  const size_t pages = (std::max(wanted - available(), minGrowth) + kPageRecords - 1) / kPageRecords;
  const size_t added = pages * kPageRecords;
  const size_t before = counts_.size();
  // All that can fail comes first. It also means that `release` never allocates.
  pages_.reserve(pages_.size() + pages);
  counts_.reserve(before + added);
  free_.reserve(before + added);
  uint8_t* block = blocks_.emplace_back(allocateHost(added * recordBytes_)).get();
  for (size_t page = 0; page < pages; ++page) pages_.push_back(block + page * kPageRecords * recordBytes_);
  counts_.resize(before + added);
  free_.resize(free_.size() + added);
  const std::span fresh = std::span(free_).last(added);
  std::iota(fresh.begin(), fresh.end(), static_cast<uint32_t>(before));
}

std::span<const uint32_t> RecordPool::take(size_t count) {
  return std::span(free_).subspan(std::exchange(taken_, taken_ + count), count);
}

void RecordPool::reclaimUncounted() {
  const auto end = free_.begin() + static_cast<ptrdiff_t>(std::exchange(taken_, 0));
  free_.erase(std::remove_if(free_.begin(), end, [this](uint32_t id) { return isRetained(id); }), end);
}

}  // namespace rdv::screen
