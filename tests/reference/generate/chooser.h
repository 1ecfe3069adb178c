#pragma once

#include <deque>

#include "tests/reference/generate/generator.h"
#include "tests/reference/generate/writer.h"
#include "tests/reference/symbols.h"

// The stream generator's source of symbols, which takes the place of the rANS decoder.
namespace rdv::reference {

// Answers the reference decoder's reads of one segment with random valid symbols, and records them for encoding.
class Chooser final : public Symbols {
 public:
  // `plan` lists all the frame's block copies. It is empty for a tile segment.
  Chooser(Random& random, const State& state, const Frame& frame, std::span<const BlockCopy> plan, Extreme extreme);

  [[nodiscard]] std::vector<uint8_t> bytes() const { return writeSegment(symbols_, random_); }

  void require(bool condition, Rule rule) override;
  void beforeBlockCopy(const CopyCursor& cursor) override;
  void beforeBase(const BaseNeighbourhood& near) override;

 private:
  void beforeNumber(Family family, int direct, int bound) override;
  int nextToken(Family family, int context) override;
  int nextBits(int n) override;

  void tryBase(const BaseNeighbourhood& near);
  bool accepts(const Area& area, const Base& base);
  MotionVector explicitVector(const Area& area);
  int freeToken(Family family, int context);
  int tokenOfFullSegment(Family family, int context);
  int tileKind();
  int literal(bool ofBase);
  int drawToken(Family family);
  void queueNumber(int value, int direct);
  int takeQueued();

  Random& random_;
  const State& state_;
  const Frame& frame_;
  std::span<const BlockCopy> plan_;
  std::deque<int> queued_;  // tokens and raw bits that are decided but not yet asked for
  std::vector<Symbol> symbols_;

  // For each family, a weighted list of tokens to draw from. It biases each segment, say towards cached colours.
  std::array<std::vector<int>, 13> weightedTokens_;
  int largestResidual_;
  bool fewColours_;  // raw bits are all 0 or all 1, so that colours recur

  int reservedTokens_ = 0;  // an upper bound on the segment's tokens, given the cells flagged so far
  bool full_;               // the segment is to have exactly kMaxTokens tokens
  int missingTokens_ = 0;   // how many extra tokens a full segment still needs
};

}  // namespace rdv::reference
