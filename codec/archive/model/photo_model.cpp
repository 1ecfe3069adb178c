#include "codec/archive/model/photo_model.h"

#include <algorithm>

#include "codec/archive/model/logistic.h"
#include "codec/common/portable.h"

namespace rdv::archive {
namespace {

// A row is cut into pieces of this many words, and each column of pieces has predictors of its own.
constexpr int kPieceWidth = 2 * kMaxLesson;

// These are the rows of samples that are gathered for each channel. A sample's anchor is its base plus the change of
// the channel before it. Its drift is how far it lies from its anchor.
enum Row : uint8_t { kOwn, kAbove, kFarAbove, kBase, kBaseAbove, kBaseBelow, kAnchor, kDriftAbove };

struct TapPlace {
  int channel;  // 0 for the sample's own, 1 for the channel before it, and 2 for the first
  Row row;
  int dx;
  Row origin;  // The sample of this row that lies in the same column is subtracted.
};

// The first two taps are the only ones that depend on the samples just coded.
constexpr auto kTapPlaces = std::to_array<TapPlace>({
    {0, kOwn, -1, kAbove},          {0, kOwn, -2, kAbove},
    {0, kAbove, -1, kAbove},        {0, kAbove, 1, kAbove},
    {0, kFarAbove, 0, kAbove},      {0, kAbove, -2, kAbove},
    {0, kAbove, 2, kAbove},         {0, kFarAbove, -1, kAbove},
    {0, kFarAbove, 1, kAbove},      {0, kBase, 0, kBaseAbove},
    {0, kBase, -1, kBaseAbove},     {0, kBase, 1, kBaseAbove},
    {0, kBaseBelow, 0, kBaseAbove}, {0, kBaseAbove, -1, kBaseAbove},
    {0, kBaseAbove, 1, kBaseAbove}, {1, kOwn, 0, kAbove},
    {1, kOwn, -1, kAbove},          {1, kAbove, -1, kAbove},
    {1, kAbove, 1, kAbove},         {1, kOwn, 1, kAbove},
    {1, kBase, 0, kBaseAbove},      {1, kOwn, -2, kAbove},
    {1, kFarAbove, 0, kAbove},      {2, kOwn, 0, kAbove},
    {2, kOwn, -1, kAbove},          {2, kAbove, -1, kAbove},
    {2, kAbove, 1, kAbove},
});
constexpr std::array<size_t, kMaxComponents> kTapsOfChannel{15, 23, 27, 27};
constexpr std::array<int8_t, kMaxTaps> kFirstPrior{12, 0, -7, 2};
constexpr std::array<int8_t, kMaxTaps> kLaterPrior{10, 0, -3, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 16, -10, 3, -2};
// A band's first row has nothing above it, and so has fixed weights.
constexpr int kOne = 1 << kTapWeightBits;
constexpr std::array<int32_t, kMaxTaps> kFirstTopWeights{kOne};
constexpr std::array<int32_t, kMaxTaps> kLaterTopWeights{kOne, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, kOne, -kOne};

// The levels cover the errors of 16-bit samples.
constexpr int kErrorLevels = 38;
constexpr int kCueLevels = 8;
constexpr int kWidths = 22;  // Spreads and gaps have fewer bits than this.
constexpr int kCases = 3;    // A sample's surroundings are ordinary, still or flat.
constexpr int kSizeLevels = 80;
// Residuals of one size have frequencies for each SampleFacts::shade, and for what a SampleMixer leaves over.
constexpr int kTailShade = 4;
constexpr int kShades = 5;
constexpr std::array<uint8_t, 8> kShadeOfFraction{0, 0, 1, 2, 2, 2, 1, 0};

// These two compile without branches, unlike std::clamp and bitWidth.
constexpr int within(int value, int highest) { return min(max(value, 0), highest); }
constexpr int widthOf(int value) { return bitWidth(2 * value + 1) - 1; }

// Returns the smallest value that has this level of levelOf<2>.
constexpr uint32_t sizeOfLevel(int level) { return level < 8 ? level : (4U + level % 4) << (level / 4 - 1); }

// A sample counts less in a lesson where larger errors are expected.
constexpr auto kLessonScales = [] {
  std::array<int32_t, kSizeLevels> scales{};
  for (int level = 0; level < kSizeLevels; ++level)
    scales[level] = std::max<int32_t>(24 * 256 * 32 / (sizeOfLevel(level) + 24), 1);
  return scales;
}();

}  // namespace

// One channel of a part of a span, while it is being coded.
struct PhotoModel::Piece {
  Piece(const Channel& of, int index, const Span& part, bool top, const uint32_t* row, SampleMixer* sampleMixer)
      : channel(of), c(index), span(part), isTop(top), source(row), mixer(sampleMixer) {}

