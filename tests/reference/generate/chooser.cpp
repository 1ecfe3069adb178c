#include "tests/reference/generate/chooser.h"

namespace rdv::reference {
namespace {

using enum Family;

constexpr int kMaxTokensOfUniformTile = 1 + 4;
constexpr int kMaxTokensBeforeWords = 1 + 16 * 6 + 256;
constexpr int kMaxTokensOfCell = 16 * 6;
// A kind, blocks of a raw colour and a mode, cells, and a class for each word.
constexpr int kTokensOfPlainTile = 1 + 16 * 3 + 256 + 4096;

}  // namespace

Chooser::Chooser(Dice& dice, const State& state, const Frame& frame, std::span<const Rectangle> plan, Extreme extreme)
    : dice_(dice),
      state_(state),
      frame_(frame),
      plan_(plan),
      largestResidual_(dice.upTo(65535)),
      fewColours_(dice.oneIn(2)),
      full_(extreme == Extreme::kFullSegment) {
  for (size_t family = 0; family < favourites_.size(); ++family) {
    for (int t = 0; t < tokensOf(contextNumber(static_cast<Family>(family), 0)); ++t) {
      favourites_[family].insert(favourites_[family].end(), 1 + dice.upTo(15), t);
    }
  }
  if (full_) missingTokens_ = kMaxTokens + dice.strike(Rule::kTokens) - state.shape.tiles() * kTokensOfPlainTile;
}

void Chooser::require(bool condition, Rule rule) { must(condition || dice_.struck(rule), rule); }

void Chooser::beforeRectangle(const RectangleSite& site) {
  const auto& [area, vector] = plan_[frame_.rectangles.size()];
  const int drop = area.y + area.height - site.bottom;
  if (dice_.oneIn(4)) {
    queueNumber(0, 16);
    queueNumber(fold(area.x - site.line), 4);
    queueNumber(fold(drop), 4);
  } else {
    queueNumber(1 + fold(area.x - site.right), 16);
    queueNumber(fold(drop), 16);
  }
  queueNumber(area.height - 1, 16);
  queueNumber(area.width - 1, 16);

  const Area source = area.moved(vector);
  const auto entry = std::ranges::find(site.recent, vector) - site.recent.begin();
  if (entry < 6 && !(state_.shape.holds(source) && dice_.oneIn(4))) {
    queued_.push_back(10 + static_cast<int>(entry));
    return;
  }
  queued_.push_back(vector.reference);
  queueNumber(source.y, 4);
  queued_.push_back(source.x);
}

void Chooser::beforeBase(const BaseSite& site) {
  if (full_) queued_.push_back(7);
  while (queued_.empty()) tryBase(site);
}

// Draws a token, and queues its symbols unless its base is invalid here.
void Chooser::tryBase(const BaseSite& site) {
  const std::vector<Vector>& listed = frame_.header.vectors;
  const int t = favourite(kBase);
  if (t == 8) {
    const int count = static_cast<int>(listed.size());
    const bool flawed = !frame_.header.key && dice_.strike(Rule::kVectorIndex, 8);
    if (count == 0 && !flawed) return;
    const int index = flawed ? count : dice_.below(count);
    if (!flawed && !accepts(site.area, Base::of(listed[index]))) return;
    queued_.push_back(t);
    queueNumber(index, 16);
  } else if (t == 9) {
    const Vector vector = spelledVector(site.area);
    if (!accepts(site.area, Base::of(vector))) return;
    queued_.push_back(t);
    queueNumber(vector.reference - 1, 16);
    queueNumber(fold(vector.dx - site.left.base.vector.dx), 4);
    queueNumber(fold(vector.dy - site.left.base.vector.dy), 4);
  } else {
    const std::array<Base, 8> bases{site.left.base, site.above.base, site.recent[0], site.recent[1],
                                    site.recent[2], site.recent[3],  Base{},         Base::of(0)};
    if (accepts(site.area, bases[t])) queued_.push_back(t);
  }
}

bool Chooser::accepts(const Area& area, const Base& base) {
  if (base.isColour) return true;
  const bool available = state_.available(base.vector.reference);
  const bool inside = state_.shape.holds(area.moved(base.vector));
  if (available == inside) return available;
  if (inside) return dice_.strike(Rule::kBaseReference, 8);
  const Shape larger{state_.shape.width + 2, state_.shape.height + 2};
  return larger.holds(area.moved(base.vector).moved({1, 1, 1})) && dice_.strike(Rule::kBaseSource, 4);
}

// Its source is at most one word outside the plane, and often at an edge.
Vector Chooser::spelledVector(const Area& area) {
  const auto offset = [&](int place, int room) {
    const int beyond = dice_.oneIn(4);
    return std::clamp(place + dice_.signedUpTo(room + 1), -beyond, room + beyond) - place;
  };
  const int reference = 1 + dice_.below(2 + std::ssize(state_.slots));
  return {reference, offset(area.x, state_.shape.width - area.width),
          offset(area.y, state_.shape.height - area.height)};
}

void Chooser::beforeNumber(Family family, int direct, int bound) {
  if (!queued_.empty()) return;
  const bool index = family == kIndex;
  if (bound == 0 || (bound < kAnyNumber && dice_.strike(index ? Rule::kColourIndex : Rule::kResidual, 50))) {
    queueNumber(bound, direct);
  } else {
    queueNumber(dice_.upTo(index ? bound - 1 : std::min(largestResidual_, bound - 1)), direct);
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
  const int most = (1 << n) - 1;
  const int value = !queued_.empty() ? takeQueued() : fewColours_ ? most * dice_.below(2) : dice_.between(0, most);
  symbols_.push_back({static_cast<uint32_t>(value), 1, n});
  return value;
}

int Chooser::freeToken(Family family, int context) {
  if (family == kTile) return tileKind();
  if (family == kLiteral) return literal(context == 64);
  const int t = favourite(family);
  if (family != kCell || t == 0) return t;
  if (promisedTokens_ + kMaxTokensOfCell > kMaxTokens) return 0;
  promisedTokens_ += kMaxTokensOfCell;
  return 1;
}

// Every word is coded by classes, and followers, which take a second token, make up the count.
int Chooser::tokenOfFullSegment(Family family, int context) {
  switch (family) {
    case kTile:
      return 2;
    case kLiteral:
      return context == 64 ? 3 : 0;
    case kClass:
      return missingTokens_-- > 0 ? 3 : dice_.below(3);
    default:
      return 1;
  }
}

int Chooser::tileKind() {
  promisedTokens_ = tokens() + kMaxTokensBeforeWords + kMaxTokensOfUniformTile * state_.shape.tiles();
  const int kind = dice_.oneIn(2) ? 2 : favourite(kTile);
  if (kind == 0 && frame_.header.key) return dice_.strike(Rule::kUnchangedTile) ? 0 : 1;
  return promisedTokens_ > kMaxTokens ? std::min(kind, 1) : kind;
}

int Chooser::literal(bool ofBase) {
  const int t = favourite(kLiteral);
  if (t == 0 && ofBase) return dice_.strike(Rule::kColourToken, 4) ? 0 : 3;
  const bool missing = (t == 1 && frame_.oldColours == 0) || (t == 2 && frame_.newColours == 0);
  return missing && !dice_.strike(Rule::kColourIndex, 200) ? 3 : t;
}

int Chooser::favourite(Family family) {
  const std::vector<int>& tokens = favourites_[static_cast<size_t>(family)];
  return tokens[dice_.below(std::ssize(tokens))];
}

void Chooser::queueNumber(int value, int direct) {
  const int shifted = value - direct + 4;
  const int n = value < direct ? 0 : len(shifted) - 2;
  const int t = value < direct ? value : direct + 2 * (n - 1) + (shifted >> n) % 2;
  if (t > 30 || dice_.oneIn(40)) {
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
