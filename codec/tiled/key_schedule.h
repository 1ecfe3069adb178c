#pragma once

#include <cstdint>

#include "core/packet.h"

// Chooses between key frame, delta and repeat for the tiled codecs (docs/format/tiled.md). The CPU encoder and the
// kernels both use it, so they choose alike.
namespace rdv::tiled {

struct KeySchedule {
  // A key frame is forced once the deltas since the last one pass this size. A seek through that many bytes takes about
  // half a second on two cores. Bytes are a fair measure of that work, since unchanged tiles cost bytes too.
  static constexpr uint64_t kMaxDeltaBytes = uint64_t{192} << 20;

  uint64_t deltaBytes = 0;  // since the last key frame

  // Returns the kind of the next frame, given its size as a key frame (intra) and as a delta (inter).
  constexpr FrameKind next(bool mustBeKey, bool changed, uint64_t intraBytes, uint64_t interBytes) {
    if (!mustBeKey && !changed) return FrameKind::kRepeat;
    const bool key = mustBeKey || intraBytes <= interBytes || deltaBytes > kMaxDeltaBytes;
    deltaBytes = key ? 0 : deltaBytes + interBytes;
    return key ? FrameKind::kKey : FrameKind::kDelta;
  }
};

}  // namespace rdv::tiled
