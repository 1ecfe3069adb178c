#pragma once

#include <memory>

#include "media/tracks/track_cutter.h"
#include "pipeline/edit/gaps.h"

// Makes the tracks follow an edit, for the Cutter. A track is first cut to the ends of the part, as by makeTrackCutter,
// and then loses the gaps inside it. docs/sound.md says what that means for each kind.
namespace rdv {

// The times are the input's timestamps. They are known only with the first frame, so the editors share this.
struct TrackEdit {
  bool erases = false;  // See Selection::erases.
  bool hasGaps = false;
  Gaps gaps;
  Gaps keyGaps;  // These stay open, and remove only the keys.
  // A crop moves the pointer's places by this much.
  int pointerShiftX = 0;
  int pointerShiftY = 0;
};

// Changes `track` to describe the packets that the editor emits. Returns null for a further video track that cannot be
// encoded again.
std::unique_ptr<TrackCutter> makeTrackEditor(Track& track, const std::shared_ptr<const TrackEdit>& edit);

}  // namespace rdv
