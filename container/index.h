#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/packet.h"
#include "core/stream.h"

namespace rdv {

// The newest version of the file format that this build reads.
inline constexpr uint32_t kFormatVersion = 2;

// A place where decoding can start.
struct KeyPoint {
  uint64_t offset = 0;
  int64_t frame = 0;
  int64_t pts = 0;    // in its segment's time base
  uint32_t span = 0;  // into Index::segments

  bool operator==(const KeyPoint&) const = default;
};

// A run of frames with one codec and one description.
struct FormatSpan {
  CodecId codec = CodecId::kScreen;
  VideoDescription video;
  int64_t frames = 0;
  int64_t end = 0;  // the largest pts + duration

  bool operator==(const FormatSpan&) const = default;
};

// Identifies the file that a recording was made from.
struct SourceStamp {
  uint64_t bytes = 0;
  int64_t modified = 0;  // in nanoseconds since 1970 UTC

  bool operator==(const SourceStamp&) const = default;
};

// What is known about the source once all of it has been read.
struct Origin {
  std::optional<SourceStamp> stamp;  // only where the recording holds the whole of one file
  bool damaged = false;
  std::vector<std::string> leftOut;         // the parts of the source that the user agreed to lose
  std::vector<UnknownChunk> unknownChunks;  // that follow the last frame; only reading to the end finds them

  bool operator==(const Origin&) const = default;
};

// The key frames and totals of a file.
struct Index {
  std::vector<KeyPoint> keys;
  std::vector<FormatSpan> spans;
  int64_t frames = 0;                 // one more than the last frame's number, also where some before it are lost
  int64_t repeats = 0;                // those of `frames` that equal the frame before
  std::vector<int64_t> trackPackets;  // by track
  Origin origin;

  // Seconds count from the first frame.
  [[nodiscard]] double duration() const;
  [[nodiscard]] double secondsOf(const KeyPoint& key) const;

  // The key frame from which to decode, or the first one for an earlier target. `keys` must not be empty.
  [[nodiscard]] const KeyPoint& keyForFrame(int64_t frame) const;
  // Where times go backwards, the target is the first place at which the file passes that time.
  [[nodiscard]] const KeyPoint& keyForSeconds(double seconds) const;

  // Both throw ErrorKind::kUsage if there is no such frame.
  void requireFrame(int64_t frame) const;
  [[nodiscard]] const FormatSpan& spanOf(int64_t frame) const;

  bool operator==(const Index&) const = default;
};

}  // namespace rdv
