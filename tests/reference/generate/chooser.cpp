#include "tests/reference/generate/chooser.h"

namespace rdv::reference {
namespace {

using enum Family;

constexpr int kMaxTokensOfUniformTile = 1 + 4;
constexpr int kMaxTokensBeforeWords = 1 + 16 * 6 + 256;
constexpr int kMaxTokensOfCell = 16 * 6;
// A full segment's tile has at least a kind, a raw colour and a mode for each block, cell flags and a class per word.
constexpr int kMinTokensOfFullTile = 1 + 16 * 3 + 256 + 4096;

}  // namespace

Chooser::Chooser(Random& random, const State& state, const Frame& frame, std::span<const BlockCopy> plan,
                 Extreme extreme)
    : random_(random),
      state_(state),
      frame_(frame),
      plan_(plan),
      largestResidual_(random.upTo(65535)),
      fewColours_(random.oneIn(2)),
      full_(extreme == Extreme::kFullSegment) {
  for (size_t family = 0; family < weightedTokens_.size(); ++family) {
    for (int t = 0; t < tokenCount(contextNumber(static_cast<Family>(family), 0)); ++t) {
      weightedTokens_[family].insert(weightedTokens_[family].end(), 1 + random.upTo(15), t);
    }
  }
  if (full_) missingTokens_ = kMaxTokens + random.breakNow(Rule::kTokens) - state.shape.tiles() * kMinTokensOfFullTile;
}

void Chooser::require(bool condition, Rule rule) { must(condition || random_.broken(rule), rule); }

void Chooser::beforeBlockCopy(const CopyCursor& cursor) {
  const auto& [area, vector] = plan_[frame_.copies.size()];
  const int drop = area.y + area.height - cursor.bottom;
  if (random_.oneIn(4)) {
    queueNumber(0, 16);
    queueNumber(fold(area.x - cursor.line), 4);
    queueNumber(fold(drop), 4);
  } else {
    queueNumber(1 + fold(area.x - cursor.right), 16);
    queueNumber(fold(drop), 16);
  }
  queueNumber(area.height - 1, 16);
  queueNumber(area.width - 1, 16);

  const Area source = area.moved(vector);
  const auto entry = std::ranges::find(cursor.recent, vector) - cursor.recent.begin();
  if (entry < 6 && !(state_.shape.holds(source) && random_.oneIn(4))) {
    queued_.push_back(10 + static_cast<int>(entry));
    return;
  }
  queued_.push_back(vector.reference);
  queueNumber(source.y, 4);
  queued_.push_back(source.x);
}

void Chooser::beforeBase(const BaseNeighbourhood& near) {
  if (full_) queued_.push_back(7);
  while (queued_.empty()) tryBase(near);
}

// Draws a token, and queues its symbols unless its base is invalid here.
void Chooser::tryBase(const BaseNeighbourhood& near) {
  const std::vector<MotionVector>& listed = frame_.header.vectors;
  const int t = drawToken(kBase);
  if (t == 8) {
    const int count = static_cast<int>(listed.size());
    const bool invalid = !frame_.header.key && random_.breakNow(Rule::kVectorIndex, 8);
    if (count == 0 && !invalid) return;
    const int index = invalid ? count : random_.below(count);
    if (!invalid && !accepts(near.area, Base::of(listed[index]))) return;
    queued_.push_back(t);
    queueNumber(index, 16);
  } else if (t == 9) {
    const MotionVector vector = explicitVector(near.area);
    if (!accepts(near.area, Base::of(vector))) return;
    queued_.push_back(t);
    queueNumber(vector.reference - 1, 16);
    queueNumber(fold(vector.dx - near.left.base.vector.dx), 4);
    queueNumber(fold(vector.dy - near.left.base.vector.dy), 4);
  } else {
    const std::array<Base, 8> bases{near.left.base, near.above.base, near.recent[0], near.recent[1],
                                    near.recent[2], near.recent[3],  Base{},         Base::of(0)};
    if (accepts(near.area, bases[t])) queued_.push_back(t);
  }
}

bool Chooser::accepts(const Area& area, const Base& base) {
  if (base.isColour) return true;
  const bool available = state_.available(base.vector.reference);
  const bool inside = state_.shape.holds(area.moved(base.vector));
  if (available == inside) return available;
  if (inside) return random_.breakNow(Rule::kBaseReference, 8);
  const Shape larger{state_.shape.width + 2, state_.shape.height + 2};
  return larger.holds(area.moved(base.vector).moved({1, 1, 1})) && random_.breakNow(Rule::kBaseSource, 4);
}

// Returns a random motion vector whose source is at most one word outside the plane, and often at an edge.
MotionVector Chooser::explicitVector(const Area& area) {
  const auto offset = [&](int place, int room) {
    const int beyond = random_.oneIn(4);
    return std::clamp(place + random_.signedUpTo(room + 1), -beyond, room + beyond) - place;
  };
  const int reference = 1 + random_.below(2 + std::ssize(state_.slots));
  return {reference, offset(area.x, state_.shape.width - area.width),
          offset(area.y, state_.shape.height - area.height)};
}

void Chooser::beforeNumber(Family family, int direct, int bound) {
  if (!queued_.empty()) return;
  const bool index = family == kIndex;
  if (bound == 0 || (bound < kAnyNumber && random_.breakNow(index ? Rule::kColourIndex : Rule::kResidual, 50))) {
    queueNumber(bound, direct);
  } else {
    queueNumber(random_.upTo(index ? bound - 1 : std::min(largestResidual_, bound - 1)), direct);
  }
}

int Chooser::nextToken(Family family, int context) {
  const int t = !queued_.empty() ? takeQueued()
                : full_          ? tokenOfFullSegment(family, context)
                                 : freeToken(family, context);
  const Table& table = state_.tables[contextNumber(family, context)];
  symbols_.push_back({table.start[t], table.frequency(t), 12});
  return t;
}

int Chooser::nextBits(int n) {
  const int max = (1 << n) - 1;
  const int value = !queued_.empty() ? takeQueued() : fewColours_ ? max * random_.below(2) : random_.between(0, max);
  symbols_.push_back({static_cast<uint32_t>(value), 1, n});
  return value;
}

int Chooser::freeToken(Family family, int context) {
  if (family == kTile) return tileKind();
  if (family == kLiteral) return literal(context == 64);
  const int t = drawToken(family);
  if (family != kCell || t == 0) return t;
  if (reservedTokens_ + kMaxTokensOfCell > kMaxTokens) return 0;
  reservedTokens_ += kMaxTokensOfCell;
  return 1;
}

// Codes every word by classes. Cached colours take a second token, so they are used to reach the exact count.
int Chooser::tokenOfFullSegment(Family family, int context) {
  switch (family) {
    case kTile:
      return 2;
    case kLiteral:
      return context == 64 ? 3 : 0;
    case kClass:
      return missingTokens_-- > 0 ? 3 : random_.below(3);
    default:
      return 1;
  }
}

int Chooser::tileKind() {
  reservedTokens_ = tokens() + kMaxTokensBeforeWords + kMaxTokensOfUniformTile * state_.shape.tiles();
  const int kind = random_.oneIn(2) ? 2 : drawToken(kTile);
  if (kind == 0 && frame_.header.key) return random_.breakNow(Rule::kUnchangedTile) ? 0 : 1;
  return reservedTokens_ > kMaxTokens ? std::min(kind, 1) : kind;
}

int Chooser::literal(bool ofBase) {
  const int t = drawToken(kLiteral);
  if (t == 0 && ofBase) return random_.breakNow(Rule::kColourToken, 4) ? 0 : 3;
  const bool missing = (t == 1 && frame_.oldColours == 0) || (t == 2 && frame_.newColours == 0);
  return missing && !random_.breakNow(Rule::kColourIndex, 200) ? 3 : t;
}

int Chooser::drawToken(Family family) {
  const std::vector<int>& tokens = weightedTokens_[static_cast<size_t>(family)];
  return tokens[random_.below(std::ssize(tokens))];
}

void Chooser::queueNumber(int value, int direct) {
  const int shifted = value - direct + 4;
  const int n = value < direct ? 0 : len(shifted) - 2;
  const int t = value < direct ? value : direct + 2 * (n - 1) + (shifted >> n) % 2;
  if (t > 30 || random_.oneIn(40)) {
    queued_.insert(queued_.end(), {31, value % 256, value / 256});
    return;
  }
  queued_.push_back(t);
  if (n > 0) queued_.push_back(shifted % (1 << n));
}

int Chooser::takeQueued() {
  const int value = queued_.front();
  queued_.pop_front();
  return value;
}

}  // namespace rdv::reference
