#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "core/stream.h"

// A mark is a text that a user or a test has attached to a frame, such as "logged in". It is side data of that frame
// (docs/format/events.md), so it stays with its picture through every cut, join and encoding.
namespace rdv {

inline constexpr size_t kMaxMarkBytes = 1000;
inline constexpr size_t kMaxMarks = 50'000;  // A recorder takes no more, and an index lists no more.

struct Mark {
  int64_t frame = 0;
  Nanoseconds pts = 0;  // the frame's timestamp
  std::string text;

  bool operator==(const Mark&) const = default;
};

// Returns the texts of a frame's marks.
std::vector<std::string> marksOf(const FrameExtras& extras);
// Returns the extras of a frame that has these marks and nothing else.
FrameExtras extrasWithMarks(const std::vector<std::string>& texts);
void removeMarks(FrameExtras& extras);

// Adds a chapter for each marked frame, unless the same chapter is there. It lasts until the next one, or until `end`.
void addMarkChapters(const std::vector<Mark>& marks, Nanoseconds end, std::vector<Chapter>& chapters);

}  // namespace rdv
