#pragma once

#include "jobs/diff/alignment.h"
#include "jobs/diff/recording.h"

// Equal digests prove that two pictures are equal. Different digests prove nothing, since the pictures may differ only
// in ignored rectangles or in padding bits. This step decodes the pictures for which that could change the outcome.
namespace rdv::diff {

// Aligns the timelines, gives decoded keys to the pictures that are in doubt, and repeats that until none is.
Alignment alignAndRefine(Sides& sides, bool ignoresPixels);

}  // namespace rdv::diff
