#include "codec/archive/model/photo_model.h"

#include <algorithm>

#include "codec/archive/model/logistic.h"
#include "codec/common/portable.h"

namespace rdv::archive {
namespace {

// A row is cut into pieces of this many words, and each column of pieces has predictors of its own.
constexpr int kPieceWidth = 2 * kMaxLesson;

// These are the rows of samples that are gathered for each channel.
enum Row : uint8_t { kOwn, kAbove, kFarAbove, kBase, kBaseAbove, kBaseBelow };

struct TapPlace {
  int channel;  // 0 for the sample's own, 1 for the channel before it, and 2 for the first
  Row row;
  int dx;
  Row origin;  // The sample of this row that lies in the same column is subtracted.
};

// The first two taps are the only ones that depend on the samples just coded.
constexpr auto kTapPlaces = std::to_array<TapPlace>({
    {0, kOwn, -1, kAbove},      {0, kOwn, -2, kAbove},        {0, kAbove, -1, kAbove},      {0, kAbove, 1, kAbove},
    {0, kFarAbove, 0, kAbove},  {0, kAbove, -2, kAbove},      {0, kAbove, 2, kAbove},       {0, kFarAbove, -1, kAbove},
    {0, kFarAbove, 1, kAbove},  {0, kBase, 0, kBaseAbove},    {0, kBase, -1, kBaseAbove},   {0, kBase, 1, kBaseAbove},
    {0, kBaseBelow, 0, kBaseAbove}, {0, kBaseAbove, -1, kBaseAbove}, {0, kBaseAbove, 1, kBaseAbove},
    {1, kOwn, 0, kAbove},       {1, kOwn, -1, kAbove},        {1, kAbove, -1, kAbove},      {1, kAbove, 1, kAbove},
    {1, kOwn, 1, kAbove},       {1, kBase, 0, kBaseAbove},    {1, kOwn, -2, kAbove},        {1, kFarAbove, 0, kAbove},
    {2, kOwn, 0, kAbove},       {2, kOwn, -1, kAbove},        {2, kAbove, -1, kAbove},      {2, kAbove, 1, kAbove},
});
constexpr std::array<size_t, kMaxComponents> kTapsOfChannel{15, 23, 27, 27};
constexpr std::array<int8_t, kMaxTaps> kFirstPrior{12, 0, -7, 2};
constexpr std::array<int8_t, kMaxTaps> kLaterPrior{10, 0, -3, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 16, -10, 3, -2};
// A band's first row has nothing above it, and so has fixed weights.
constexpr int kOne = 1 << kTapWeightBits;
constexpr std::array<int32_t, kMaxTaps> kFirstTopWeights{kOne};
constexpr std::array<int32_t, kMaxTaps> kLaterTopWeights{kOne, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, kOne, -kOne};

constexpr int kErrorLevels = 40;
constexpr int kCueLevels = 8;
constexpr int kCases = 3;
constexpr int kSizeLevels = 84;
// Residuals of one size have frequencies for each SampleFacts::shade, and for what a SampleMixer leaves over.
constexpr int kTailShade = 4;
constexpr int kShades = 5;

// Returns the smallest value that has this level of levelOf<2>.
constexpr uint32_t sizeOfLevel(int level) { return level < 8 ? level : (4U + level % 4) << (level / 4 - 1); }

// A sample counts less in a lesson where larger errors are expected.
constexpr auto kLessonScales = [] {
  std::array<int32_t, kSizeLevels> scales{};
  for (int level = 0; level < kSizeLevels; ++level) scales[level] = std::max<int32_t>(24 * 256 * 32 / (sizeOfLevel(level) + 24), 1);
  return scales;
}();

// The rows that one channel's samples are coded from. Errors are in eighths.
struct Rows {
  bool isFirst;  // There is no channel before this one.
  int32_t* own;
  const int32_t* above;
  const int32_t* base;
  const int32_t* baseAbove;
  int32_t* errors;
  const int32_t* errorsAbove;
  const int32_t* errorsFarAbove;
  const int32_t* ownBefore;
  const int32_t* baseBefore;
  const int32_t* errorsBefore;

