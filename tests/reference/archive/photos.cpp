#include "tests/reference/archive/photos.h"

namespace rdv::reference::archive {
namespace {

constexpr int kPieceWidth = 128;
constexpr int kNeighbours = 7;
constexpr int kLines = 6;
constexpr int kAsked = 14;

int scale(int64_t n, int k) {
  const int s = std::max(len(n) - k - 1, 0);
  return (s << k) + static_cast<int>(n >> s);
}

int few(int set) { return std::min(std::popcount(u32(set)), 3); }
uint32_t pair(int a, int b) { return (u32(a) << 16) ^ u32(b); }

// The six rows of one channel, as pointers to the column of the current sample.
struct Rows {
  int* own = nullptr;
  const int* up = nullptr;
  const int* far = nullptr;
  const int* base = nullptr;
  const int* baseUp = nullptr;
  const int* baseDown = nullptr;

  [[nodiscard]] std::array<int, kNeighbours> neighbours() const {
    return {own[-1], up[0], up[1], up[-1], base[0], own[-2], far[0]};
  }
};

// The rows that are gathered for one channel of a span.
class Gathered {
 public:
  Gathered(const Frame& frame, const Band& band, const Span& span, int c) : first_(span.begin - 2) {
    const auto gather = [&](const Image& plane, int dy) {
      std::vector<int> row(span.end + 2 - first_);
      if (dy < 0 && span.y == band.top) return row;
      const int y = std::clamp(span.y + dy, band.top, band.bottom);
      for (int x = first_; x < span.end + 2; ++x) {
        row[x - first_] = frame.channels.of(plane(std::clamp(x, 0, frame.shape.width - 1), y), c);
      }
      return row;
    };
    own_ = gather(frame.words, 0);
    up_ = gather(frame.words, -1);
    far_ = gather(frame.words, -2);
    base_ = gather(frame.bases, 0);
    baseUp_ = gather(frame.bases, -1);
    baseDown_ = gather(frame.bases, 1);
    if (span.begin == 0) own_[0] = own_[1] = up_[2];
  }

  Rows at(int x) {
    const int i = x - first_;
    return {&own_[i], &up_[i], &far_[i], &base_[i], &baseUp_[i], &baseDown_[i]};
  }

 private:
  int first_;
  std::vector<int> own_, up_, far_, base_, baseUp_, baseDown_;
};

// One sample, with the rows of its channel and the earlier ones, and what "Prediction" says about it.
struct Sample {
  int x = 0;
  int y = 0;
  int c = 0;
  int max = 0;
  std::array<Rows, 4> rows{};
  int prediction = 0;
  int sign = 0;
  int shade = 0;
  int size = 0;

  [[nodiscard]] int valueFor(int r) const { return (prediction + sign * unfold(r)) & max; }

  [[nodiscard]] Taps taps() const {
    Taps list{};
    int count = 0;
    const auto add = [&](std::initializer_list<int> values, int less) {
      for (const int value : values) list[count++] = value - less;
    };
    const auto& [own, up, far, base, baseUp, baseDown] = rows[c];
    add({own[-1], own[-2], up[-1], up[1], far[0], up[-2], up[2], far[-1], far[1]}, up[0]);
    add({base[0], base[-1], base[1], baseDown[0], baseUp[-1], baseUp[1]}, baseUp[0]);
    if (c >= 1) {
      const Rows& before = rows[c - 1];
      add({before.own[0], before.own[-1], before.up[-1], before.up[1], before.own[1]}, before.up[0]);
      add({before.base[0]}, before.baseUp[0]);
      add({before.own[-2], before.far[0]}, before.up[0]);
    }
    if (c >= 2) add({rows[0].own[0], rows[0].own[-1], rows[0].up[-1], rows[0].up[1]}, rows[0].up[0]);
    return list;
  }

