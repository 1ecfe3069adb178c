#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/picture/region.h"
#include "pipeline/context.h"
#include "pipeline/edit/selection.h"

// Implements the job that compares two runs of a UI test by their pictures, whatever their timing (docs/diff.md).
//
// Each recording is listed as a timeline of digests (timeline.h), and the two are lined up (alignment.h). Pictures are
// decoded only where that leaves a doubt (refinement.h, resting_pixels.h), and to show a difference (difference.h).
namespace rdv {

// On a loaded machine, Chromium shows a half-drawn picture for up to 800 ms (docs/performance.md).
inline constexpr Nanoseconds kDefaultSettleTime = kOneSecond;

struct DiffOptions {
  std::string other;
  std::vector<Region> ignored;
  Nanoseconds settleTime = kDefaultSettleTime;  // A picture that lasts this long must be in the other recording.
  // These three choose a part, which applies to each recording by its own times. The last two count back from its end.
  Selection part;
  std::optional<Nanoseconds> fromEnd;
  std::optional<Nanoseconds> toEnd;
};

// Compares `report.input` with the other recording, and fills `report.diff`. If they differ, it writes pictures into
// the folder `report.output`, if there is one, and throws ErrorKind::kMismatch.
void diffRecordings(const DiffOptions& options, const Context& context, Report& report);

}  // namespace rdv
