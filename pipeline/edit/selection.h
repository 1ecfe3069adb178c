#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "core/time.h"

namespace rdv {

struct FrameRange {
  static constexpr int64_t kOpen = std::numeric_limits<int64_t>::max();

  int64_t first = 0;
  int64_t end = kOpen;  // not included

  bool operator==(const FrameRange&) const = default;
};

// Sorts the ranges and joins those that touch.
std::vector<FrameRange> merged(std::vector<FrameRange> ranges);

// Which frames of an input a job takes: by a span of time, by numbers or by moments, but by only one of them. Times
// count from the first frame, and a frame shows until the next one starts.
struct Selection {
  Nanoseconds from = 0;
  std::optional<Nanoseconds> to;
  std::vector<FrameRange> frames;  // merged
  std::vector<Nanoseconds> at;     // sorted

  [[nodiscard]] bool whole() const { return from == 0 && !to && frames.empty() && at.empty(); }
  [[nodiscard]] bool contiguous() const { return frames.size() <= 1 && at.empty(); }

  // Whether `wants` depends on `end`, which only the next frame tells.
  [[nodiscard]] bool needsEnd(Nanoseconds start) const { return !at.empty() || (from > 0 && start <= from); }
  [[nodiscard]] bool wants(int64_t number, Nanoseconds start, Nanoseconds end) const;
  // Whether neither this frame nor any later one is wanted.
  [[nodiscard]] bool isPast(int64_t number, Nanoseconds start) const;

  // Where the next wanted frame is, as seen from a frame that is not past.
  [[nodiscard]] int64_t nextNumber(int64_t number) const;
  [[nodiscard]] Nanoseconds nextTime(Nanoseconds start) const;

  // About how many frames it takes from an input of that length, if that is known.
  [[nodiscard]] std::optional<double> estimate(std::optional<int64_t> total, std::optional<double> seconds) const;
};

}  // namespace rdv
