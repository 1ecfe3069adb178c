#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "codec/screen/format/rans.h"

// Counts tokens for a CPU thread. Threads share each frame's histogram, so this counts on its own over several
// segments, and adds to the histogram only when the frame changes and at the end.
namespace rdv::screen {

class TokenCounter {
 public:
  // NOLINTNEXTLINE(modernize-use-equals-default): most passes count nothing, and must not pay for clearing `counts_`.
  TokenCounter() {}
  TokenCounter(const TokenCounter&) = delete;
  TokenCounter& operator=(const TokenCounter&) = delete;
  ~TokenCounter() { flush(); }

  void add(uint32_t* histogram, std::span<const Symbol> symbols);

 private:
  void flush();

  uint32_t* histogram_ = nullptr;
  std::array<uint32_t, Symbol::kNoEntry + 1> counts_;  // They are valid while there is a histogram.
};

}  // namespace rdv::screen
