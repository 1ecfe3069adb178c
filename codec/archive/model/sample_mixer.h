#pragma once

#include <array>
#include <cstdint>

#include "codec/archive/model/format.h"
#include "codec/archive/model/hash_table.h"
#include "codec/archive/model/parameters.h"

// Codes the small residuals of a photo by asking for one value after another, outwards from the prediction. Each answer
// is mixed from what is known about that very value. This gains much where only some colours occur, as in a picture
// that was once YCbCr, or where neighbours share their exact chroma.
namespace rdv::archive {

// The neighbours are the left, upper, upper right and upper left ones, the base, and the second left and upper ones.
inline constexpr int kSampleNeighbours = 7;

// What is known about a sample before it is coded.
struct SampleFacts {
  int c;
  int mask;
  int prediction;
  int sign;   // -1 if the value above the prediction is the likelier one
  int size;   // the level of the expected error
  int shade;  // sorts the fraction of the prediction, or says that it is a special case
  int parity;
  // These hold the channels up to c, in coding order. `own` has only those before c.
  std::array<int, kMaxComponents> own;
  std::array<std::array<int, kSampleNeighbours>, kMaxComponents> near;
};

class SampleMixer {
 public:
  static constexpr int kMaxSize = 28;  // Samples of this level and above are not mixed.
  static constexpr int kValues = 14;

  SampleMixer(const Kernels& kernels, Parameters& parameters, int tableBits)
      : kernels_(kernels), parameters_(parameters), lines_(tableBits - 2) {}
  static uint64_t bytesFor(int tableBits) { return uint64_t{sizeof(Line)} << (tableBits - 2); }

  // Returns the folded residual, or kValues if it is at least that.
  int code(RangeCoder& coder, int folded, const SampleFacts& facts);
  // Returns an estimate of the time that it has taken so far, in nanoseconds.
  [[nodiscard]] uint64_t work() const { return work_; }

 private:
  struct Keys;
  // The bit histories of one context, by the lowest bits of the step from the left neighbour.
  using Line = std::array<uint8_t, 32>;

  const Kernels& kernels_;
  Parameters& parameters_;
  HashTable<Line> lines_;
  uint64_t work_ = 0;
};

}  // namespace rdv::archive