  // Returns the median and the spread.
  [[nodiscard]] std::pair<int, int> median() const {
    const Rows& here = rows[c];
    const Rows& before = rows[std::max(c - 1, 0)];
    const auto anchor = [&](int dx) { return here.base[dx] + (c == 0 ? 0 : before.own[dx] - before.base[dx]); };
    const auto d = [&](int dx) {
      return here.up[dx] - here.baseUp[dx] - (c == 0 ? 0 : before.up[dx] - before.baseUp[dx]);
    };
    const int a = here.own[-1] - anchor(-1);
    return {8 * std::clamp(anchor(0) + std::clamp(a + d(0) - d(-1), std::min(a, d(0)), std::max(a, d(0))), 0, max),
            std::abs(a - d(-1)) + std::abs(d(0) - d(-1)) + std::abs(d(0) - d(1))};
  }

  [[nodiscard]] int findCase() const {
    const auto& [own, up, far, base, baseUp, baseDown] = rows[c];
    if (own[-1] == base[-1] && up[-1] == baseUp[-1] && up[0] == baseUp[0] && up[1] == baseUp[1] &&
        (c == 0 || rows[c - 1].own[0] == rows[c - 1].base[0])) {
      return 1;
    }
    const bool flat = own[-1] == up[-1] && own[-1] == up[0] && own[-1] == up[1];
    return flat && (c == 0 || rows[c - 1].own[0] == rows[c - 1].own[-1]) ? 2 : 0;
  }
};

// The terms of "Mixing" that hold for all the decisions of a sample.
struct Surroundings {
  explicit Surroundings(const Sample& sample) {
    const int c = sample.c;
    const std::array<int, kNeighbours> first = sample.rows[0].neighbours();
    const std::array<int, kNeighbours> values = sample.rows[c].neighbours();
    lead = c == 0 ? 0 : sample.rows[0].own[0];
    const int last = c > 1 ? sample.rows[c - 1].own[0] - lead : 0;
    std::array<int, kNeighbours> earlier{};
    if (c > 0) earlier = sample.rows[c - 1].neighbours();
    for (int i = 0; i < kNeighbours; ++i) {
      keys[i] = c == 0 ? values[i] : values[i] - first[i];
      if (c > 0) earlier[i] -= c == 1 ? lead : first[i] + last;
      if (earlier[i] != 0) continue;
      kin |= 1 << i;
      if (c == 0 || first[i] == lead) twins |= 1 << i;
    }
    const auto step = [&](int i) { return keys[i] - keys[0]; };
    const auto colour = [&](int i) { return pair(first[i], values[i]); };
    const int64_t steps = (int64_t{step(1)} * 1021 + step(2)) * 1021 + step(3);
    const int64_t earliers = ((int64_t{earlier[0]} * 1021 + earlier[1]) * 1021 + earlier[2]) * 1021 + earlier[3];
    const int aim = sample.prediction - lead - keys[0];
    hashes = {hash64(steps, aim, 6 * c),
              hash64(steps, c > 0 ? earliers : pair(step(5), step(6)), 6 * c + 1),
              hash64(pair(last, lead), colour(0), 6 * c + 2),
              hash64(pair(last, lead), colour(4) + int64_t{65537} * keys[0], 6 * c + 3),
              hash64(last, pair(keys[0], keys[1]), 6 * c + 4),
              hash64(pair(step(1), earlier[0]), pair(earlier[1], aim), 6 * c + 5)};
  }

  int lead = 0;
  std::array<int, kNeighbours> keys{};  // key(c, i)
  int kin = 0;
  int twins = 0;
  std::array<uint64_t, kLines> hashes{};
};

class SpanReader {
 public:
  SpanReader(Frame& frame, PhotoState& state, const Band& band, const Span& span)
      : frame_(frame), state_(state), band_(band), span_(span) {}

