#pragma once

#include <cstdint>
#include <optional>

#include "core/packet.h"
#include "core/time.h"

// Chooses between key frame, delta and repeat for the tiled codecs (docs/format/tiled.md). The CPU encoder and the
// kernels both use it, so they choose alike.
namespace rdv::tiled {

struct KeySchedule {
  // One core decodes about this many bytes of deltas in a second, which is also the default time for a seek. Bytes are
  // a fair measure of that work, since unchanged tiles cost bytes too.
  static constexpr uint64_t kBytesPerSecond = uint64_t{192} << 20;

  uint64_t deltaBytes = 0;                   // since the last key frame
  uint64_t maxDeltaBytes = kBytesPerSecond;  // A key frame is forced once the deltas pass this size.

  static KeySchedule forSeekTime(std::optional<Nanoseconds> time) {
    return time
               ? KeySchedule{.maxDeltaBytes = static_cast<uint64_t>(*time / kOneMillisecond) * (kBytesPerSecond / 1000)}
               : KeySchedule{};
  }

  // Returns the kind of the next frame, given its size as a key frame (intra) and as a delta (inter).
  constexpr FrameKind next(bool mustBeKey, bool changed, uint64_t intraBytes, uint64_t interBytes) {
    if (!mustBeKey && !changed) return FrameKind::kRepeat;
    const bool key = mustBeKey || intraBytes <= interBytes || deltaBytes > maxDeltaBytes;
    deltaBytes = key ? 0 : deltaBytes + interBytes;
    return key ? FrameKind::kKey : FrameKind::kDelta;
  }
};

}  // namespace rdv::tiled
