#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "codec/archive/model/followers.h"
#include "codec/archive/model/hash_table.h"
#include "codec/archive/model/literal_model.h"
#include "codec/archive/model/window_hashes.h"

// Codes the words of text, user interfaces and other drawings. Windows of known words around each word are hashed, and
// hash tables give the colours that followed the same windows before. The tables last until the next key frame, so a
// glyph is learnt once. A word is coded in up to three stages:
//
// 1. The gate looks at two tables. If it is nearly sure of the colour, one counter codes whether it is right. Most
//    words end here.
// 2. The colours of all tables are tried in turn as candidates, each with one mixed decision.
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
  struct Word;
  struct Evidence;

  void startRow(int y);
  [[nodiscard]] Followers& lookUp(int table, uint32_t a, uint32_t b) const;
  [[nodiscard]] Followers& lookUpWindow(int table, int x) const;
  uint32_t codeWord(RangeCoder& coder, Word& word);
  uint32_t codeUnsureWord(RangeCoder& coder, Word& word, bool guessRefused);
  void gatherEvidence(const Word& word, Evidence& evidence) const;
  bool codeCandidate(RangeCoder& coder, const Word& word, Evidence& evidence, uint32_t colour);

  const Kernels& kernels_;
  Parameters& parameters_;
  uint32_t sureProbability_;
  WindowHashes hashes_;
  std::vector<HashTable<Followers>> tables_;
  HashTable<uint8_t> histories_;
  LiteralModel literals_;
  Channels channels_;
  uint32_t plane_ = 0;
  // These say how each word of this row and of the row above was coded. Each has a margin of one word on either side.
  std::vector<uint8_t> outcomes_;
  std::vector<uint8_t> outcomesAbove_;
  int row_ = 0;
  int lastMiss_ = 0;  // the x of the row's last word that was not the gate's guess
  uint32_t background_ = 0;
  uint64_t work_ = 0;
};

}  // namespace rdv::archive
