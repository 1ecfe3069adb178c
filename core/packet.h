#pragma once

#include <cstdint>
#include <span>

namespace rdv {

// The values are stored in files.
enum class CodecId : uint8_t { kScreen = 1, kRdvideo = 2, kDpcmGr = 3, kDiffIndex = 4, kRle = 5 };

enum class FrameKind : uint8_t {
  kKey,     // decodes alone
  kDelta,   // needs the frames since the last key frame
  kRepeat,  // the same pixels as the frame before: no data, and no effect on a codec's state
};

// One coded frame. It borrows its bytes.
struct Packet {
  FrameKind kind = FrameKind::kKey;
  uint64_t digest = 0;  // of the source's pixels; a repeat has that of the frame before
  std::span<const uint8_t> data;
};

}  // namespace rdv
