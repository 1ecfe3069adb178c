#include "tests/reference/archive/drawings.h"

#include <optional>

namespace rdv::reference::archive {
namespace {

constexpr int kTables = 11;
constexpr size_t kMaxRefused = 10;
constexpr uint32_t kM = 0x2C1B3C6D;

int level(int n) { return (n >= 1) + (n >= 2) + (n >= 3) + (n >= 5) + (n >= 10) + (n >= 32) + (n >= 127); }

// Returns the `fold` of `value(dx)` for `dx` from `first` to `last`.
template <class Value>
uint32_t fold(int first, int last, Value value) {
  uint32_t sum = 0;
  for (int dx = first; dx <= last; ++dx) sum = sum * 0x2F0B4C47 + value(dx);
  return sum;
}

uint32_t edge(const Image& words, int x, int y) {
  const uint32_t word = itemAt(words, x, y);
  return bits(word != itemAt(words, x - 1, y), word != itemAt(words, x, y - 1));
}

// The hashes of "Windows". The rows above a span are final, so each of their columns is hashed only once.
class Windows {
 public:
  Windows(const Image& words, const Span& span) : words_(words), y_(span.y), first_(span.begin - kReach) {
    for (int x = first_; x < span.end + kReach; ++x) {
      Column& column = columns_.emplace_back();
      for (int up = 1; up <= 16; ++up) {
        const uint32_t s = column.byHeight[up - 1] + itemAt(words, x, y_ - up);
        column.byHeight[up] = (s ^ (s >> 15)) * kM;
      }
      for (int up = 1; up <= 6; ++up) column.edges = 4 * column.edges + edge(words, x, y_ - up);
    }
  }

  void moveTo(int x) { x_ = x; }

  [[nodiscard]] uint32_t above(int height, int left, int right) const {
    return fold(-left, right, [&](int dx) { return column(dx).byHeight[height]; });
  }
  [[nodiscard]] uint32_t run(int length) const {
    return fold(-length, -1, [&](int dx) {
      const uint32_t t = itemAt(words_, x_ + dx, y_) * kM;
      return t ^ (t >> 15);
    });
  }
  [[nodiscard]] uint32_t shape() const { return h(edgesAbove(3), 16 * edgeAt(-1) + 4 * edgeAt(-2) + edgeAt(-3)); }
  [[nodiscard]] uint32_t narrowShape() const { return h(edgesAbove(1), edgeAt(-1)); }

 private:
  static constexpr int kReach = 24;

  struct Column {
    std::array<uint32_t, 17> byHeight{};
    uint32_t edges = 0;
  };

  [[nodiscard]] const Column& column(int dx) const { return columns_[x_ + dx - first_]; }
  [[nodiscard]] uint32_t edgeAt(int dx) const { return edge(words_, x_ + dx, y_); }
  [[nodiscard]] uint32_t edgesAbove(int reach) const {
    return fold(-reach, reach, [&](int dx) { return column(dx).edges; });
  }

  const Image& words_;
  int x_ = 0;
  int y_;
  int first_;
  std::vector<Column> columns_;
};

// Decodes one word.
class WordReader : Site {
 public:
  WordReader(const Site& site, const Windows& windows, Misses& misses)
      : Site(site),
        windows_(windows),
        misses_(misses),
        outcomes_(outcome(-1, 0) + 4 * outcome(0, -1) + 16 * outcome(1, -1) + 64 * outcome(-1, -1)),
        agreement_(bits(nw == base(-1, -1), ne == base(1, -1), n == base(0, -1), w == base(-1, 0))) {}

  // Follows "The gate".
  uint32_t read() {
    Followers& large = lookUp(1);
    Followers& small = lookUp(3);
    guess_ = agreement_ == 15 ? base() : w;
    if (small.places[0].count != 0) guess_ = small.places[0].colour;
    if (large.places[0].count != 0) guess_ = large.places[0].colour;
    Counter& gate = frame.models.gate.at(gateIndex(large, small));
    gateLogit_ = gate.logit();
    const bool sure = gate.p >= (int64_t{1} << 32) - (int64_t{1} << (32 - state.sure));
    const bool settled = sure && gate.read(frame.main);
    if (sure && !settled) refused_.push_back(guess_);
    frame.tally.sureWords += settled;
    const uint32_t word = settled ? guess_ : readByCandidates();
    gate.learn(word == guess_, 4095);
    large.learn(word);
    small.learn(word);
    if (word == w && word == ww && word == nw && word == n && word == ne) state.background = word;
    return word;
  }

 private:
  [[nodiscard]] int outcome(int dx, int dy) const { return itemAt(misses_.outcomes, x + dx, y + dy); }
  [[nodiscard]] bool isRefused(uint32_t colour) const { return std::ranges::find(refused_, colour) != refused_.end(); }