  void read() {
    const Channels& channels = frame_.channels;
    for (int c = 0; c < channels.count(); ++c) {
      gathered_.emplace_back(frame_, band_, span_, c);
      for (int begin = span_.begin; begin < span_.end;) {
        const int end = std::min((begin / kPieceWidth + 1) * kPieceWidth, span_.end);
        readPiece(c, begin, end);
        begin = end;
      }
    }
    for (int x = span_.begin; x < span_.end; ++x) {
      uint32_t& word = frame_.words(x, span_.y) = channels.constants();
      for (int c = 0; c < channels.count(); ++c) word |= channels.placed(c, gathered_[c].at(x).own[0]);
    }
  }

 private:
  void readPiece(int c, int begin, int end) {
    constexpr Taps kFirstRowWeights{4096, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4096, -4096};
    const int y = span_.y;
    const bool firstRow = y == band_.top;
    const bool givesLesson = !firstRow && (band_.mixed || (y >> 1) % (1 << state_.lesson) == 0);
    const std::array<Fit*, 2> fits{&band_.model.fit(c, begin, y), &band_.model.fit(c, begin + 1, y)};
    for (int back = 0; back < 3; ++back) errors_[back] = band_.model.errors(c, y - back);
    errorsBefore_ = c == 0 ? nullptr : band_.model.errors(c - 1, y);

    std::array<std::vector<Taps>, 2> features;
    for (int x = begin; x < end; ++x) {
      Sample sample{x, y, c, frame_.channels.max(c)};
      for (int e = 0; e <= c; ++e) sample.rows[e] = gathered_[e].at(x);
      Taps values = sample.taps();
      readSample(sample, values, firstRow ? kFirstRowWeights : fits[x & 1]->weights());
      if (!givesLesson) continue;
      values[tapCount(c)] = sample.rows[c].own[0] - sample.rows[c].up[0];
      const int g = std::max(196608 / (expected(sample.size) + 24), 1);
      for (int& value : values) value = std::clamp((value * g + 128) >> 8, -1023, 1023);
      features[x & 1].push_back(values);
    }
    for (int parity = 0; givesLesson && parity < 2; ++parity) fits[parity]->learn(features[parity]);
  }

  void readSample(Sample& sample, const Taps& taps, const Taps& weights) {
    const int x = sample.x;
    const int c = sample.c;
    const auto& [own, up, far, base, baseUp, baseDown] = sample.rows[c];
    const int sampleCase = sample.findCase();
    int64_t sum = 0;
    for (int i = 0; i < tapCount(c); ++i) sum += int64_t{taps[i]} * weights[i];
    const int fitted = std::clamp(8 * up[0] + (((i32(sum) >> 8) + 1) >> 1), 0, 8 * sample.max);
    const auto [median, spread] = sample.median();
    int& score = band_.model.score(c, x, sample.y, spread, std::abs(fitted - median));
    const int fine = sampleCase == 1 ? 8 * base[0] : sampleCase == 2 ? 8 * own[-1] : score > 0 ? median : fitted;
    sample.prediction = (fine + 4) >> 3;
    sample.sign = fine > 8 * sample.prediction ? -1 : 1;
    sample.shade = sampleCase != 0 ? 3 : std::clamp(std::abs(fine - 8 * sample.prediction) - 1, 0, 2);

    int* e0 = errors_[0] + x;
    const int* e1 = errors_[1] + x;
    const int* e2 = errors_[2] + x;
    const int near = (4 * e0[-1] + 2 * e0[-2] + 3 * e1[0] + 2 * (e1[-1] + e1[1]) + e1[-2] + e1[2] + e2[0]) >> 4;
    const int hint = c == 0 ? 3 * (std::abs(up[0] - up[-1]) + std::abs(up[0] - up[1]))
                            : (6 * errorsBefore_[x] + errorsBefore_[x - 1] + errorsBefore_[x + 1]) >> 2;
    const int level = scale(near, 1);
    const int cue = std::clamp(scale(hint, 1) - level + 3, 0, 7);
    Mean& mean = band_.model.mean(c, x, sample.y, sampleCase, level, cue);
    if (mean.count == 0) mean.value = int64_t{128} * near;
    sample.size = scale(mean.value >> 5, 2);

    own[0] = sample.valueFor(band_.mixed && sample.size < 28 ? readByMixing(sample) : readNumber(sample, sample.shade));
    e0[0] = std::abs(8 * own[0] - fine);
    score +=
        8 * (scale(std::abs(8 * own[0] - fitted) + 8, 1) - scale(std::abs(8 * own[0] - median) + 8, 1)) - (score >> 6);
    mean.count = std::min(mean.count + 1, 255);
    mean.value += ((int64_t{128} * e0[0] - mean.value) * rate(mean.count)) >> 16;

    frame_.tally.bandSamples += !band_.mixed;
    frame_.tally.laterBandSamples += band_.top > 0;
    frame_.tally.deepSamples += frame_.channels.bits(c) == 16;
  }

