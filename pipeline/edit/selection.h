#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "core/time_base.h"

// Describes which frames of an input the user has asked for. cli/ builds a Selection, and Cutter applies it.
namespace rdv {

struct FrameRange {
  static constexpr int64_t kOpen = std::numeric_limits<int64_t>::max();

  int64_t first = 0;
  int64_t end = kOpen;  // not included

  bool operator==(const FrameRange&) const = default;
};

// Sorts the ranges, and merges those that overlap or touch.
std::vector<FrameRange> mergeRanges(std::vector<FrameRange> ranges);

// Selects frames in one of three ways: by a span of time, by ranges of numbers, or by moments. Times count from the
// first frame, and a frame shows until the next one starts.
struct Selection {
  Nanoseconds from = 0;
  std::optional<Nanoseconds> to;
  std::vector<FrameRange> frames;  // sorted and disjoint
  std::vector<Nanoseconds> at;     // the moments, sorted
  // These stretches are removed from the inside of a contiguous selection, and what follows moves up. They are sorted
  // and disjoint. The methods below do not look at them, except for `whole` and `estimate`.
  std::vector<TimeSpan> gaps;
  // No sound or mark from outside may stay, so lossy sound is decoded rather than kept with hidden samples.
  bool erases = false;

  [[nodiscard]] bool whole() const { return from == 0 && !to && frames.empty() && at.empty() && gaps.empty(); }
  [[nodiscard]] bool contiguous() const { return frames.size() <= 1 && at.empty(); }

  // Returns whether `wants` depends on `end`, which only the next frame tells.
  [[nodiscard]] bool needsEnd(Nanoseconds start) const { return !at.empty() || (from > 0 && start <= from); }
  [[nodiscard]] bool wants(int64_t number, Nanoseconds start, Nanoseconds end) const;
  // Returns whether neither this frame nor any later one is wanted.
  [[nodiscard]] bool isPast(int64_t number, Nanoseconds start) const;

  // These return the earliest number and time at which a frame can be wanted, from a frame on that is not past.
  [[nodiscard]] int64_t nextNumber(int64_t number) const;
  [[nodiscard]] Nanoseconds nextTime(Nanoseconds start) const;

  // Estimates how many frames are selected from an input of `total` frames and `seconds`, where those are known.
  [[nodiscard]] std::optional<double> estimate(std::optional<int64_t> total, std::optional<double> seconds) const;
};

}  // namespace rdv
