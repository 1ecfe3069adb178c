#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/marks.h"
#include "core/packet.h"
#include "core/stream.h"

// The index of an .rdv file lists its key frames, formats and totals. Writer stores it in the closing chunk, and Reader
// returns it to callers that seek in a file or describe one. See docs/format/container.md, "Closing".
namespace rdv {

// The newest version of the file format that this build reads.
inline constexpr uint32_t kFormatVersion = 2;

// The position of a key frame, where decoding can start.
struct KeyPoint {
  uint64_t offset = 0;  // of the key frame's sync chunk, in bytes
  int64_t frame = 0;
  int64_t pts = 0;    // in the time base of its format span
  uint32_t span = 0;  // an index into Index::spans

  bool operator==(const KeyPoint&) const = default;
};

// A run of consecutive frames that share a codec and a video description.
struct FormatSpan {
  CodecId codec = CodecId::kScreen;
  VideoDescription video;
  int64_t frames = 0;
  int64_t end = 0;  // the largest pts + duration

  bool operator==(const FormatSpan&) const = default;
};

// Identifies the file that a recording was made from, by its size and modification time.
struct SourceStamp {
  uint64_t bytes = 0;
  int64_t modified = 0;  // in nanoseconds since 1970 UTC

  bool operator==(const SourceStamp&) const = default;
};

// What is known about the source once all of it has been read.
struct Origin {
  std::optional<SourceStamp> stamp;         // set only if the recording holds the whole of one source file
  bool damaged = false;                     // whether the source was damaged
  std::vector<std::string> leftOut;         // the parts of the source that the user agreed to lose
  std::vector<UnknownChunk> unknownChunks;  // those after the last frame, found only by reading to the end

  bool operator==(const Origin&) const = default;
};

// The key frames and totals of a file.
struct Index {
  std::vector<KeyPoint> keys;
  std::vector<FormatSpan> spans;
  int64_t frames = 0;                 // the last frame's number plus one, so lost frames before it count
  int64_t repeats = 0;                // how many of `frames` equal the frame before
  std::vector<int64_t> trackPackets;  // the number of packets in each track
  Origin origin;
  std::vector<Mark> marks;  // in the order of their frames

  // These return seconds since the first frame.
  [[nodiscard]] double duration() const;
  [[nodiscard]] double elapsedSeconds(const KeyPoint& key) const;
  [[nodiscard]] double elapsedSeconds(const Mark& mark) const;
  // These return the timestamps at which the first picture starts and the last one ends.
  [[nodiscard]] Nanoseconds start() const { return toNanoseconds(keys.front().pts, spans.front().video.timeBase); }
  [[nodiscard]] Nanoseconds end() const;

  // Returns the last key frame at or before `frame`, or the first key frame if there is none that early. `keys`
  // must not be empty.
  [[nodiscard]] const KeyPoint& keyForFrame(int64_t frame) const;
  // Does the same for a time in seconds since the first frame. If timestamps go backwards, the search stops where the
  // key frames first pass that time.
  [[nodiscard]] const KeyPoint& keyForSeconds(double seconds) const;

  // Both throw ErrorKind::kUsage if there is no such frame.
  void requireFrame(int64_t frame) const;
  [[nodiscard]] const FormatSpan& spanForFrame(int64_t frame) const;

  bool operator==(const Index&) const = default;
};

}  // namespace rdv
