#pragma once

#include <deque>

#include "tests/reference/generate/generator.h"
#include "tests/reference/generate/writer.h"
#include "tests/reference/symbols.h"

namespace rdv::reference {

// Answers the decoder's questions about one segment with random valid symbols, and writes them down.
class Chooser final : public Symbols {
 public:
  // A rectangle segment takes its rectangles from `plan`, which has all those of the frame.
  Chooser(Dice& dice, const State& state, const Frame& frame, std::span<const Rectangle> plan, Extreme extreme);

  [[nodiscard]] std::vector<uint8_t> bytes() const { return writeSegment(symbols_, dice_); }

  void require(bool condition, Rule rule) override;
  void beforeRectangle(const RectangleSite& site) override;
  void beforeBase(const BaseSite& site) override;

 private:
  void beforeNumber(Family family, int direct, int bound) override;
  int nextToken(Family family, int context) override;
  int nextBits(int n) override;

  void tryBase(const BaseSite& site);
  bool accepts(const Area& area, const Base& base);
  Vector spelledVector(const Area& area);
  int freeToken(Family family, int context);
  int tokenOfFullSegment(Family family, int context);
  int tileKind();
  int literal(bool ofBase);
  int favourite(Family family);
  void queueNumber(int value, int direct);
  int takeQueued();

  Dice& dice_;
  const State& state_;
  const Frame& frame_;
  std::span<const Rectangle> plan_;
  std::deque<int> queued_;  // tokens and raw bits that are decided but not yet asked for
  std::vector<Symbol> symbols_;

  // For each family, tokens to draw from. They give each segment a character, such as mostly followers.
  std::array<std::vector<int>, 13> favourites_;
  int largestResidual_;
  bool fewColours_;

  int promisedTokens_ = 0;  // the most that the segment can have with the cells flagged so far
  bool full_;               // the segment is to have exactly the most tokens
  int missingTokens_ = 0;   // in a full segment
};

}  // namespace rdv::reference
