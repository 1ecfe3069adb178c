#include "codec/archive/model/literal_predictors.h"

#include <algorithm>

#include "codec/common/bytes.h"

namespace rdv::archive {
namespace {

// Returns the value that lies between `from` and `to` as `part` does between 0 and `whole`, which is not 0.
int interpolate(int from, int to, int part, int whole) {
  const int64_t twice = int64_t{2} * (to - from) * part / whole;
  return from + static_cast<int>(std::clamp<int64_t>((twice + 1) >> 1, -65536, 65536));
}

// The filters work on the highest eight bits of a channel, and two more.
int extraBits(const Channel& channel) { return std::max(static_cast<int>(channel.bits) - 8, 0); }

}  // namespace

uint32_t findInk(const Surroundings& around) {
  const Neighbours& near = around.near;
  uint32_t ink = around.background;
  int most = 0;
  for (const uint32_t word : {near.left(), near.above(), near.aboveRight(), near.aboveLeft(), near.at(-2, 0),
                              near.at(0, -2), near.at(2, -1), near.at(-2, -1), near.at(1, -2), near.at(-1, -2)}) {
    int distance = 0;
    for (const Channel& channel : around.channels.used())
      distance += absolute(channelOf(word, channel) - channelOf(around.background, channel));
    ink = distance > most ? word : ink;
    most = std::max(most, distance);
  }
  return ink;
}

void LiteralPredictors::predict(int c, uint32_t known) {
  followNeighbours(c);
  blend(c, known);
  filter(c, known, 0);
  filter(c, known, 1);
}

void LiteralPredictors::learn(int c, int value) {
  const Channel& channel = around_.channels.channel[c];
  for (Prediction& prediction : predictions_) {
    prediction.doubt =
        prediction.value == Prediction::kNone ? static_cast<int>(channel.mask) : absolute(value - prediction.value);
    prediction.value = Prediction::kNone;
  }
  for (int& correction : corrections_) correction += value;
  // This is the normalised least mean squares rule.
  for (const Filter& filter : filters_) {
    const int error = std::clamp(((value - filter.origin) * 4 >> extraBits(channel)) - filter.sum, -128, 128);
    const int64_t step = error * (int64_t{1} << 30) / (filter.energy + 65536);
    kernels_.train(filter.inputs.data(), kFilterInputs, filter.sets, static_cast<int32_t>(step));
  }
}

// After the first channel, a predictor's doubt is its error in the channel before.
void LiteralPredictors::offer(Kind kind, int c, int value, int firstDoubt) {
  predictions_[kind].value = std::clamp(value, 0, static_cast<int>(around_.channels.channel[c].mask));
  if (c == 0) predictions_[kind].doubt = firstDoubt;
}

void LiteralPredictors::followNeighbours(int c) {
  const Neighbours& near = around_.near;
  const Channel& channel = around_.channels.channel[c];
  const auto at = [&](int dx, int dy) { return channelOf(near.at(dx, dy), channel); };
  const auto change = [&](int dx, int dy) { return at(dx, dy) - channelOf(near.baseAt(dx, dy), channel); };
  const auto follow = [&](Kind kind, int value, int doubt) {
    offer(kind, c, value + corrections_[kind], doubt);
    corrections_[kind] = -value;  // `learn` adds the true value.
  };
  const int left = at(-1, 0);
  const int above = at(0, -1);
  const int corner = at(-1, -1);
  const int across = absolute(above - corner) + absolute(left - at(-2, 0));
  const int down = absolute(left - corner) + absolute(above - at(0, -2));
  follow(kAbove, above, down);
  follow(kGradient, left + above - corner, std::min(across, down));
  follow(kDiagonal, (left + at(1, -1) + 1) >> 1, absolute(left - at(1, -1)) + absolute(left - above));
  follow(kBase, channelOf(near.base(), channel) + ((change(-1, 0) + change(0, -1)) >> 1),
         absolute(change(-1, 0) - change(0, -1)) + absolute(change(1, -1) - change(-1, -1)));
}

void LiteralPredictors::blend(int c, uint32_t known) {
  const auto of = [&](uint32_t word) { return channelOf(word, around_.channels.channel[c]); };
  const auto lead = [&](uint32_t word) { return channelOf(word, around_.channels.channel[0]); };
  const uint32_t background = around_.background;
  // The first channel tells how much ink the word has.
  if (const int contrast = lead(ink_) - lead(background); c > 0 && contrast != 0) {
    const int coverage = lead(known) - lead(background);
    offer(kBlend, c, interpolate(of(background), of(ink_), coverage, contrast), 0);
    if (c == 1) predictions_[kBlend].doubt = absolute(coverage / contrast);
  }
  // So does an earlier word of the same shape.
  if (sample_ != nullptr && of(sample_->ink) != of(sample_->background)) {
    const int coverage = of(sample_->colour) - of(sample_->background);
    const int contrast = of(sample_->ink) - of(sample_->background);
    offer(kRecoloured, c, interpolate(of(background), of(ink_), coverage, contrast), absolute(coverage / contrast));
  }
}

// The first filter measures all words from the background, and the second from the upper neighbour.
void LiteralPredictors::filter(int c, uint32_t known, int which) {
  const Neighbours& near = around_.near;
  const Channels& channels = around_.channels;
  const uint32_t background = around_.background;
  const uint32_t origin = which == 0 ? background : near.above();
  const std::array words{known,
                         near.left(),
                         near.above(),
                         near.aboveLeft(),
                         near.aboveRight(),
                         near.at(-2, 0),
                         near.at(0, -2),
                         near.at(-2, -1),
                         which == 0 ? ink_ : background,
                         guess_};
  Filter& filter = filters_[which];
  filter.inputs = {};
  filter.energy = 0;
  for (int from = 0; from < std::min(channels.count, 3); ++from) {
    const Channel& channel = channels.channel[from];
    for (size_t i = from < c ? 0 : 1; i < words.size(); ++i) {
      const int input = (channelOf(words[i], channel) - channelOf(origin, channel)) * 4 >> extraBits(channel);
      filter.inputs[from * words.size() + i] = input;
      filter.energy += input * input;
    }
  }
  const auto tint = [&](uint32_t word) {
    return channelOf(word, channels.channel[1]) - channelOf(word, channels.channel[2]);
  };
  const auto isFringe = [&](uint32_t word) {
    return channels.count >= 3 && absolute(tint(word) - tint(background)) > 12;
  };
  const int use = which * 4 + (channels.count == 1 ? 3 : c);
  filter.sets = parameters_.weightSets<kFilterInputs>(
      kFilterWeights,
      {use, use * 8 + packBits(isFringe(near.aboveRight()), isFringe(near.above()), isFringe(near.left())),
       use * 8 + packBits(near.aboveRight() == background, near.above() == background, near.left() == background),
       use * 8 + packBits(near.above() == near.at(0, -2), near.above() == near.aboveLeft(),
                          near.left() == near.aboveLeft())});
  const Channel& channel = channels.channel[c];
  filter.origin = channelOf(origin, channel);
  filter.sum = std::clamp(kernels_.mix(filter.inputs.data(), kFilterInputs, filter.sets) >> 12, -1024, 1024);
  offer(which == 0 ? kFilter : kSecondFilter, c, filter.origin + ((filter.sum * (1 << extraBits(channel)) + 2) >> 2),
        1 << bitWidth(filter.energy) / 2 << extraBits(channel) >> 6);
}

}  // namespace rdv::archive
