#pragma once

#include <optional>
#include <vector>

#include "core/time_base.h"

namespace rdv {

// Holds the edits that become a Selection only once the input is known; pipeline/edit/plan_edit.h makes that. All times
// are those of the input, and count from its first frame. A range without an end has TimeSpan::kLatest.
struct EditRequest {
  std::vector<TimeSpan> keep;  // in order, and disjoint
  std::vector<TimeSpan> cut;
  // These count back from the end.
  std::optional<Nanoseconds> fromEnd;
  std::optional<Nanoseconds> toEnd;
  std::optional<Nanoseconds> maxIdle;

  [[nodiscard]] bool empty() const { return keep.empty() && cut.empty() && !fromEnd && !toEnd && !maxIdle; }
};

}  // namespace rdv
