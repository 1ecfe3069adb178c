// Follows docs/format/archive-drawings.md, "Literals".
#include "tests/reference/archive/drawings.h"

namespace rdv::reference::archive {
namespace {

constexpr int kPredictors = 8;
constexpr int kContexts = 10;
constexpr int kNone = -1;  // the value of a predictor that offers none

// What a filter keeps from its prediction until it is trained.
struct Filter {
  Inputs inputs{};
  Choices choices{};
  int64_t energy = 0;
  int origin = 0;
  int sum = 0;
};

class LiteralReader : Site {
 public:
  LiteralReader(const Site& site, uint32_t shape, uint32_t guess, std::span<const uint32_t> refused)
      : Site(site),
        channels_(frame.channels),
        background_(state.background),
        ink_(findInk(site)),
        guess_(guess),
        refused_(refused),
        sample_(state.shapeSamples.pick(hash64(shape, 0, frame.plane))),
        hasSample_(sample_.shape == shape) {}

  uint32_t read() {
    ++frame.tally.literals;
    frame.tally.sampledLiterals += hasSample_;
    frame.tally.deepLiterals += channels_.count() > 0 && channels_.bits(0) == 16;
    for (c_ = 0; c_ < channels_.count(); ++c_) {
      values_.fill(kNone);
      predictPlainly();
      predictBetween();
      for (int f = 0; f < 2; ++f) predictByFilter(f);
      const int v = readBits();
      learn(v);
      known_ |= channels_.placed(c_, v);
    }
    return known_ | channels_.constants();
  }

 private:
  // These return the current channel of a word, and the channel before it.
  [[nodiscard]] int of(uint32_t word) const { return channels_.of(word, c_); }
  [[nodiscard]] int prior(uint32_t word) const { return c_ == 0 ? 0 : channels_.of(word, c_ - 1); }
  [[nodiscard]] int extra(int c) const { return std::max(channels_.bits(c) - 8, 0); }

  void offer(int j, int value, int firstDoubt) {
    values_[j] = std::clamp(value, 0, channels_.max(c_));
    if (c_ == 0) doubts_[j] = firstDoubt;
  }

  // Predictors 0 to 3.
  void predictPlainly() {
    const auto change = [&](int dx, int dy) { return of(at(dx, dy)) - of(base(dx, dy)); };
    const int across = std::abs(of(n) - of(nw)) + std::abs(of(w) - of(ww));
    const int down = std::abs(of(w) - of(nw)) + std::abs(of(n) - of(nn));
    const std::array<int, 4> plain{of(n), of(w) + of(n) - of(nw), (of(w) + of(ne) + 1) >> 1,
                                   of(base()) + ((change(-1, 0) + change(0, -1)) >> 1)};
    const std::array<int, 4> firstDoubts{
        down, std::min(across, down), std::abs(of(w) - of(ne)) + std::abs(of(w) - of(n)),
        std::abs(change(-1, 0) - change(0, -1)) + std::abs(change(1, -1) - change(-1, -1))};
    for (int j = 0; j < 4; ++j) offer(j, plain[j] + prior(known_) - priorPlain_[j], firstDoubts[j]);
    priorPlain_ = plain;
  }

  [[nodiscard]] int between(int64_t part, int64_t whole) const {
    const int64_t step = (2 * (of(ink_) - of(background_)) * part / whole + 1) >> 1;
    return of(background_) + static_cast<int>(std::clamp<int64_t>(step, -65536, 65536));
  }

  // Predictors 4 and 5.
  void predictBetween() {
    if (const int whole = channels_.of(ink_, 0) - channels_.of(background_, 0); c_ > 0 && whole != 0) {
      const int part = channels_.of(known_, 0) - channels_.of(background_, 0);
      offer(4, between(part, whole), 0);
      if (c_ == 1) doubts_[4] = std::abs(part / whole);
    }
    if (const int whole = of(sample_.ink) - of(sample_.background); hasSample_ && whole != 0) {
      const int part = of(sample_.colour) - of(sample_.background);
      offer(5, between(part, whole), std::abs(part / whole));
    }
  }