  // Returns the prediction in eighths. It also returns 1 if that is the base because all around equals its own, 2 if it
  // is the colour of a flat area, and otherwise 0.
  [[nodiscard]] std::pair<int, int> predict(int x, const int32_t* weights, int32_t farSum, int mask) const {
    const int left = own[x - 1];
    const int changes = (left ^ base[x - 1]) | (own[x - 2] ^ base[x - 2]) | (above[x - 1] ^ baseAbove[x - 1]) |
                        (above[x] ^ baseAbove[x]) | (above[x + 1] ^ baseAbove[x + 1]) |
                        (isFirst ? 0 : ownBefore[x] ^ baseBefore[x]);
    const int steps = (left ^ above[x - 1]) | (left ^ above[x]) | (left ^ above[x + 1]) |
                      (isFirst ? 0 : ownBefore[x] ^ ownBefore[x - 1]);
    const auto sum = static_cast<int32_t>(farSum + int64_t{weights[0]} * (left - above[x]) +
                                          int64_t{weights[1]} * (own[x - 2] - above[x]));
    const int fitted = std::clamp(above[x] * 8 + (((sum >> (kTapWeightBits - 4)) + 1) >> 1), 0, mask * 8);
    const int isStill = packBits(changes == 0);
    const int isFlat = packBits(steps == 0) & ~isStill;
    return {fitted + isStill * (base[x] * 8 - fitted) + isFlat * (left * 8 - fitted), isStill + 2 * isFlat};
  }

  [[nodiscard]] int errorAround(int x) const {
    const int32_t* up = errorsAbove + x;
    return (4 * errors[x - 1] + 2 * errors[x - 2] + 3 * up[0] + 2 * (up[-1] + up[1]) + up[-2] + up[2] + errorsFarAbove[x]) >> 4;
  }

