#pragma once

#include "tests/reference/archive/mixing.h"

// Holds what the parts of the `archive` reference decoder share while they decode one plane of one frame.
namespace rdv::reference::archive {

// Counts how often each feature of the format has occurred, so that a test can tell what its stream covers.
struct Tally {
  int64_t storedFrames = 0;
  int64_t movedBlocks = 0;  // with reference 1 and an offset
  int64_t slotBlocks = 0;
  int64_t droppedBases = 0;     // that fell off the end of the recent ones
  int64_t relativeVectors = 0;  // that add the offset, not (0, 0), of a photo to their left
  int64_t sureWords = 0;        // that the gate settled
  int64_t candidateWords = 0;
  int64_t literals = 0;
  int64_t sampledLiterals = 0;  // that had a shape sample
  int64_t deepLiterals = 0;     // whose first channel has 16 bits
  int64_t bandSamples = 0;
  int64_t laterBandSamples = 0;  // in any band but the first
  int64_t mixedSamples = 0;
  int64_t deepSamples = 0;  // of 16 bits
};

// One plane of the frame that is being decoded.
struct Frame {
  int plane = 0;
  const Shape& shape;
  const Channels& channels;
  ArithmeticDecoder& main;
  Models& models;
  Tally& tally;
  Image bases;
  Image words;
};

// The columns from `begin` up to, but without, `end` in row `y`.
struct Span {
  int y = 0;
  int begin = 0;
  int end = 0;
};

}  // namespace rdv::reference::archive
