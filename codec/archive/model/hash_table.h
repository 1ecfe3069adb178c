#pragma once

#include <cstdint>

#include "codec/common/prefetch.h"
#include "core/runtime/runtime.h"

namespace rdv::archive {

// A table of 2^bits entries that start as zeros. The highest bits of a hash pick the entry.
template <class Entry>
class HashTable {
 public:
  explicit HashTable(int bits) : shift_(64 - bits), block_(allocateHost(sizeof(Entry) << bits)) {}

  [[nodiscard]] Entry& operator[](uint64_t hash) const {
    return reinterpret_cast<Entry*>(block_.get())[hash >> shift_];
  }
  // Returns the first entry of the aligned group that holds the hash's own. The size is a power of 2.
  [[nodiscard]] Entry* groupOf(uint64_t hash, uint64_t size) const { return &(*this)[hash & ~((size - 1) << shift_)]; }

 private:
  int shift_;
  rdv::Block block_;
};

}  // namespace rdv::archive