  // Returns a second hint at the error's size: the error of the channel before, or else the steps between neighbours.
  [[nodiscard]] int cue(int x) const {
    if (!isFirst) return (4 * errorsBefore[x] + errorsBefore[x - 1] + errorsBefore[x + 1]) / 3;
    return 2 * (absolute(own[x - 1] - above[x - 1]) + absolute(above[x] - above[x - 1]) + absolute(above[x] - above[x + 1]));
  }
};

}  // namespace

// One channel of a part of a span, while it is being coded.
struct PhotoModel::Piece {
  Channel channel;
  int c;
  Span span;
  bool isTop;
  const uint32_t* source;
  SampleMixer* mixer;
  std::array<const int32_t*, 2> weights{};  // for the even and the odd columns
  std::array<int32_t, kPieceWidth> sums{};  // of all taps but the first two
  std::array<int32_t, kPieceWidth> scales{};
};

PhotoModel::PhotoModel(const Kernels& kernels, const GroupSettings& settings, int width)
    : kernels_(kernels),
      width_(width),
      lessonMask_((1 << settings.lessonBits) - 1),
      stride_(width + 4 + 2 * kKernelLanes),
      rows_(kMaxComponents * (kSampleRows + kErrorRows) * stride_),
      fits_(static_cast<size_t>(divideUp(width, kPieceWidth)) * kMaxComponents * 4),
      means_(size_t{kMaxComponents} * 4 * kCases * kErrorLevels * kCueLevels),
      residuals_(size_t{kSizeLevels} * kShades) {}

uint64_t PhotoModel::maxBytesFor(int width) {
  return divideUp(width, kPieceWidth) * (kMaxComponents * 4 * sizeof(LeastSquares) + 160 * kPieceWidth) + (256 << 10);
}

void PhotoModel::gatherRows(const Canvas& canvas, const Channel& channel, int c, Band band, const Span& span) {
  const auto gather = [&](Row row, const PaddedPlane& plane, int y) {
    int32_t* to = samples(c, row);
    const uint32_t* words = plane.at(0, std::clamp(y, band.top, band.end - 1));
    const Channel used = y >= span.y || span.y > band.top ? channel : Channel{};
    for (int x = span.first - 2; x < span.end + 2; ++x) to[x] = channelOf(words[x], used);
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

void PhotoModel::codeSpan(RangeCoder& coder, const Canvas& canvas, const Channels& channels, Band band,
                          const Span& span, const uint32_t* source, SampleMixer* mixer) {
  PART(4);
  COUNT(9, span.end - span.first);
  for (int c = 0; c < channels.count; ++c) {
    gatherRows(canvas, channels.channel[c], c, band, span);
    for (int first = span.first, end = 0; first < span.end; first = end) {
      end = std::min(span.end, (first / kPieceWidth + 1) * kPieceWidth);
      Piece piece{channels.channel[c], c, {span.y, first, end}, span.y == band.top, source, mixer};
      codePiece(coder, piece);
    }
  }
  uint32_t* words = canvas.words.at(0, span.y);
  std::fill(words + span.first, words + span.end, channels.constants);
  for (int c = 0; c < channels.count; ++c) {
    const int32_t* own = samples(c, kOwn);
    const uint32_t shift = channels.channel[c].shift;
    for (int x = span.first, end = span.end; x < end; ++x) words[x] |= static_cast<uint32_t>(own[x]) << shift;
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
    if (fits[odd] == nullptr) fits[odd] = std::make_unique<LeastSquares>(std::span(c == 0 ? kFirstPrior : kLaterPrior).first(count));
    piece.weights[odd] = !piece.isTop ? fits[odd]->weights() : c == 0 ? kFirstTopWeights.data() : kLaterTopWeights.data();
  }
  kernels_.filter(std::span(taps).subspan(2, count - 2), {piece.weights[0] + 2, piece.weights[1] + 2}, first, end - first, piece.sums.data());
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

void PhotoModel::codeSamples(RangeCoder& coder, Piece& piece) {
  const int c = piece.c;
  const auto [y, first, end] = piece.span;
  const Channel channel = piece.channel;
  const auto mask = static_cast<int>(channel.mask);
  const int before = std::max(c - 1, 0);
  const Rows rows{c == 0,           samples(c, kOwn), samples(c, kAbove), samples(c, kBase),   samples(c, kBaseAbove),
                  errors(c, y),     errors(c, y - 1), errors(c, y - 2),   samples(before, kOwn), samples(before, kBase),
                  errors(before, y)};
  RangeCoder local = coder;  // The compiler can keep a copy in registers.
  for (int x = first; x < end; ++x) {
    const auto [fine, special] = rows.predict(x, piece.weights[x % 2], piece.sums[x - first], mask);
    const int nearError = rows.errorAround(x);
    const int level = std::min(levelOf<1>(nearError), kErrorLevels - 1);
    const int cue = std::clamp(levelOf<1>(rows.cue(x)) - level + 3, 0, kCueLevels - 1);
    const int parity = y % 2 * 2 + x % 2;
    ErrorMean& mean = means_[(((c * 4 + parity) * kCases + special) * kErrorLevels + level) * kCueLevels + cue];
    if (mean.updates == 0) mean.mean = nearError * 128;
    const int size = std::min(levelOf<2>(mean.mean >> 5), kSizeLevels - 1);
    const int prediction = (fine + 4) >> 3;
    const int offset = fine - prediction * 8;
    const int shade = special != 0 ? 3 : std::clamp(absolute(offset) - 1, 0, 2);
    // The residual wraps around, and its sign is turned so that the likelier side comes first.
    const int sign = offset > 0 ? -1 : 1;
    const int given = piece.source != nullptr ? channelOf(piece.source[x], channel) : 0;
    int folded = fold(((sign * (given - prediction) + (mask + 1) / 2) & mask) - (mask + 1) / 2);
    if (piece.mixer != nullptr && size < SampleMixer::kMaxSize) {
      coder = local;
      folded = codeMixed(coder, piece, folded, x, {c, mask, prediction, sign, size, shade, parity});
      local = coder;
    } else {
      folded = residuals(size, shade).code(local, folded, static_cast<int>(channel.bits));
    }
    rows.own[x] = (prediction + sign * unfold(folded)) & mask;
    const int error = rows.errors[x] = absolute(rows.own[x] * 8 - fine);
    mean.updates = std::min(mean.updates + 1, 255U);
    mean.mean += static_cast<uint32_t>((int64_t{error} * 128 - mean.mean) * kLogistic.rates[mean.updates] >> 16);
    piece.scales[x - first] = kLessonScales[size];
  }
  coder = local;
}

}  // namespace rdv::archive
