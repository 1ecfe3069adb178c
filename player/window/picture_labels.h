// Draws what lies over the picture whether or not the timeline shows: the rectangle, subtitles and the live sign.
#pragma once

#include <string>

#include "player/window/pen.h"

namespace rdv::player {

// Outlines a region of the stored picture from the outside, so that all of it stays visible, and shows its values.
void drawRegion(Pen& pen, const Region& region, const View& view);
// Centres the lines of the text above the row `bottom`, and returns the row at which they start.
int drawSubtitles(Pen& pen, const std::string& text, int bottom);
// Draws the sign at the top right, with a red dot if playing is live.
void drawLiveSign(Pen& pen, const std::string& text, bool live);

}  // namespace rdv::player
