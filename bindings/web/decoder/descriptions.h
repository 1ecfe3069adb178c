// Hands over what the player shows beside the picture.
#pragma once

#include "stream/playback/frame_table.h"

namespace rdv::web {

// Adds a result for each "tag", "chapter" and audio "track", and for each "parameter" of the track before it.
void describeMetadata(const Metadata& metadata, Nanoseconds origin);

// Adds a result for each "mark".
void describeMarks(const std::vector<Mark>& marks, Nanoseconds origin);

// Adds the result "extent", and one for each "idle" or "unread" stretch and each "loss" that is known so far.
void describeTimeline(const FrameTable& table);

}  // namespace rdv::web
