#pragma once

#include "tests/reference/archive/frame.h"
#include "tests/reference/archive/photo_model.h"

// Follows "Spans", "Prediction" and "Mixing" in docs/format/archive-photos.md.
namespace rdv::reference::archive {

// The state that all planes share.
struct PhotoState {
  int lesson = 0;
  HashTable<std::array<BitHistory, 32>> lines;
};

// A band, or the whole plane if its spans are mixed.
struct Band {
  int top = 0;
  int bottom = 0;  // the last row
  bool mixed = false;
  PhotoModel& model;
  ArithmeticDecoder& in;
};

void decodePhotoSpan(Frame& frame, PhotoState& state, const Band& band, const Span& span);

}  // namespace rdv::reference::archive
