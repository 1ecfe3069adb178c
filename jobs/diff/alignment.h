#pragma once

#include <optional>
#include <vector>

#include "jobs/diff/timeline.h"

// Lines two timelines up by the keys of their pictures, without looking at any pixel.
//
// Two recordings match if each picture on which one rests can be paired with an equal picture of the other, however
// brief, and no two pairs cross. A picture may be in several pairs, so a flicker that splits a resting picture in only
// one recording does no harm.
namespace rdv::diff {

// What lies between one paired picture and the next different one.
struct Gap {
  Both<Stretch> pictures;  // without the paired pictures at either end
  // A picture of the gap counts as shown by the other recording if it is in that recording's window. A window includes
  // the paired pictures at both ends, and reaches out to where the recording first and last shows them at this place.
  Both<Stretch> window;
};

struct Alignment {
  std::vector<Both<Position>> pairs;  // in order
  // This is set if the recordings part. It holds each side's next resting picture after the last pair, or the size of
  // its timeline if it has none. Neither can be paired.
  std::optional<Both<Position>> unpaired;
  // If the recordings part, the last gap ends at the unpaired pictures.
  std::vector<Gap> gaps;
};

// If there is no complete alignment, this returns the one that pairs the most resting pictures.
Alignment align(const Both<Timeline>& timelines);

// Returns the runs of brief pictures that one side has in the gap, and that the other side does not show there.
std::vector<Stretch> passedOver(const Both<Timeline>& timelines, const Gap& gap, size_t side);

}  // namespace rdv::diff
