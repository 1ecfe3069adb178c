#pragma once

#include "codec/codec.h"

namespace rdv::screen {

// What an effort level does. None of it reaches the format.
struct Tuning {
  int slots;
  int slotShare;       // a slot is filled once 1 in this many blocks has been new
  int firstWindow;     // the smallest that is hashed
  int ways;            // positions kept for a hash
  int regionTiles;     // the width of a rectangle search
  int regionStrips;    // and its height
  int vectors;         // voted for in the previous frame, and as many in the slots
  int enoughGain;      // a rectangle this good ends the search at its anchor
  int predictors;      // tried for a photo block
  uint32_t slack;      // in eighths, by which a predictor may lose on the lead channel and still be tried
  int motionSteps;     // of the search for a photo block's vector, and how many of the frame's vectors it tries
  int segmentSymbols;  // aimed at
};

constexpr Tuning tuningOf(Effort effort) {
  switch (effort) {
    case Effort::kFast:
      return {2, 4, 1, 1, 5, 1, 4, 0, 1, 0, 0, 6000};
    case Effort::kMax:
      return {8, 12, 0, 4, 16, 2, 24, 1 << 30, 7, 2, 64, 14000};
    case Effort::kDefault:
      break;
  }
  return {8, 12, 0, 1, 5, 1, 12, 200, 7, 0, 6, 6000};
}

}  // namespace rdv::screen
