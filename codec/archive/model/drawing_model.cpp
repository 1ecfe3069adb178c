#include "codec/archive/model/drawing_model.h"

#include <algorithm>

namespace rdv::archive {
namespace {

constexpr Window kWideShape{kEdgeColumn, 3, 3, 0};
constexpr Window kNarrowShape{kEdgeColumn, 1, 1, 0};
constexpr int kNoMiss = -1024;
constexpr uint8_t kLiteralOutcome = 3;

// These are in nanoseconds.
constexpr uint64_t kSpanWork = 300;
constexpr uint64_t kWordWork = 30;
constexpr uint64_t kUnsureWordWork = 300;
constexpr uint64_t kRefusalWork = 100;
constexpr uint64_t kLiteralBitWork = 120;

}  // namespace

DrawingModel::DrawingModel(const Kernels& kernels, Parameters& parameters, const GroupSettings& settings, int maxWidth)
    : parameters_(parameters),
      sureProbability_(~(UINT32_MAX >> settings.sureBits)),
      tables_(kernels, settings.tableBits, maxWidth),
      candidates_(kernels, parameters, settings.tableBits),
      literals_(kernels, parameters, settings.tableBits),
      outcomes_(maxWidth + 2),
      outcomesAbove_(maxWidth + 2) {}

uint64_t DrawingModel::bytesFor(int tableBits) {
  return FollowerTables::bytesFor(tableBits) + CandidateModel::bytesFor(tableBits) + LiteralModel::bytesFor(tableBits);
}

void DrawingModel::startPlane(int plane, const Channels& channels) {
  plane_ = plane;
  channels_ = channels;
  row_ = -2;
}

void DrawingModel::startRow(int y) {
  if (y == row_) return;
  if (y != row_ + 1) std::ranges::fill(outcomes_, 0);
  std::swap(outcomes_, outcomesAbove_);
  std::ranges::fill(outcomes_, 0);
  row_ = y;
  lastMiss_ = kNoMiss;
}

inline Guess DrawingModel::makeGuess(const Neighbours& near, int x, const Entries& entries) const {
  const Followers& large = *entries[kLargeTable];
  const Followers& small = *entries[kSmallTable];
  Guess guess{};
  guess.outcomes = outcomes_[x] | outcomesAbove_[x + 1] << 2 | outcomesAbove_[x + 2] << 4 | outcomesAbove_[x] << 6;
  guess.agreement = packBits(near.aboveLeft() == near.baseAt(-1, -1), near.aboveRight() == near.baseAt(1, -1),
                             near.above() == near.baseAt(0, -1), near.left() == near.baseAt(-1, 0));
  const bool agrees = guess.agreement == 15;
  const uint32_t colour = guess.colour = large.count(0) != 0   ? large.colours[0]
                                         : small.count(0) != 0 ? small.colours[0]
                                         : agrees              ? near.base()
                                                               : near.left();
  const int calm = 1 + packBits(x - lastMiss_ > 16) + packBits(x - lastMiss_ > 256);
  int context = kCountLevels[large.count(0)] * 2 + packBits(large.count(1) != 0);
  context = context * 8 + kCountLevels[small.count(0)];
  context = context * 3 + (small.count(0) != 0 && small.colours[0] != colour ? 2 : packBits(small.count(1) != 0));
  context = context * 3 + (agrees ? 1 + packBits(near.base() != colour) : 0);
  context = context * 4 + (guess.outcomes != 0 ? 0 : calm);
  context = context * 2 + packBits(((colour ^ near.left()) | (colour ^ near.above())) == 0);
  guess.gate = &parameters_.counter(kGateCounters, context);
  guess.isSure = guess.gate->ofOne >= sureProbability_;
  return guess;
}

void DrawingModel::codeSpan(RangeCoder& coder, const Canvas& canvas, const Span& span, const uint32_t* source) {
  startRow(span.y);
  tables_.startSpan(canvas.words, plane_, span, source != nullptr ? source : canvas.bases.at(0, span.y));
  work_ += kSpanWork + kWordWork * (span.end - span.first);
  uint32_t* words = canvas.words.at(0, span.y);
  Neighbours near{words + span.first, canvas.bases.at(span.first, span.y), canvas.words.stride()};
  Entries entries{};
  for (int x = span.first; x < span.end; ++x, near = near.next()) {
    const uint32_t given = source != nullptr ? source[x] : 0;
    tables_.findLargeAndSmall(x, entries);
    const Guess guess = makeGuess(near, x, entries);
    const bool hit = guess.isSure && coder.codeBit(given == guess.colour, guess.gate->probability());
    const uint32_t colour = words[x] = hit ? guess.colour : codeUnsureWord(coder, given, near, x, guess, entries);
    tables_.append(x, colour);
    guess.gate->learn(colour == guess.colour, kMaxCounterLimit);
    entries[kLargeTable]->learn(colour);
    entries[kSmallTable]->learn(colour);
    const uint32_t unlike = (colour ^ near.left()) | (colour ^ near.at(-2, 0)) | (colour ^ near.aboveLeft()) |
                            (colour ^ near.above()) | (colour ^ near.aboveRight());
    background_ = unlike == 0 ? colour : background_;
  }
}

[[gnu::noinline]] uint32_t DrawingModel::codeUnsureWord(RangeCoder& coder, uint32_t source, const Neighbours& near,
                                                        int x, const Guess& guess, Entries& entries) {
  int edges = 0;
  for (int dx = -1; dx >= -3; --dx)
    edges = edges * 4 + packBits(near.at(dx, 0) != near.at(dx - 1, 0), near.at(dx, 0) != near.at(dx, -1));
  const Surroundings around{near,
                            channels_,
                            plane_,
                            background_,
                            shortHashOf(tables_.windows().above(kWideShape, x), edges),
                            shortHashOf(tables_.windows().above(kNarrowShape, x), edges >> 4)};
  candidates_.prefetch(around);
  tables_.findOthers(near, x, coder.encodes() ? source : guess.colour, entries);
  const Verdict verdict = candidates_.code(coder, source, around, guess, entries);
  const auto refused = std::span(verdict.refused).first(verdict.refusals);
  const uint32_t colour = verdict.colour ? *verdict.colour : literals_.code(coder, source, around, refused);
  work_ +=
      kUnsureWordWork + kRefusalWork * verdict.refusals + (verdict.colour ? 0 : kLiteralBitWork * channels_.bits());
  if (colour != near.left() && colour != near.above()) literals_.learnShape(colour, around);
  outcomes_[x + 1] = verdict.colour ? static_cast<uint8_t>(std::min(verdict.refusals, 2)) : kLiteralOutcome;
  if (!refused.empty()) lastMiss_ = x;
  // The tables of small contexts do not learn what a large one has foreseen.
  const int learners = refused.empty() && verdict.longest <= kSmallTable ? kSmallTable : kTables;
  for (int table = 0; table < learners; ++table) {
    if (table != kLargeTable && table != kSmallTable) entries[table]->learn(colour);
  }
  return colour;
}

}  // namespace rdv::archive