  [[nodiscard]] bool fringe(uint32_t word) const {
    const auto tint = [&](uint32_t colour) { return channels_.of(colour, 1) - channels_.of(colour, 2); };
    return channels_.count() >= 3 && std::abs(tint(word) - tint(background_)) > 12;
  }

  // Predictors 6 and 7.
  void predictByFilter(int f) {
    const uint32_t origin = f == 0 ? background_ : n;
    const std::array<uint32_t, 10> words{known_, w, n, nw, ne, ww, nn, at(-2, -1), f == 0 ? ink_ : background_, guess_};
    Filter& filter = filters_[f] = {.origin = of(origin)};
    for (int e = 0; e < std::min(channels_.count(), 3); ++e) {
      for (int i = e >= c_ ? 1 : 0; i < 10; ++i) {
        const int input = ((channels_.of(words[i], e) - channels_.of(origin, e)) * 4) >> extra(e);
        filter.inputs[10 * e + i] = input;
        filter.energy += input * input;
      }
    }
    const int use = 4 * f + (channels_.count() == 1 ? 3 : c_);
    filter.choices = {use, 8 * use + bits(fringe(ne), fringe(n), fringe(w)),
                      8 * use + bits(ne == background_, n == background_, w == background_),
                      8 * use + bits(n == nn, n == nw, w == nw)};
    filter.sum = std::clamp(frame.models.filterWeights.mix(filter.inputs, filter.choices), -1024, 1024);
    offer(6 + f, filter.origin + ((filter.sum * (1 << extra(c_)) + 2) >> 2),
          (1 << (len(filter.energy) / 2 + extra(c_))) >> 6);
  }

  void learn(int v) {
    for (int j = 0; j < kPredictors; ++j)
      doubts_[j] = values_[j] == kNone ? channels_.max(c_) : std::abs(v - values_[j]);
    for (const Filter& filter : filters_) {
      const int64_t error = std::clamp((((v - filter.origin) * 4) >> extra(c_)) - filter.sum, -128, 128);
      frame.models.filterWeights.train(filter.inputs, filter.choices, error * (1 << 30) / (filter.energy + 65536));
    }
  }

  // Follows "Bits".
  int readBits() {
    const std::array<uint32_t, kContexts> contexts{h(known_, w),
                                                   h(known_, n),
                                                   h(known_, background_),
                                                   h(known_, ink_),
                                                   h(of(w), of(n)),
                                                   h(prior(known_), w >> 8),
                                                   h(of(base()), of(background_)),
                                                   h(of(n), int64_t{65536} * prior(known_) + prior(n)),
                                                   h(values_[5] + 1, of(background_)),
                                                   h(values_[6] >> 3, of(background_))};
    const int width = channels_.bits(c_);
    int value = 0;
    int node = 1;
    for (int b = width - 1; b >= 0; --b) {
      if ((width - 1 - b) % 4 == 0) {
        node = 1;
        const int place = (((value + (1 << width)) >> b) * 4 + c_) * 4 + frame.plane;
        for (int i = 0; i < kContexts; ++i) buckets_[i] = &findBucket(hash64(contexts[i], 16 * place, i));
      }
      const bool bit = readBit(value, b, node);
      for (Bucket* bucket : buckets_) update(bucket->histories.at(node), bit);
      node = 2 * node + bit;
      value += bit << b;
    }
    return value;
  }

  Bucket& findBucket(uint64_t hash) {
    auto& [first, second] = state.bucketPairs.pick(hash);
    const auto check = static_cast<uint8_t>(hash >> 32);
    if (first.check == check) return first;
    if (second.check == check) return second;
    const auto uses = [](const Bucket& bucket) { return (bucket.histories[1] >> 4) + (bucket.histories[1] & 15); };
    return (uses(second) < uses(first) ? second : first) = {.check = check};
  }

