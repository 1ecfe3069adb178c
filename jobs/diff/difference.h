#pragma once

#include <optional>

#include "jobs/diff/alignment.h"
#include "jobs/diff/pixel_set.h"
#include "jobs/diff/recording.h"
#include "pipeline/diff_result.h"

// Finds the first real difference of two aligned recordings, and the two pictures that show it best.
namespace rdv::diff {

struct Difference {
  DifferenceKind kind = DifferenceKind::kPixels;
  size_t gap = 0;  // an index into Alignment::gaps
  Both<Snapshot> pictures;
  std::optional<PixelSet> pixels;  // empty if the formats differ
};

// Returns nothing if the recordings match.
std::optional<Difference> findFirstDifference(const Sides& sides, const Alignment& alignment);

}  // namespace rdv::diff
