#pragma once

#include <cstdint>
#include <span>

// Defines the coded frame, which is what the codecs and the container pass to each other.
namespace rdv {

// The values are stored in files.
enum class CodecId : uint8_t { kScreen = 1, kRdvideo = 2, kDpcmGr = 3, kDiffIndex = 4, kRle = 5, kArchive = 6 };

enum class FrameKind : uint8_t {
  kKey,     // It decodes without any other frame.
  kDelta,   // It needs the frames since the last key frame.
  kRepeat,  // It has the pixels of the frame before. It has no data, and does not change a codec's state.
};

// One coded frame. It borrows its bytes.
struct Packet {
  FrameKind kind = FrameKind::kKey;
  uint64_t digest = 0;  // the hash of the source's pixels (docs/format/digest.md), also for a repeat
  std::span<const uint8_t> data;
  // If it is false, the frame is decoded only for the sake of later ones. A decoder still calls its sink for it, but
  // need neither give the picture nor check the digest.
  bool wanted = true;
};

}  // namespace rdv