  [[nodiscard]] int sides(int value, int b) const {
    int found = 0;
    for (const uint32_t colour : refused_) {
      bool matches = of(colour) >> (b + 1) == value >> (b + 1);
      for (int e = 0; e < c_; ++e) matches = matches && channels_.of(colour, e) == channels_.of(known_, e);
      if (matches) found |= 1 << ((of(colour) >> b) & 1);
    }
    return found;
  }

  bool readBit(int value, int b, int node) {
    Models& models = frame.models;
    const int stage = std::min(c_, 2);
    const int later = c_ > 0;
    const int last = c_ == channels_.count() - 1;
    const int middle = value + (1 << b);
    const int refusedSides = sides(value, b);
    const auto classOf = [&](int number) { return number == 0 ? 0 : std::clamp(len(number) - b + 4, 1, 7); };
    const auto history = [&](int i) { return buckets_[i]->histories.at(node); };
    const auto possible = [&](int j) { return values_[j] >> (b + 1) == value >> (b + 1); };

    Decision decision;
    for (int i = 0; i < kContexts; ++i) {
      if (history(i) != 0) decision.listForTwo(2 * i, models.literal.at((i * 3 + stage) * 256 + history(i)));
    }
    std::array<Counter*, kPredictors> counters{};
    for (int j = 0; j < kPredictors; ++j) {
      const int p = values_[j];
      if (p == kNone) continue;
      const int context = ((j * 2 + later) * 4 + std::min(len(b), 3)) * 8 + classOf(doubts_[j]);
      counters[j] = &models.predictor.at(context * 8 + classOf(p >= middle ? p - middle : middle - 1 - p));
      decision.input(20 + j, p >= middle ? counters[j]->logit() : -counters[j]->logit());
    }
    decision.listForTwo(28, models.refusal.at((last * 9 + std::min(b, 8)) * 4 + refusedSides));
    const Choices choices{
        stage * 16 + b,
        later * 32 + bits(history(4) != 0, history(3) != 0, history(2) != 0, history(1) != 0, history(0) != 0),
        stage * 16 + bits(possible(5), possible(4), possible(3), possible(6)),
        (last * 4 + refusedSides) * 8 + std::min(len(doubts_[1]), 7)};
    const bool bit = decision.read(frame.main, models.literalWeights, 14, choices);
    for (int j = 0; j < kPredictors; ++j) {
      if (counters[j] != nullptr) counters[j]->learn(bit == (values_[j] >= middle), 255);
    }
    return bit;
  }

  const Channels& channels_;
  uint32_t background_;
  uint32_t ink_;
  uint32_t guess_;
  std::span<const uint32_t> refused_;
  ShapeSample sample_;
  bool hasSample_;
  int c_ = 0;
  uint32_t known_ = 0;
  std::array<int, kPredictors> values_{};
  std::array<int, kPredictors> doubts_{};
  std::array<int, 4> priorPlain_{};
  std::array<Filter, 2> filters_{};
  std::array<Bucket*, kContexts> buckets_{};
};

}  // namespace

uint32_t findInk(const Site& site) {
  const Channels& channels = site.frame.channels;
  const uint32_t background = site.state.background;
  uint32_t ink = background;
  int largest = 0;
  for (const uint32_t word : {site.w, site.n, site.ne, site.nw, site.ww, site.nn, site.at(2, -1), site.at(-2, -1),
                              site.at(1, -2), site.at(-1, -2)}) {
    int sum = 0;
    for (int c = 0; c < channels.count(); ++c) sum += std::abs(channels.of(word, c) - channels.of(background, c));
    if (sum > largest) {
      largest = sum;
      ink = word;
    }
  }
  return ink;
}

uint32_t decodeLiteral(const Site& site, uint32_t shape, uint32_t guess, std::span<const uint32_t> refused) {
  return LiteralReader(site, shape, guess, refused).read();
}

}  // namespace rdv::reference::archive
