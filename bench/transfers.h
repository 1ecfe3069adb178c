#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/gpu/slice_encoder.h"
#include "bench/timing.h"
#include "bench/transfer_picture.h"
#include "gpu/codecs.h"

// Compares the four ways to overlap the upload of a picture, its encoding and the download of its packets.
namespace rdv::bench {

inline constexpr int kTransferWidth = 4096;
inline constexpr int kTransferHeight = 2160;

struct TransferRow {
  int slices = 0;
  std::string overlap;  // "serial", "download", "upload" or "both"
  Spread seconds;
  double saved = 0;  // the share of the serial time with as many slices
  uint64_t bytes = 0;
};

struct TransferResult {
  std::string input;  // empty for the generated picture
  std::string codec;
  std::string device;
  PictureFormat format;
  uint64_t rawBytes = 0;
  int threads = 1;
  Spread scalarSeconds;  // of the CPU's plain twin on one thread
  Spread simdSeconds;    // of its tuned encoder on `threads`
  std::vector<TransferRow> rows;

  [[nodiscard]] double sizeShare(const TransferRow& row) const {
    return static_cast<double>(row.bytes) / static_cast<double>(rawBytes);
  }
};

// The one whose kernels bench/gpu/slice_encoder.cpp launches.
const CodecEntry& transferCodec();

using SliceEncoderMaker = std::function<decltype(gpu::makeSliceEncoder)>;

// The picture's height is a multiple of 16. The caller fills in input and device. Throws ErrorKind::kMismatch where
// packets do not decode to their picture.
TransferResult measureTransfers(const Still& still, const Budget& budget, const SliceEncoderMaker& makeSliceEncoder);

}  // namespace rdv::bench
