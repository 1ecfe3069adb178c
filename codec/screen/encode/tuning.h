#pragma once

#include "codec/codec.h"

// The parameters that an effort level sets for the encoder's passes. A decoder needs none of them.
namespace rdv::screen {

struct Tuning {
  int slots;         // the number of reference slots
  int slotShare;     // A reference slot is filled once 1 in this many blocks has been novel.
  int anchors;       // in a tile, at most 256
  int firstWindow;   // the smallest window that is hashed at an anchor
  int ways;          // the positions that a bucket of the hash table keeps
  int searchWidth;   // the width of a search area for block copies, in tiles
  int searchHeight;  // its height, in tiles
  int vectors;       // how many win the vote in the previous frame, and again in the reference slots
  int enoughGain;    // A block copy that gains more than this ends the search at its anchor.
  int predictors;    // With 1, a photo block tries only the median and no prediction. With more, it tries all.
  uint32_t slack;    // in eighths: how far a predictor may lose on the lead channel and still be tried
  int motionSteps;   // limits both the steps and the starting points of a photo block's motion search
  bool findsFilm;
  bool thinsAllPhotos;    // Otherwise only those that keep changing get fewer anchors.
  uint32_t minFilmTiles;  // A frame with fewer moving photo tiles has no film.
  int minFilmChanges;     // A film tile has also changed in this many of the last eight frames.
  int segmentSymbols;     // the size of a tile segment to aim at, in the units of TileLoad::work
  uint64_t maxWork = 0;   // between key frames, in the units of estimateWork; tuningFor sets it
};

constexpr Tuning tuningOf(Effort effort) {
  const auto pick = [=](int fast, int usual, int best) {
    return effort == Effort::kFast ? fast : effort == Effort::kMax ? best : usual;
  };
  return {.slots = pick(1, 8, 8),
          .slotShare = pick(2, 12, 12),
          .anchors = pick(32, 256, 256),
          .firstWindow = pick(1, 0, 0),
          .ways = pick(1, 1, 4),
          .searchWidth = pick(5, 5, 16),
          .searchHeight = pick(1, 1, 2),
          .vectors = pick(3, 12, 24),
          .enoughGain = pick(0, 200, 1 << 30),
          .predictors = pick(1, 7, 7),
          .slack = static_cast<uint32_t>(pick(0, 0, 2)),
          .motionSteps = pick(0, 6, 64),
          .findsFilm = effort != Effort::kMax,
          .thinsAllPhotos = effort == Effort::kFast,
          .minFilmTiles = 80,
          .minFilmChanges = 2,
          .segmentSymbols = pick(6000, 6000, 14000)};
}

// Returns the tuning for a hurried frame. It changes only what may differ from frame to frame, which the reference
// slots, the anchors and the hash tables may not.
constexpr Tuning hurried(Tuning tuning) {
  constexpr Tuning kFast = tuningOf(Effort::kFast);
  tuning.vectors = kFast.vectors;
  tuning.enoughGain = kFast.enoughGain;
  tuning.predictors = kFast.predictors;
  tuning.motionSteps = kFast.motionSteps;
  tuning.minFilmTiles = 16;
  tuning.minFilmChanges = 1;
  return tuning;
}

}  // namespace rdv::screen
