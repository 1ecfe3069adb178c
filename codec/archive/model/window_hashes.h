#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "codec/archive/model/canvas.h"
#include "codec/archive/model/kernels.h"
#include "codec/common/portable.h"

// Hashes windows of known words around the word that is being coded, each in constant time. The columns above a span
// are hashed first. A window is then a difference of two polynomial prefix sums over the columns, and another over the
// words to the left in the span's own row.
namespace rdv::archive {

struct Window {
  int column;  // an index of kColumnHeights, or kEdgeColumn for the edges instead of the words
  int left;    // how far the rows above reach to either side
  int right;
  int run;  // how many words of the same row it holds
};

class WindowHashes {
 public:
  static constexpr int kReach = 24;  // No window reaches further to either side.

  WindowHashes(const Kernels& kernels, int maxWidth)
      : kernels_(kernels),
        stride_(maxWidth + 2 * kReach + kKernelLanes),
        columns_((kColumns + 1) * stride_),
        sums_(stride_) {}

  void start(const PaddedPlane& words, const Span& span) {
    origin_ = span.first - kReach;
    const int count = span.end + kReach - origin_;
    const uint32_t* row = words.at(origin_, span.y);
    kernels_.hashColumns(row, words.stride(), count, columns_.data(), stride_);
    std::array<uint32_t, kColumns + 1> sums{};
    for (int i = 0; i < count; ++i) {
      RDV_UNROLL_FULLY
      for (int c = 0; c <= kColumns; ++c) sums[c] = sums[c] * kFactor + columns_[c * stride_ + i];
      sums_[i + 1].above = sums;
    }
    for (int i = 0; i < kReach; ++i) append(origin_ + i, row[i]);
  }

  // Gives the word at x, once it is known.
  void append(int x, uint32_t word) {
    const uint32_t spread = word * kColumnMultiplier;
    sums_[x - origin_ + 1].row = sums_[x - origin_].row * kFactor + (spread ^ spread >> 15);
  }

  [[nodiscard]] uint32_t above(const Window& window, int x) const {
    const Sums* at = &sums_[x - origin_];
    return at[window.right + 1].above[window.column] -
           at[-window.left].above[window.column] * kPowers[window.left + window.right + 1];
  }
  [[nodiscard]] uint32_t run(int length, int x) const {
    const Sums* at = &sums_[x - origin_];
    return at->row - at[-length].row * kPowers[length];
  }

 private:
  static constexpr uint32_t kFactor = 0x2F0B4C47;
  static constexpr auto kPowers = [] {
    std::array<uint32_t, 2 * kReach + 2> powers{1};
    for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * kFactor;
    return powers;
  }();

  // The sums over all that lies to the left of a place.
  struct Sums {
    std::array<uint32_t, kColumns + 1> above;
    uint32_t row;
  };

  const Kernels& kernels_;
  size_t stride_;
  std::vector<uint32_t> columns_;
  std::vector<Sums> sums_;
  int origin_ = 0;
};

}  // namespace rdv::archive
