#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/gpu/slice_encoder.h"
#include "bench/timing.h"
#include "bench/transfers/test_picture.h"
#include "gpu/codecs.h"

// The experiment behind rdvbench --transfers, which bench/run.cpp starts. A picture is cut into 2, 4, 8 and 16 slices,
// and each slice is uploaded, encoded on the GPU and downloaded. That is timed with neither, either and both of the
// copies overlapping the kernels, and compared with the CPU's encoder. See "Transfers" in docs/rdvbench.md.
namespace rdv::bench {

inline constexpr int kTransferWidth = 4096;
inline constexpr int kTransferHeight = 2160;

// The figures for one number of slices and one kind of overlap.
struct TransferRow {
  int slices = 0;
  std::string overlap;  // "serial", "download", "upload" or "both"
  RepeatStats seconds;
  double savedShare = 0;  // the share of time saved against "serial" with as many slices
  uint64_t bytes = 0;
};

struct TransferResult {
  std::string input;  // empty for the generated picture
  std::string codec;
  std::string device;
  PictureFormat format;
  uint64_t rawBytes = 0;
  int threads = 1;
  RepeatStats scalarSeconds;  // the CPU's scalar encoder, on one thread
  RepeatStats simdSeconds;    // the CPU's SIMD encoder, on `threads` threads
  std::vector<TransferRow> rows;

  [[nodiscard]] double sizeShare(const TransferRow& row) const {
    return static_cast<double>(row.bytes) / static_cast<double>(rawBytes);
  }
};

// Returns the codec whose kernels bench/gpu/slice_encoder.cpp launches.
const CodecEntry& transferCodec();

using SliceEncoderMaker = std::function<decltype(gpu::makeSliceEncoder)>;

// The picture's height must be a multiple of 16. The caller fills in the result's `input` and `device`. Throws
// ErrorKind::kMismatch if a packet does not decode to its slice.
TransferResult measureTransfers(const TestPicture& image, const TimeBudget& budget,
                                const SliceEncoderMaker& makeSliceEncoder);

}  // namespace rdv::bench
