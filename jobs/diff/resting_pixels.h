#pragma once

#include <optional>

#include "jobs/diff/alignment.h"
#include "jobs/diff/pixel_set.h"
#include "jobs/diff/recording.h"

// While a spinner turns or the pointer moves, no picture rests, and the alignment would pass over a change anywhere
// else on the screen. So the rule also applies to each pixel: one that keeps a value for the settle time must have that
// value at some time in the other recording's window.
namespace rdv::diff {

struct RestingPixels {
  Position position = 0;  // the picture in which they take their values
  PixelSet pixels;
};

// Returns the earliest pixels on which one side rests in the gap, and which the other side does not show there. It
// decodes only where the pictures that are passed over follow each other for the settle time.
std::optional<RestingPixels> findRestingPixels(const Sides& sides, const Gap& gap, size_t side);

}  // namespace rdv::diff
