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

// Returns the smallest value that has this level of levelOf<2>.
constexpr uint32_t sizeOfLevel(int level) { return level < 8 ? level : (4U + level % 4) << (level / 4 - 1); }

// A sample counts less in a lesson where larger errors are expected.
const auto kLessonScales = [] {
  std::array<int32_t, kSizeLevels> scales{};
  for (int level = 0; level < kSizeLevels; ++level) scales[level] = std::max<int32_t>(24 * 256 * 32 / (sizeOfLevel(level) + knob("FLOOR", 24)), 1);
  return scales;
}();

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
      residuals_(size_t{kSizeLevels} * 5) {}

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

SampleFacts& PhotoModel::gatherNeighbours(int x, SampleFacts& facts) {
  for (int c = 0; c <= facts.c; ++c) {
    const int32_t* own = samples(c, kOwn) + x;
    const int32_t* above = samples(c, kAbove) + x;
    facts.own[c] = *own;
    facts.near[c] = {own[-1], *above, above[1], above[-1], samples(c, kBase)[x], own[-2], samples(c, kFarAbove)[x]};
  }
  return facts;
}

void PhotoModel::codeSamples(RangeCoder& coder, Piece& piece) {
  const int c = piece.c;
  const auto [y, first, end] = piece.span;
  const Channel channel = piece.channel;
  const auto mask = static_cast<int>(channel.mask);
  int32_t* own = samples(c, kOwn);
  const int32_t* above = samples(c, kAbove);
  const int32_t* base = samples(c, kBase);
  const int32_t* baseAbove = samples(c, kBaseAbove);
  int32_t* error = errors(c, y);
  const int32_t* errorAbove = errors(c, y - 1);
  const int32_t* errorFarAbove = errors(c, y - 2);
  const int32_t* errorBefore = errors(std::max(c - 1, 0), y);
  const int32_t* ownBefore = samples(std::max(c - 1, 0), kOwn);
  const int32_t* baseBefore = samples(std::max(c - 1, 0), kBase);
  for (int x = first; x < end; ++x) {
    const int left = own[x - 1];
    const int32_t* weights = piece.weights[x % 2];
    const auto sum = static_cast<int32_t>(static_cast<uint32_t>(piece.sums[x - first]) + static_cast<uint32_t>(int64_t{weights[0]} * (left - above[x]) + int64_t{weights[1]} * (own[x - 2] - above[x])));
    int fine = std::clamp(above[x] * 8 + (((sum >> (kTapWeightBits - 4)) + 1) >> 1), 0, mask * 8);  // in eighths
    int special = 0;
    if (((left ^ base[x - 1]) | (above[x] ^ baseAbove[x]) | (above[x + 1] ^ baseAbove[x + 1]) | (above[x - 1] ^ baseAbove[x - 1]) | (own[x - 2] ^ base[x - 2]) | (c > 0 ? ownBefore[x] ^ baseBefore[x] : 0)) == 0 && K(SP1, 1)) {
      special = 1, fine = base[x] * 8;
    } else if (((left ^ above[x]) | (left ^ above[x - 1]) | (left ^ above[x + 1]) | (c > 0 ? ownBefore[x] ^ ownBefore[x - 1] : 0)) == 0 && K(SP2, 1)) {
      special = 2, fine = left * 8;
    }
    const int local = (4 * error[x - 1] + 2 * error[x - 2] + 3 * errorAbove[x] + 2 * (errorAbove[x - 1] + errorAbove[x + 1]) +
                       errorAbove[x - 2] + errorAbove[x + 2] + errorFarAbove[x]) >> 4;
    const int cue = c > 0 ? (4 * errorBefore[x] + errorBefore[x - 1] + errorBefore[x + 1]) / 3
                          : absolute(left - above[x - 1]) * 2 + absolute(above[x] - above[x - 1]) * 2 + absolute(above[x] - above[x + 1]) * 2;
    const int level = std::min(levelOf<1>(local), kErrorLevels - 1);
    const int cueLevel = std::clamp(levelOf<1>(cue) - level + K(CUE, 3), 0, kCueLevels - 1);
    ErrorMean& mean = means_[(((c * 4 + y % 2 * 2 + x % 2) * kCases + special) * kErrorLevels + level) * kCueLevels + cueLevel];
    if (mean.updates == 0) mean.mean = local * 128;
    const int size = std::min(levelOf<2>(mean.mean >> 5), kSizeLevels - 1);
    const int prediction = (fine + 4) >> 3;
    const int offset = fine - prediction * 8;
    const int shade = special != 0 ? 3 : std::min((absolute(offset) + 0) / 2 + (absolute(offset) == 3), 2);
    // The residual wraps around, and its sign is turned so that the likelier side comes first.
    const int sign = offset > 0 ? -1 : 1;
    int value = piece.source != nullptr ? channelOf(piece.source[x], channel) : 0;
    const int residual = ((sign * (value - prediction) + (mask + 1) / 2) & mask) - (mask + 1) / 2;
    int folded = residual * 2 ^ residual >> 31;
    const auto codeTokens = [&](int number, int kind) {
      auto& residuals = residuals_[size * 5 + kind];
      if (!residuals) residuals.emplace(kind == 4 ? 128 : sizeOfLevel(size));
      return static_cast<int>(residuals->code(coder, number, static_cast<int>(channel.bits)));
    };
    if (piece.mixer != nullptr && size < K(MAXSIZE, 28)) {
      SampleFacts facts{c, mask, prediction, sign, size, shade, y % 2 * 2 + x % 2};
      const int small = piece.mixer->code(coder, folded, gatherNeighbours(x, facts));
      folded = small < SampleMixer::kValues ? small : small + codeTokens(folded - small, 4);
    } else {
      folded = codeTokens(folded, shade);
    }
    own[x] = value = (prediction + sign * unfold(folded)) & mask;
    error[x] = absolute(value * 8 - fine);
    mean.updates = std::min<uint32_t>(mean.updates + 1, K(MEANLIMIT, 255));
    mean.mean += static_cast<uint32_t>((int64_t{error[x]} * 128 - mean.mean) * kLogistic.rates[mean.updates] >> 16);
    piece.scales[x - first] = special != 0 && K(SPTRAIN, 0) ? 0 : kLessonScales[size];
  }
}

}  // namespace rdv::archive