  Channel channel;
  int c;
  Span span;
  bool isTop;
  const uint32_t* source;
  SampleMixer* mixer;
  std::array<const int32_t*, 2> weights{};  // for the even and the odd columns
  // These have an element for each sample. All but the last are known before any sample is coded.
  using Values = std::array<int32_t, kPieceWidth>;
  Values sums;         // of all taps but the first two
  Values errorsAbove;  // the weighted sum of the errors in the rows above
  Values cues;         // a second hint at the size of the error
  Values stillIfLeft;  // If the left neighbour has this value, all around the sample equals its base.
  Values flatIfLeft;   // If it has this one, all around is flat.
  Values scales{};     // how much the sample counts in the lesson
};

PhotoModel::PhotoModel(const Kernels& kernels, const GroupSettings& settings, int width)
    : kernels_(kernels),
      width_(width),
      lessonMask_((1 << settings.lessonBits) - 1),
      stride_(width + 4 + 2 * kKernelLanes),
      rows_(kMaxComponents * (kSampleRows + kErrorRows) * stride_),
      fits_(static_cast<size_t>(divideUp(width, kPieceWidth)) * kMaxComponents * 4),
      scores_(size_t{kMaxComponents} * 4 * kWidths * kWidths),
      means_(size_t{kMaxComponents} * 4 * kCases * kErrorLevels * kCueLevels),
      residuals_(size_t{kSizeLevels} * kShades) {}

uint64_t PhotoModel::maxBytesFor(int width) {
  return divideUp(width, kPieceWidth) * (kMaxComponents * 4 * sizeof(LeastSquares) + 200 * kPieceWidth) + (256 << 10);
}

void PhotoModel::gatherRows(const Canvas& canvas, const Channel& channel, int c, Band band, const Span& span) {
  const auto gather = [&](Row row, const PaddedPlane& plane, int y) {
    int32_t* to = samples(c, row);
    const uint32_t* words = plane.at(0, std::clamp(y, band.top, band.end - 1));
    const Channel used = y >= span.y || span.y > band.top ? channel : Channel{};
    for (ptrdiff_t x = span.first - 2, end = span.end + 2; x < end; ++x) to[x] = channelOf(words[x], used);
    if (span.first == 0) to[-2] = to[-1] = row == kOwn ? samples(c, kAbove)[0] : to[0];
    if (span.end + 2 > width_) to[width_] = to[width_ + 1] = to[width_ - 1];
  };
  gather(kFarAbove, canvas.words, span.y - 2);
  gather(kAbove, canvas.words, span.y - 1);
  gather(kOwn, canvas.words, span.y);
  gather(kBaseAbove, canvas.bases, span.y - 1);
  gather(kBase, canvas.bases, span.y);
  gather(kBaseBelow, canvas.bases, span.y + 1);
}

void PhotoModel::gatherDrift(int c, const Span& span) {
  const int before = std::max(c - 1, 0);
  const int32_t hasBefore = c > 0 ? -1 : 0;
  const auto anchorOf = [&](Row own, Row base) {
    return [=, bases = samples(c, base), ownBefore = samples(before, own), baseBefore = samples(before, base)](
               ptrdiff_t x) { return bases[x] + ((ownBefore[x] - baseBefore[x]) & hasBefore); };
  };
  const auto anchor = anchorOf(kOwn, kBase);
  const auto anchorAbove = anchorOf(kAbove, kBaseAbove);
  const int32_t* above = samples(c, kAbove);
  int32_t* anchors = samples(c, kAnchor);
  int32_t* drifts = samples(c, kDriftAbove);
  const ptrdiff_t end = span.end + 1;
  RDV_VECTORISE
  for (ptrdiff_t x = span.first - 1; x < end; ++x) {
    anchors[x] = anchor(x);
    drifts[x] = above[x] - anchorAbove(x);
  }
}

void PhotoModel::codeSpan(RangeCoder& coder, const Canvas& canvas, const Channels& channels, Band band,
                          const Span& span, const uint32_t* source, SampleMixer* mixer) {
  for (int c = 0; c < channels.count; ++c) {
    gatherRows(canvas, channels.channel[c], c, band, span);
    gatherDrift(c, span);
    for (int first = span.first, end = 0; first < span.end; first = end) {
      end = std::min(span.end, (first / kPieceWidth + 1) * kPieceWidth);
      Piece piece(channels.channel[c], c, {span.y, first, end}, span.y == band.top, source, mixer);
      codePiece(coder, piece);
    }
  }
  uint32_t* words = canvas.words.at(0, span.y);
  std::fill(words + span.first, words + span.end, channels.constants);
  for (int c = 0; c < channels.count; ++c) {
    const int32_t* own = samples(c, kOwn);
    const uint32_t shift = channels.channel[c].shift;
    for (ptrdiff_t x = span.first, end = span.end; x < end; ++x) words[x] |= static_cast<uint32_t>(own[x]) << shift;
  }
}

void PhotoModel::codePiece(RangeCoder& coder, Piece& piece) {
  const int c = piece.c;
  const auto [y, first, end] = piece.span;
  const size_t count = kTapsOfChannel[c];
  std::array<Tap, kMaxTaps + 1> taps;
  for (size_t t = 0; t < count; ++t) {
    const TapPlace& place = kTapPlaces[t];
    const int channel = place.channel == 2 ? 0 : c - place.channel;
    taps[t] = {samples(channel, place.row) + place.dx, samples(channel, place.origin)};
  }
  taps[count] = {samples(c, kOwn), samples(c, kAbove)};
  const auto fits = std::span(fits_).subspan(((first / kPieceWidth * kMaxComponents + c) * 2 + y % 2) * 2, 2);
  for (int odd = 0; odd < 2; ++odd) {
    if (fits[odd] == nullptr)
      fits[odd] = std::make_unique<LeastSquares>(std::span(c == 0 ? kFirstPrior : kLaterPrior).first(count));
    piece.weights[odd] = !piece.isTop ? fits[odd]->weights()
                         : c == 0     ? kFirstTopWeights.data()
                                      : kLaterTopWeights.data();
  }
  kernels_.filter(std::span(taps).subspan(2, count - 2), {piece.weights[0] + 2, piece.weights[1] + 2}, first,
                  end - first, piece.sums.data());
  gatherHints(piece);
  codeSamples(coder, piece);
  if (piece.isTop || (piece.mixer == nullptr && (y / 2 & lessonMask_) != 0)) return;
  std::array<Features, 2> features;
  kernels_.gatherFeatures(std::span(taps).first(count + 1), piece.scales.data(), first, end - first, features);
  for (int odd = 0; odd < 2; ++odd) fits[odd]->learn(kernels_, features[odd]);
}

inline ResidualModel& PhotoModel::residuals(int size, int shade) {
  std::optional<ResidualModel>& model = residuals_[size * kShades + shade];
  if (!model) model.emplace(shade == kTailShade ? 128 : sizeOfLevel(size));
  return *model;
}

int PhotoModel::codeMixed(RangeCoder& coder, const Piece& piece, int folded, int x, SampleFacts facts) {
  for (int c = 0; c <= facts.c; ++c) {
    const int32_t* own = samples(c, kOwn) + x;
    const int32_t* above = samples(c, kAbove) + x;
    facts.own[c] = *own;
    facts.near[c] = {own[-1], *above, above[1], above[-1], samples(c, kBase)[x], own[-2], samples(c, kFarAbove)[x]};
  }
  const int small = piece.mixer->code(coder, folded, facts);
  if (small < SampleMixer::kValues) return small;
  return small + residuals(facts.size, kTailShade).code(coder, folded - small, static_cast<int>(piece.channel.bits));
}

void PhotoModel::gatherHints(Piece& piece) {
  const int c = piece.c;
  const int first = piece.span.first;
  const int y = piece.span.y;
  const ptrdiff_t count = piece.span.end - first;
  const int before = std::max(c - 1, 0);
  const int32_t hasBefore = c > 0 ? -1 : 0;
  const int32_t* above = samples(c, kAbove) + first;
  const int32_t* base = samples(c, kBase) + first;
  const int32_t* baseAbove = samples(c, kBaseAbove) + first;
  const int32_t* ownBefore = samples(before, kOwn) + first;
  const int32_t* baseBefore = samples(before, kBase) + first;
  const int32_t* up = errors(c, y - 1) + first;
  const int32_t* farUp = errors(c, y - 2) + first;
  const int32_t* earlier = errors(before, y) + first;
  RDV_VECTORISE
  for (ptrdiff_t i = 0; i < count; ++i) {
    const int32_t changes = (above[i - 1] ^ baseAbove[i - 1]) | (above[i] ^ baseAbove[i]) |
                            (above[i + 1] ^ baseAbove[i + 1]) | ((ownBefore[i] ^ baseBefore[i]) & hasBefore);
    const int32_t steps = absolute(above[i] - above[i - 1]) + absolute(above[i] - above[i + 1]);
    piece.stillIfLeft[i] = base[i - 1] | (changes == 0 ? 0 : -1);
    piece.flatIfLeft[i] = above[i] | ((steps | ((ownBefore[i] ^ ownBefore[i - 1]) & hasBefore)) == 0 ? 0 : -1);
    piece.errorsAbove[i] = 3 * up[i] + 2 * (up[i - 1] + up[i + 1]) + up[i - 2] + up[i + 2] + farUp[i];
    piece.cues[i] = ((6 * earlier[i] + earlier[i - 1] + earlier[i + 1]) >> 2 & hasBefore) | (3 * steps & ~hasBefore);
  }
}

void PhotoModel::codeSamples(RangeCoder& coder, Piece& piece) {
  const int c = piece.c;
  const auto [y, first, end] = piece.span;
  const Channel channel = piece.channel;
  const auto mask = static_cast<int>(channel.mask);
  int32_t* own = samples(c, kOwn);
  int32_t* ownErrors = errors(c, y);  // in eighths
  const int32_t* above = samples(c, kAbove);
  const int32_t* base = samples(c, kBase);
  const int32_t* anchors = samples(c, kAnchor);
  const int32_t* drifts = samples(c, kDriftAbove);
  RangeCoder local = coder;  // The compiler can keep a copy in registers.
  for (int x = first, i = 0, left = own[x - 1], error = ownErrors[x - 1]; x < end; ++x, ++i) {
    const int32_t* weights = piece.weights[i & 1];
    const auto sum = static_cast<int32_t>(piece.sums[i] + int64_t{weights[0]} * (left - above[x]) +
                                          int64_t{weights[1]} * (own[x - 2] - above[x]));
    const int fitted = within(above[x] * 8 + (((sum >> (kTapWeightBits - 4)) + 1) >> 1), mask * 8);
    const int drift = left - anchors[x - 1];
    const int median = 8 * within(anchors[x] + screen::predict(0, drift, drifts[x], drifts[x - 1]), mask);
    const int spread =
        absolute(drift - drifts[x - 1]) + absolute(drifts[x] - drifts[x - 1]) + absolute(drifts[x] - drifts[x + 1]);
    const int parity = (y & 1) * 2 + (i & 1);
    int16_t& score =
        scores_[((c * 4 + parity) * kWidths + widthOf(spread)) * kWidths + widthOf(absolute(fitted - median))];
    const int chosen = fitted + (-packBits(score > 0) & (median - fitted));
    const int isStill = packBits(left == piece.stillIfLeft[i]);
    const int isFlat = packBits(left == piece.flatIfLeft[i]) & ~isStill;
    const int fine = chosen + (-isStill & (base[x] * 8 - chosen)) + (-isFlat & (left * 8 - chosen));
    const int nearError = (4 * error + 2 * ownErrors[x - 2] + piece.errorsAbove[i]) >> 4;
    const int level = levelOf<1>(nearError);
    const int cue = within(levelOf<1>(piece.cues[i]) - level + 3, kCueLevels - 1);
    ErrorMean& mean =
        means_[(((c * 4 + parity) * kCases + isStill + 2 * isFlat) * kErrorLevels + level) * kCueLevels + cue];
    if (mean.updates == 0) [[unlikely]]
      mean.mean = nearError * 128;
    const int size = levelOf<2>(mean.mean >> 5);
    const int prediction = (fine + 4) >> 3;
    const int shade = kShadeOfFraction[fine & 7] + 3 * (isStill | isFlat);
    // The residual wraps around, and its sign is turned so that the likelier side comes first.
    const int sign = 1 - 2 * packBits(fine > prediction * 8);
    const int given = piece.source != nullptr ? channelOf(piece.source[x], channel) : 0;
    auto folded = static_cast<int>(foldSign(((sign * (given - prediction) + (mask + 1) / 2) & mask) - (mask + 1) / 2));
    if (piece.mixer != nullptr && size < SampleMixer::kMaxSize) {
      coder = local;
      folded = codeMixed(coder, piece, folded, x, {c, mask, prediction, sign, size, shade, parity});
      local = coder;
    } else {
      folded = residuals(size, shade).code(local, folded, static_cast<int>(channel.bits));
    }
    own[x] = left = (prediction + sign * unfoldSign(folded)) & mask;
    ownErrors[x] = error = absolute(left * 8 - fine);
    const int lead = levelOf<1>(absolute(left * 8 - fitted) + 8) - levelOf<1>(absolute(left * 8 - median) + 8);
    score = static_cast<int16_t>(score + 8 * lead - (score >> 6));
    mean.updates = std::min(mean.updates + 1, 255U);
    mean.mean += static_cast<uint32_t>((int64_t{error} * 128 - mean.mean) * kLogistic.rates[mean.updates] >> 16);
    piece.scales[i] = kLessonScales[size];
  }
  coder = local;
}

}  // namespace rdv::archive