  [[nodiscard]] uint64_t tableHash(int table) const {
    const auto hash = [&](uint32_t a, uint32_t b) { return hash64(a, b, frame.plane); };
    switch (table) {
      case 0:
        return hash(windows_.above(16, 24, 24), windows_.run(24));
      case 1:
        return hash(windows_.above(10, 12, 8), windows_.run(12));
      case 2:
        return hash(windows_.above(3, 10, 1), windows_.run(10));
      case 3:
        return hash(windows_.above(3, 3, 3), windows_.run(3));
      case 4:
        return hash(windows_.above(6, 1, 3), windows_.run(1));
      case 5:
        return hash(windows_.above(2, 1, 1), windows_.run(2));
      case 6:
        return hash(windows_.above(3, 0, 0), 0);
      case 7:
        return hash(h(h(base(1, 0), base(0, 1)) + base(), h(base(-1, 0), base(0, -1))), h(w, n));
      case 8:
        return hash(0, windows_.run(4));
      case 9:
        return hash(base(), 4 * (agreement_ & 3));
      default:
        return hash(w, 0);
    }
  }

  Followers& lookUp(int table) {
    const uint64_t hash = tableHash(table);
    const int check = static_cast<int>((hash >> 32) & 511);
    Followers& entry = table == 1 ? entryInLine(hash, check) : state.followers[table].pick(hash);
    if (entry.check != check) entry = {.check = check};
    entries_[table] = &entry;
    return entry;
  }

  Followers& entryInLine(uint64_t hash, int check) {
    HashTable<Followers>& table = state.followers[1];
    const uint32_t above = windows_.above(10, 12, 8);
    const uint64_t line = table.index(above == windows_.above(10, 13, 7) ? hash : hash64(above, 0, frame.plane)) / 4;
    Followers* lowest = nullptr;
    for (int i = 0; i < 4; ++i) {
      Followers& entry = table.at(4 * line + i);
      if (entry.check == check) return entry;
      if (lowest == nullptr || entry.places[0].count < lowest->places[0].count) lowest = &entry;
    }
    return *lowest;
  }

  [[nodiscard]] int gateIndex(const Followers& large, const Followers& small) const {
    const int sinceMiss = x - misses_.lastMiss[y];
    int g = level(large.places[0].count) * 2 + (large.places[1].count != 0);
    g = g * 8 + level(small.places[0].count);
    g = g * 3 + (small.places[0].count != 0 && small.places[0].colour != guess_ ? 2 : small.places[1].count != 0);
    g = g * 3 + (agreement_ == 15 ? 1 + (base() != guess_) : 0);
    g = g * 4 + (outcomes_ != 0 ? 0 : 1 + (sinceMiss > 16) + (sinceMiss > 256));
    return g * 2 + (guess_ == w && guess_ == n);
  }

  // Follows "Candidates".
  uint32_t readByCandidates() {
    for (int t = 0; t < kTables; ++t) {
      if (t != 1 && t != 3) lookUp(t);
    }
    while (longest_ < 7 && entries_[longest_]->places[0].count == 0) ++longest_;
    shape_ = windows_.shape();
    const std::optional<uint32_t> right = tryCandidates();
    const uint32_t word = right ? *right : decodeLiteral(*this, shape_, guess_, refused_);
    frame.tally.candidateWords += right.has_value();

    if (word != w && word != n && word != state.background) {
      state.shapeSamples.pick(hash64(shape_, 0, frame.plane)) = {shape_, word, state.background, findInk(*this)};
    }
    misses_.outcomes(x, y) = static_cast<uint8_t>(right ? std::min<size_t>(refused_.size(), 2) : 3);
    if (!refused_.empty()) misses_.lastMiss[y] = x;
    const bool easy = refused_.empty() && longest_ <= 3;
    for (int t = 0; t < kTables; ++t) {
      if (easy ? t == 0 || t == 2 : t != 1 && t != 3) entries_[t]->learn(word);
    }
    return word;
  }

  std::optional<uint32_t> tryCandidates() {
    std::optional<uint32_t> right;
    const auto offer = [&](uint32_t colour) {
      if (right || refused_.size() == kMaxRefused || isRefused(colour)) return;
      if (tryColour(colour)) {
        right = colour;
      } else {
        refused_.push_back(colour);
      }
    };
    const auto offerTables = [&](int first, int last) {
      for (int t = first; t <= last && !right; ++t) {
        for (const auto& [colour, count] : entries_[t]->places) {
          if (count > 0) offer(colour);
        }
      }
    };
    offer(guess_);
    if ((agreement_ & 3) == 3) offer(base());
    offerTables(0, 8);
    for (const uint32_t colour : {n, w, base()}) offer(colour);
    offerTables(9, 10);
    return right;
  }

  // Lists the Table counters, and returns the `supporter`.
  int listTables(Decision& decision, uint32_t colour, int later) {
    int supporter = kTables;
    int before = 0;
    for (int t = 0; t < kTables; ++t) {
      const Followers& entry = *entries_[t];
      const int place = entry.find(colour);
      const int own = place < 0 ? 0 : entry.places[place].count;
      int open = 0;
      for (const auto& [other, count] : entry.places) open += count == 0 || isRefused(other) ? 0 : count;
      const int levels = ((t * 2 + later) * 8 + level(own)) * 8 + level(open - own);
      decision.listForTwo(2 * t, frame.models.table.at((levels * 2 + (place == entry.latest)) * 3 + before));
      if (open != 0) before = own != 0 ? 1 : 2;
      if (own != 0) supporter = std::min(supporter, t);
    }
    return supporter;
  }

