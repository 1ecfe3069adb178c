#include "codec/archive/model/drawing_model.h"

#include <algorithm>

#include "codec/common/bytes.h"

namespace rdv::archive {
namespace {

// The first tables are looked up by these windows. Candidates are tried in the order of the tables.
constexpr std::array<Window, 9> kWindows{{{6, 24, 24, 24},
                                          {5, 12, 8, 12},
                                          {4, 6, 6, 6},
                                          {2, 10, 1, 10},
                                          {2, 3, 3, 3},
                                          {4, 1, 3, 1},
                                          {1, 2, 2, 2},
                                          {0, 1, 1, 1},
                                          {2, 0, 0, 0}}};
constexpr int kWindowTables = kWindows.size();
constexpr int kLargeTable = 1;
constexpr int kSmallTable = 4;
constexpr Window kWideShape{kColumns, 3, 3, 0};
constexpr Window kNarrowShape{kColumns, 1, 1, 0};
constexpr int kMaxCandidates = 32;
constexpr int kNoMiss = -1024;

// An outcome is 0 for the gate's guess, 1 for the next candidate, 2 for a later one, and 3 for a literal.
constexpr uint8_t kLiteralOutcome = 3;

// Sorts the counts of up to three followers into eight levels.
constexpr auto kLevels = [] {
  std::array<uint8_t, 3 * Followers::kMaxCount + 1> levels{};
  for (int count = 0; count < std::ssize(levels); ++count) {
    for (const int first : {1, 2, 3, 5, 10, 32, 127}) {
 if (count >= first) ++levels[count];
}
  }
  return levels;
}();

constexpr int bitOf(bool holds) { return holds ? 1 : 0; }

}  // namespace

struct DrawingModel::Word {
  Neighbours near;
  int x;
  uint32_t source;  // 0 in a decoder
  int outcomes;     // two bits each for the left, upper, upper right and upper left neighbours
  int agreement;    // a bit each for the same neighbours, which says whether it equals its base
  uint32_t guess;
  Counter* gate;
  Followers* large;
  Followers* small;
};

// What the tables know about a word, and which candidates it has turned out not to be.
struct DrawingModel::Evidence {
  std::array<Followers*, kColourTables> entries;
  std::array<std::array<uint32_t, 16>, Followers::kPlaces> colours{};
  std::array<std::array<int, 16>, Followers::kPlaces> counts{};
  std::array<uint32_t, 16> latest{};
  std::array<int, 16> own;
  void countColour(uint32_t colour) {
    for (int t = 0; t < 16; ++t)
      own[t] = (counts[0][t] & -bitOf(colours[0][t] == colour)) + (counts[1][t] & -bitOf(colours[1][t] == colour)) + (counts[2][t] & -bitOf(colours[2][t] == colour));
  }
  std::array<int, 16> open{};  // the sum of each entry's counts, without those of the refused candidates
  int longest;                          // the first table with a window that knows a colour
  uint32_t wideShape;
  uint32_t narrowShape;
  std::array<uint32_t, kMaxCandidates> refused;
  int refusals = 0;

