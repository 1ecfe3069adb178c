#pragma once

#include <string>

#include "media/pixel/converter.h"

// Turns a requested conversion into the text of an FFmpeg filter graph, which Converter and PaletteMaker then run. The
// text states the matrix and the range of both sides, because the scaler's own guesses differ from the player's.
namespace rdv {

struct ConversionPlan {
  // The filters crop, convert, scale and rotate. For "pal8" they also add the bars of a canvas and end with "bgra", and
  // the caller adds the palette. The text is empty if FFmpeg has no such conversion.
  std::string filters;
  Region place;            // where the filters' result lies in the converted picture
  Colour colour;           // of the result
  bool keepsRange = true;  // if so, an exact repacking can replace the filters where there is one
};

// Throws ErrorKind::kFailed if the scaler does not know the matrix that the conversion needs.
ConversionPlan planConversion(const VideoDescription& from, const Conversion& conversion);

}  // namespace rdv