  [[nodiscard]] int distance(uint32_t colour) const {
    const Channels& channels = frame.channels;
    int sum = 0;
    for (int c = 0; c < channels.count(); ++c) {
      const int left = channels.of(w, c);
      const int up = channels.of(n, c);
      const int median = std::clamp(left + up - channels.of(nw, c), std::min(left, up), std::max(left, up));
      sum += std::abs(channels.of(colour, c) - median);
    }
    return std::min(len(sum), 11);
  }

  bool tryColour(uint32_t colour) {
    Models& models = frame.models;
    const int rank = std::min(static_cast<int>(refused_.size()), 3);
    const int later = rank != 0;
    Decision decision;
    const int supporter = listTables(decision, colour, later);

    const auto is = [&](int dx, int dy) { return at(dx, dy) == colour; };
    const int strong = supporter < 6;
    const int nearest = bits(is(-1, -1), is(1, -1), is(0, -1), is(-1, 0));
    const int farther = bits(is(-1, -2), is(1, -2), is(-2, -1), is(2, -1), is(0, -2), is(-2, 0));
    const int isBase = colour == base();
    const int isGround = colour == state.background;
    const int troubles = std::min(outcome(-1, 0) + outcome(0, -1) + outcome(1, -1) + outcome(-1, -1), 11);
    const int kin = (isGround * 16 + nearest) * 2 + later;
    BitHistory& history0 = state.shapeLines.pick(hash64(shape_, 0, 0)).at(kin);
    BitHistory& history1 = state.shapeLines.pick(hash64(windows_.narrowShape(), 0, 1)).at(kin);
    const int baseContext =
        ((std::min(rank, 2) * 16 + agreement_) * 2 + isBase) * 4 + bits(base(0, -1) == base(), base(-1, 0) == base());

    decision.listForTwo(22, models.pattern.at((later * 64 + farther) * 16 + nearest));
    decision.listForTwo(24, models.base.at((baseContext * 4 + (nearest & 3)) * 2 + strong));
    decision.listForOne(26, models.outcome.at((rank * 256 + outcomes_) * 2 + strong));
    decision.listForOne(27, models.distance.at((rank * 12 + distance(colour)) * 12 + troubles));
    decision.listForOne(28, models.shape.at(later * 256 + history0));
    decision.listForOne(29, models.shape.at((2 + later) * 256 + history1));
    if (rank == 0) decision.input(30, gateLogit_);
    const Choices choices{rank * 8 + longest_, (later * 16 + (outcomes_ & 15)) * 2 + isGround,
                          ((later * 4 + (nearest & 3)) * 2 + isBase) * 4 + (agreement_ & 3), rank * 12 + supporter};
    const bool right = decision.read(frame.main, models.candidateWeights, 8, choices);
    update(history0, right);
    update(history1, right);
    return right;
  }

  const Windows& windows_;
  Misses& misses_;
  int outcomes_;
  int agreement_;
  std::array<Followers*, kTables> entries_{};
  uint32_t guess_ = 0;
  int gateLogit_ = 0;
  int longest_ = 0;
  uint32_t shape_ = 0;
  std::vector<uint32_t> refused_;
};

}  // namespace

int Followers::find(uint32_t colour) const {
  for (int i = 0; i < 3; ++i) {
    if (places[i].count > 0 && places[i].colour == colour) return i;
  }
  return -1;
}

void Followers::learn(uint32_t colour) {
  int i = find(colour);
  if (places[1].count == 0 && places[2].count == 0 && (i == 0 || places[0].count == 0)) {
    places[0] = {colour, std::min(places[0].count + 1, 127)};
    return;
  }
  if (i < 0) {
    i = places[1].count == 0 ? 1 : 2;
    places[i] = {colour, 0};
  }
  if (places[i].count == 127) {
    for (Place& place : places) place.count /= 2;
  }
  ++places[i].count;
  for (; i > 0 && places[i - 1].count <= places[i].count; --i) std::swap(places[i - 1], places[i]);
  latest = i;
}

DrawingState::DrawingState(int tableBits, int sureField)
    : sure(sureField), shapeLines(tableBits - 2), shapeSamples(tableBits - 2), bucketPairs(tableBits) {
  for (int t = 0; t < kTables; ++t) followers.emplace_back(tableBits - (t >= 2) - (t >= 6));
}

void decodeDrawingSpan(Frame& frame, DrawingState& state, Misses& misses, const Span& span) {
  Windows windows(frame.words, span);
  for (int x = span.begin; x < span.end; ++x) {
    windows.moveTo(x);
    frame.words(x, span.y) = WordReader({frame, state, x, span.y}, windows, misses).read();
  }
}

}  // namespace rdv::reference::archive