  [[nodiscard]] bool hasRefused(uint32_t colour) const {
    return std::find(refused.begin(), refused.begin() + refusals, colour) != refused.begin() + refusals;
  }
};

DrawingModel::DrawingModel(const Kernels& kernels, Parameters& parameters, const GroupSettings& settings, int maxWidth)
    : kernels_(kernels),
      parameters_(parameters),
      sureProbability_(~(UINT32_MAX >> settings.sureBits)),
      hashes_(kernels, maxWidth),
      histories_(settings.tableBits + 3),
      literals_(kernels, parameters, settings.tableBits),
      outcomes_(maxWidth + 2),
      outcomesAbove_(maxWidth + 2) {
  for (int table = 0; table < kColourTables; ++table) tables_.emplace_back(settings.tableBits);
}

uint64_t DrawingModel::bytesFor(int tableBits) {
  return ((uint64_t{kColourTables} * sizeof(Followers) + 8) << tableBits) + LiteralModel::bytesFor(tableBits);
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

void DrawingModel::codeSpan(RangeCoder& coder, const Canvas& canvas, const Span& span, const uint32_t* source) {
  startRow(span.y);
  hashes_.start(canvas.words, span);
  uint32_t* words = canvas.words.at(0, span.y);
  const uint32_t* bases = canvas.bases.at(0, span.y);
  work_ += 200 + 25 * (span.end - span.first);
  COUNT(5, span.end - span.first);
  for (int x = span.first; x < span.end; ++x) {
    Word word;
    word.near = {words + x, bases + x, canvas.words.stride()};
    word.x = x;
    word.source = source != nullptr ? source[x] : 0;
    words[x] = codeWord(coder, word);
    hashes_.append(x, words[x]);
  }
}

inline Followers& DrawingModel::lookUp(int table, uint32_t a, uint32_t b) const {
  const uint64_t hash = hashOf(a, b, plane_);
  Followers& entry = tables_[table][hash];
  entry.claim(hash >> 32 & 511);
  return entry;
}

inline Followers& DrawingModel::lookUpWindow(int table, int x) const {
  return lookUp(table, hashes_.above(kWindows[table], x), hashes_.run(kWindows[table], x));
}

inline uint32_t DrawingModel::codeWord(RangeCoder& coder, Word& word) {
  const Neighbours& near = word.near;
  const int x = word.x;
  Followers& large = *(word.large = &lookUpWindow(kLargeTable, x));
  Followers& small = *(word.small = &lookUpWindow(kSmallTable, x));
  word.outcomes = outcomes_[x] | outcomesAbove_[x + 1] << 2 | outcomesAbove_[x + 2] << 4 | outcomesAbove_[x] << 6;
  word.agreement = bitOf(near.left() == near.baseAt(-1, 0)) | bitOf(near.above() == near.baseAt(0, -1)) << 1 |
                   bitOf(near.aboveRight() == near.baseAt(1, -1)) << 2 |
                   bitOf(near.aboveLeft() == near.baseAt(-1, -1)) << 3;
  const bool agrees = word.agreement == 15;
  const uint32_t guess = word.guess = large.count(0) != 0   ? large.colours[0]
                                      : small.count(0) != 0 ? small.colours[0]
                                      : agrees              ? near.base()
                                                            : near.left();
  const bool flat = guess == near.left() && guess == near.above();
  int context = kLevels[large.count(0)] * 2 + bitOf(large.count(1) != 0);
  context = context * 8 + kLevels[small.count(0)];
  context = context * 3 + (small.count(0) != 0 && small.colours[0] != guess ? 2 : bitOf(small.count(1) != 0));
  context = context * 3 + (agrees ? 1 + bitOf(near.base() != guess) : 0);
  context = context * 4 + (word.outcomes != 0 ? 0 : 1 + bitOf(x - lastMiss_ > 16) + bitOf(x - lastMiss_ > 256));
  Counter& gate = *(word.gate = &parameters_.counter(kGateCounters, context * 2 + bitOf(flat)));

  const bool sure = gate.ofOne >= sureProbability_;
  PART(1);
  const bool hit = sure && coder.codeBit(word.source == guess, gate.probability());
  const uint32_t colour = hit ? guess : codeUnsureWord(coder, word, sure);
  gate.learn(colour == guess, kMaxCounterLimit);
  large.learn(colour);
  small.learn(colour);
  if (flat && colour == guess && colour == near.aboveLeft() && colour == near.aboveRight() && colour == near.at(-2, 0)) background_ = colour;
  return colour;
}

void DrawingModel::gatherEvidence(const Word& word, Evidence& evidence) const {
  const Neighbours& near = word.near;
  auto& entries = evidence.entries;
  for (int table = 0; table < kWindowTables; ++table) entries[table] = &lookUpWindow(table, word.x);
  const uint32_t pair = shortHashOf(near.left(), near.above());
  const uint32_t baseCross = shortHashOf(shortHashOf(near.baseAt(1, 0), near.baseAt(0, 1)) + near.base(),
                                         shortHashOf(near.baseAt(-1, 0), near.baseAt(0, -1)));
  entries[kWindowTables] = &lookUp(kWindowTables, baseCross, pair);
  entries[kWindowTables + 1] = &lookUp(kWindowTables + 1, 0, hashes_.run({0, 0, 0, 4}, word.x));
  entries[kWindowTables + 2] = &lookUp(kWindowTables + 2, near.left(), near.above());
  entries[kWindowTables + 3] = &lookUp(kWindowTables + 3, near.base(), (word.agreement & 3) << 2);
  entries[kWindowTables + 4] = &lookUp(kWindowTables + 4, near.left(), 0);
  evidence.longest = kWindowTables;
  for (int table = kColourTables - 1; table >= 0; --table) {
    const Followers& entry = *entries[table];
    for (int place = 0; place < Followers::kPlaces; ++place) {
      evidence.colours[place][table] = entry.colours[place];
      evidence.counts[place][table] = entry.count(place);
    }
    evidence.latest[table] = entry.colours[entry.latest()];
    evidence.open[table] = entry.total();
    if (table < kWindowTables && evidence.open[table] != 0) evidence.longest = table;
  }
  uint32_t edges = 0;
  for (int dx = -1; dx >= -3; --dx)
    edges = edges * 4 + 2 * bitOf(near.at(dx, 0) != near.at(dx - 1, 0)) + bitOf(near.at(dx, 0) != near.at(dx, -1));
  evidence.wideShape = shortHashOf(hashes_.above(kWideShape, word.x), edges);
  evidence.narrowShape = shortHashOf(hashes_.above(kNarrowShape, word.x), edges >> 4);
}

[[gnu::noinline]] uint32_t DrawingModel::codeUnsureWord(RangeCoder& coder, Word& word, bool guessRefused) {
  const Neighbours& near = word.near;
  Evidence evidence;
  gatherEvidence(word, evidence);
  work_ += 150;
  COUNT(6, 1);
  PART(2);
  uint32_t colour = word.guess;
  bool found = false;
  const auto refuse = [&] {
    evidence.refused[evidence.refusals++] = colour;
    for (int table = 0; table < 16; ++table) evidence.open[table] -= evidence.own[table];
  };
  const auto attempt = [&](uint32_t candidate) {
    if (found || evidence.refusals >= K(CANDS, 10) || evidence.hasRefused(candidate)) return;
    colour = candidate;
    evidence.countColour(colour);
    found = codeCandidate(coder, word, evidence, colour);
    if (!found) refuse();
  };
  if (guessRefused) evidence.countColour(colour), refuse();
  attempt(word.guess);
  if ((word.agreement & 3) == 3) attempt(near.base());
  for (int table = 0; table < kColourTables && !found; ++table) {
    const Followers& entry = *evidence.entries[table];
    if (table == K(NEARAT, 11)) {
      attempt(near.above());
      attempt(near.left());
      attempt(near.base());
    }
    for (int place = 0; place < Followers::kPlaces && evidence.open[table] != 0 && !found; ++place) {
      if (entry.count(place) != 0) attempt(entry.colours[place]);
    }
  }
  const Surroundings surroundings{near, channels_, plane_, evidence.wideShape, background_};
  if (!found) {
    colour = literals_.code(coder, word.source, surroundings, std::span(evidence.refused).first(evidence.refusals));
    work_ += 600 * channels_.count;
  }
  if (colour != near.left() && colour != near.above()) literals_.learnShape(colour, surroundings);
  outcomes_[word.x + 1] = found ? static_cast<uint8_t>(std::min(evidence.refusals, 2)) : kLiteralOutcome;
  if (evidence.refusals != 0) lastMiss_ = word.x;
  for (int table = 0; table < kColourTables; ++table) {
    if (table != kLargeTable && table != kSmallTable && !(table >= K(EXCL, 5) && found && evidence.refusals == 0 && evidence.longest <= K(EXCLL, 4))) evidence.entries[table]->learn(colour);
  }
  return colour;
}

bool DrawingModel::codeCandidate(RangeCoder& coder, const Word& word, Evidence& evidence, uint32_t colour) {
  const Neighbours& near = word.near;
  const int rank = std::min(evidence.refusals, 3);
  const int later = bitOf(rank != 0);
  Decision<kCandidateInputs> decision;
  int before = 0;  // whether the last table that knows any colour is for this one (1) or against it (2)
  int supporter = kColourTables;
  for (int table = 0; table < kColourTables; ++table) {
    if (K(NOTAB, 0) >> table & 1) continue;
    const int own = evidence.own[table];
    const int context = (((table * 2 + later) * 8 + kLevels[own]) * 8 + kLevels[evidence.open[table] - own]) * 2 +
                        (bitOf(evidence.latest[table] == colour) & bitOf(own != 0));
    decision.useTwice(2 * table, parameters_.counter(kTableCounters, context * 3 + before));
    before = own != 0 ? 1 : evidence.open[table] != 0 ? 2 : before;
    supporter = std::min(supporter, own != 0 ? table : kColourTables);
  }

  const auto is = [&](int dx, int dy) { return bitOf(near.at(dx, dy) == colour); };
  const int nearest = is(-1, 0) | is(0, -1) << 1 | is(1, -1) << 2 | is(-1, -1) << 3;
  const int pattern = nearest | is(-2, 0) << 4 | is(0, -2) << 5 | is(2, -1) << 6 | is(-2, -1) << 7 | is(1, -2) << 8 | is(-1, -2) << 9;
  const int isBase = bitOf(near.base() == colour);
  const auto baseIs = [&](int dx, int dy) { return bitOf(near.baseAt(dx, dy) == near.base()); };
  const int baseShape = baseIs(-1, 0) | baseIs(0, -1) << 1;
  int distance = 0;
  for (int c = 0; c < channels_.count; ++c) {
    const Channel& channel = channels_.channel[c];
    const int left = channelOf(near.left(), channel);
    const int above = channelOf(near.above(), channel);
    const int median = std::clamp(left + above - channelOf(near.aboveLeft(), channel), std::min(left, above), std::max(left, above));
    distance += absolute(channelOf(colour, channel) - median);
  }
  distance = std::min(bitWidth(distance), 11);
  const int troubles = (word.outcomes & 3) + (word.outcomes >> 2 & 3) + (word.outcomes >> 4 & 3) + (word.outcomes >> 6);
  int input = 2 * kColourTables;
  decision.useTwice(input, parameters_.counter(kPatternCounters, later * 1024 + pattern));
  decision.useTwice(input += 2, parameters_.counter(kBaseCounters, (((std::min(rank, 2) * 16 + word.agreement) * 2 + isBase) * 16 + baseShape * 4 + (nearest & 3)) * 2 + bitOf(supporter < 7)));
  decision.useTwice(input += 2, parameters_.counter(kOutcomeCounters, (rank * 256 + word.outcomes) * 2 + bitOf(supporter < 7)));
  decision.useTwice(input += 2, parameters_.counter(kDistanceCounters, (rank * 12 + distance) * 12 + std::min(troubles, 11)));
  const int isBackground = bitOf(colour == background_);
  const int kin = nearest | isBackground << 4;
  const std::array histories{&histories_[hashOf(evidence.wideShape, kin * 2 + later, 0)],
                             &histories_[hashOf(evidence.narrowShape, kin * 2 + later, 64)],
                             &histories_[hashOf(colour, (nearest * 4 + rank) * 4 + plane_, 1024)],
                             &histories_[hashOf(colour, near.above(), 2048 + later)]};
  for (int i = 0; i < 4; ++i)
    if (!(K(NOHIST, 0) >> i & 1))
    decision.useTwice(input += 2, parameters_.counter(kHistoryCounters, (i * 2 + later) * 256 + *histories[i]));
  decision.setInput(kCandidateInputs - 2, rank == 0 ? word.gate->logit() : 0);
  decision.setInput(kCandidateInputs - 1, 256);

  const WeightSets sets = parameters_.weightSets<kCandidateInputs>(
      kCandidateWeights, {rank * 16 + evidence.longest, later * 32 + (word.outcomes & 15) * 2 + isBackground,
                          later * 32 + (nearest & 3) * 8 + isBase * 4 + (word.agreement & 3), rank * 16 + supporter});
  const bool right = decision.code(coder, kernels_, word.source == colour, sets, K(CRATE, 8));
  for (uint8_t* history : histories) *history = nextBitHistory(*history, right);
  work_ += 100;
  return right;
}

}  // namespace rdv::archive
