#pragma once

#include <span>
#include <vector>

#include "core/time_base.h"

// The stretches that an edit removes from the inside of a part, and the timeline that is left when they are closed.
namespace rdv {

class Gaps {
 public:
  Gaps() = default;
  // Empty spans are ignored.
  explicit Gaps(std::vector<TimeSpan> spans);

  [[nodiscard]] std::span<const TimeSpan> spans() const { return spans_; }
  // Returns the gap that holds this time, or null.
  [[nodiscard]] const TimeSpan* find(Nanoseconds time) const;
  // Returns where a time lies once the gaps are closed. All times of a gap fall on one.
  [[nodiscard]] Nanoseconds close(Nanoseconds time) const;
  // Returns whether anything is left of a span, or of a moment if the span is empty.
  [[nodiscard]] bool keeps(TimeSpan span) const;
  // Returns what is left of a span, before the gaps are closed.
  [[nodiscard]] std::vector<TimeSpan> keptParts(TimeSpan span) const;

 private:
  // Returns the index of the first gap that ends after this time.
  [[nodiscard]] size_t indexAfter(Nanoseconds time) const;

  std::vector<TimeSpan> spans_;
  std::vector<Nanoseconds> removed_{0};  // the length of all gaps before each, and lastly of all
};

}  // namespace rdv
