#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include "core/runtime/runtime.h"

// Hands out small records of one size, which are known by number, and takes them back by deferred reference counting.
// Most records die young, so a new one has no count. From time to time the owner retains those that it still needs, and
// then calls reclaimUncounted. Threads may retain or release different records at once.
namespace rdv::screen {

class RecordPool {
 public:
  // What the pool needs for each record, besides its bytes.
  static constexpr size_t kOverheadBytes = 2 * sizeof(uint32_t);

  static constexpr size_t kMaxReleased = 64;

  explicit RecordPool(size_t recordBytes) : recordBytes_(recordBytes) {}

  [[nodiscard]] uint8_t* at(uint32_t id) const { return pages_[id / kPageRecords] + id % kPageRecords * recordBytes_; }

  [[nodiscard]] size_t available() const { return freeEnd_ - taken_; }
  [[nodiscard]] uint64_t bytesInUse() const {
    return uint64_t{counts_.size() - available()} * (recordBytes_ + kOverheadBytes);
  }

  // Unless `wanted` records are available, allocates those that are lacking, and at least `minGrowth`.
  void reserve(size_t wanted, size_t minGrowth);
  // Takes that many of the available records. The list lasts until the pool next changes.
  std::span<const uint32_t> take(size_t count);

  // Returns whether this is the record's first reference.
  bool retain(uint32_t id) { return counts_[id]++ == 0; }
  // Frees the records that have been taken since the last call, unless they have been retained.
  void reclaimUncounted();
  // Drops a reference to each of at most kMaxReleased records, and frees those that have none left. Nothing may have
  // been taken since reclaimUncounted.
  void release(std::span<const uint32_t> ids);
  [[nodiscard]] bool isRetained(uint32_t id) const { return counts_[id] != 0; }

 private:
  static constexpr uint32_t kPageRecords = 16;

  size_t recordBytes_;
  std::vector<Block> blocks_;
  std::vector<uint8_t*> pages_;  // where each run of kPageRecords records starts
  std::vector<uint32_t> counts_;
  std::vector<uint32_t> free_;  // It has room for all records.
  std::atomic<size_t> freeEnd_ = 0;
  size_t taken_ = 0;  // This many at the front of `free_` have been handed out.
};

}  // namespace rdv::screen