  int readNumber(const Sample& sample, int shade) {
    return band_.model.histogram(sample.size, shade).readNumber(band_.in, frame_.channels.bits(sample.c));
  }

  int readByMixing(const Sample& sample) {
    ++frame_.tally.mixedSamples;
    const Surroundings around(sample);
    std::array<BitHistory*, kLines> lines{};
    for (int j = 0; j < kLines; ++j) lines[j] = state_.lines.pick(around.hashes[j]).data();
    int open = (1 << kNeighbours) - 1;
    for (int r = 0; r < kAsked; ++r) {
      if (ask(sample, around, lines, r, open)) return r;
    }
    return kAsked + readNumber(sample, 4);
  }

  bool ask(const Sample& sample, const Surroundings& around, const std::array<BitHistory*, kLines>& lines, int r,
           int& open) {
    Models& models = frame_.models;
    const int asked = sample.valueFor(r) - around.lead;
    int same = 0;
    for (int i = 0; i < kNeighbours; ++i) same |= (around.keys[i] == asked) << i;
    open &= ~same;
    const auto history = [&](int j) -> BitHistory& { return lines[j][(asked - around.keys[0]) & 31]; };
    const int size = sample.size;
    const int stage = std::min(sample.c, 2);
    const int later = std::min(sample.c, 1);
    const int phase = 2 * stage + std::min(r, 1);
    const int parity = PhotoModel::parity(sample.x, sample.y);
    const int kin = around.kin;
    const int twins = around.twins;

    Decision decision;
    decision.listForTwo(0, models.size.at(((later * 28 + size) * 4 + sample.shade) * 8 + std::min(r, 7)));
    decision.listForOne(2, models.chroma.at((stage * 3 + std::min(r, 2)) * 128 + same));
    decision.listForOne(3, models.kin.at(((phase * 4 + few(open & kin)) * 32 + (same & kin & 31)) * 2 + (same != 0)));
    decision.listForOne(4, models.twin.at(((phase * 4 + few(open & twins)) * 4 + few(same & twins)) * 7 + size / 4));
    decision.listForOne(5, models.parity.at(((phase * 4 + parity) * 16 + (same & 15)) * 4 + (open & 3)));
    for (int j = 0; j < kLines; ++j) decision.listForOne(6 + j, models.line.at((j * 2 + later) * 256 + history(j)));
    const Choices choices{stage * 16 + r, (stage * 4 + few(same)) * 4 + few(open), std::min(r, 1) * 32 + size,
                          stage * 16 + bits(history(5) != 0, history(3) != 0, history(2) != 0, history(0) != 0)};
    const bool answer = decision.read(band_.in, models.photoWeights, 8, choices);
    for (int j = 0; j < kLines; ++j) update(history(j), answer);
    return answer;
  }

  Frame& frame_;
  PhotoState& state_;
  const Band& band_;
  Span span_;
  std::vector<Gathered> gathered_;
  // Column 0 of the current channel's errors in this row and the two above it, and of the channel before in this row.
  std::array<int*, 3> errors_{};
  const int* errorsBefore_ = nullptr;
};

}  // namespace

void decodePhotoSpan(Frame& frame, PhotoState& state, const Band& band, const Span& span) {
  SpanReader(frame, state, band, span).read();
}

}  // namespace rdv::reference::archive
