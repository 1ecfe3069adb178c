#pragma once

#include "codec/codec.h"

namespace rdv::screen {

// What an effort level does. None of it reaches the format.
struct Tuning {
  int slots;
  int slotShare;       // a slot is filled once 1 in this many blocks has been new
  int anchors;         // in a tile, at most 256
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
  const auto pick = [=](int fast, int usual, int most) {
    return effort == Effort::kFast ? fast : effort == Effort::kMax ? most : usual;
  };
  return {.slots = pick(1, 8, 8),
          .slotShare = pick(2, 12, 12),
          .anchors = pick(32, 256, 256),
          .firstWindow = pick(1, 0, 0),
          .ways = pick(1, 1, 4),
          .regionTiles = pick(5, 5, 16),
          .regionStrips = pick(1, 1, 2),
          .vectors = pick(3, 12, 24),
          .enoughGain = pick(0, 200, 1 << 30),
          .predictors = pick(1, 7, 7),
          .slack = static_cast<uint32_t>(pick(0, 0, 2)),
          .motionSteps = pick(0, 6, 64),
          .segmentSymbols = pick(6000, 6000, 14000)};
}

}  // namespace rdv::screen
