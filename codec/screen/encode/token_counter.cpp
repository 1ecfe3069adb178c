#include "codec/screen/encode/token_counter.h"

#include <atomic>

namespace rdv::screen {

void TokenCounter::add(uint32_t* histogram, std::span<const Symbol> symbols) {
  if (histogram != histogram_) {
    flush();
    counts_.fill(0);
    histogram_ = histogram;
  }
#pragma GCC unroll 4
  for (const Symbol symbol : symbols) ++counts_[symbol.entry()];
}

void TokenCounter::flush() {
  constexpr int kGroup = 8;  // Most groups of entries are empty.
  static_assert(kEntries % kGroup == 0);
  for (int first = 0; first < kEntries && histogram_ != nullptr; first += kGroup) {
    uint32_t any = 0;
    for (int entry = first; entry < first + kGroup; ++entry) any |= counts_[entry];
    for (int entry = first; any != 0 && entry < first + kGroup; ++entry) {
      if (counts_[entry] != 0) std::atomic_ref(histogram_[entry]).fetch_add(counts_[entry], std::memory_order_relaxed);
    }
  }
}

}  // namespace rdv::screen
