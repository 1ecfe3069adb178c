#pragma once

#include <cstdint>
#include <vector>

#include "codec/archive/model/candidate_model.h"
#include "codec/archive/model/literal_model.h"

// Codes the words of text, user interfaces and other drawings. Hash tables give the colours that followed the same
// surroundings before (follower_tables.h). They last until the next key frame, so a glyph is learnt once. A word is
// coded in up to three stages:
//
// 1. The gate guesses a colour from two tables. If it is nearly sure, one counter codes whether it is right. Most words
//    end here.
// 2. The colours of all tables are tried in turn (candidate_model.h).
// 3. A word that is none of them is a literal (literal_model.h).
namespace rdv::archive {

class DrawingModel {
 public:
  DrawingModel(const Kernels& kernels, Parameters& parameters, const GroupSettings& settings, int maxWidth);
  static uint64_t bytesFor(int tableBits);

  void startPlane(int plane, const Channels& channels);
  // Codes the span into the canvas's words. `source` is its row of the picture, or null in a decoder. The spans of a
  // plane come in raster order.
  void codeSpan(RangeCoder& coder, const Canvas& canvas, const Span& span, const uint32_t* source);

  // Returns an estimate of the time that it has taken so far, in nanoseconds.
  [[nodiscard]] uint64_t work() const { return work_; }

 private:
  void startRow(int y);
  [[nodiscard]] Guess makeGuess(const Neighbours& near, int x, const Entries& entries) const;
  uint32_t codeUnsureWord(RangeCoder& coder, uint32_t source, const Neighbours& near, int x, const Guess& guess,
                          Entries& entries);

  Parameters& parameters_;
  uint32_t sureProbability_;
  FollowerTables tables_;
  CandidateModel candidates_;
  LiteralModel literals_;
  Channels channels_;
  uint32_t plane_ = 0;
  // These say how each word of this row and of the row above was coded: 0 by the guess, 1 by the next candidate, 2 by a
  // later one, and 3 as a literal. Each has a margin of one word on either side.
  std::vector<uint8_t> outcomes_;
  std::vector<uint8_t> outcomesAbove_;
  int row_ = 0;
  int lastMiss_ = 0;  // the x of the row's last word that was not the guess
  uint32_t background_ = 0;
  uint64_t work_ = 0;
};

}  // namespace rdv::archive
