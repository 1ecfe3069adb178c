#pragma once

#include <array>
#include <memory>
#include <span>

#include "codec/archive/model/mixer.h"

// All counters and mixer weights of the models. A key frame sets them to start values that were trained on screen
// recordings. They lie in two flat lists, and each family is a range of one of them.
namespace rdv::archive {

struct Family {
  int first = 0;
  int count = 0;

  [[nodiscard]] constexpr int end() const { return first + count; }
  // Returns the family that follows this one.
  [[nodiscard]] constexpr Family next(int size) const { return {end(), size}; }
};

inline constexpr int kCandidateInputs = 32;
inline constexpr int kLiteralContexts = 10;
inline constexpr int kLiteralPredictors = 8;
inline constexpr int kLiteralInputs = 32;
inline constexpr int kMapInputs = 16;
inline constexpr int kPhotoContexts = 6;
inline constexpr int kPhotoInputs = 16;
inline constexpr int kFilterInputs = 32;

// These are the families of counters.
inline constexpr Family kFlagCounters{0, 4};
inline constexpr Family kMapCounters = kFlagCounters.next(16 * 1024);
inline constexpr Family kNumberCounters = kMapCounters.next(7 * 17);
inline constexpr Family kGateCounters = kNumberCounters.next(16 * 24 * 3 * 4 * 2);
inline constexpr Family kTableCounters = kGateCounters.next(11 * 2 * 8 * 8 * 2 * 3);
inline constexpr Family kPatternCounters = kTableCounters.next(2 * 1024);
inline constexpr Family kBaseCounters = kPatternCounters.next(3 * 32 * 16 * 2);
inline constexpr Family kOutcomeCounters = kBaseCounters.next(4 * 256 * 2);
inline constexpr Family kDistanceCounters = kOutcomeCounters.next(4 * 12 * 12);
inline constexpr Family kShapeCounters = kDistanceCounters.next(2 * 2 * 256);
inline constexpr Family kLiteralCounters = kShapeCounters.next(kLiteralContexts * 3 * 256);
inline constexpr Family kPredictorCounters = kLiteralCounters.next(kLiteralPredictors * 2 * 4 * 8 * 8);
inline constexpr Family kRefusalCounters = kPredictorCounters.next(2 * 9 * 4);
inline constexpr Family kSizeCounters = kRefusalCounters.next(2 * 28 * 4 * 8);
inline constexpr Family kChromaCounters = kSizeCounters.next(3 * 3 * 128);
inline constexpr Family kKinCounters = kChromaCounters.next(3 * 2 * 4 * 32 * 2);
inline constexpr Family kTwinCounters = kKinCounters.next(3 * 2 * 4 * 4 * 7);
inline constexpr Family kParityCounters = kTwinCounters.next(3 * 2 * 4 * 16 * 4);
inline constexpr Family kLineCounters = kParityCounters.next(kPhotoContexts * 2 * 256);
inline constexpr int kCounters = kLineCounters.end();

// These are the families of weights.
inline constexpr int kChoices = 64;
inline constexpr int kSetsInFamily = kWeightSets * kChoices;
inline constexpr Family kMapWeights = Family{}.next(kSetsInFamily * kMapInputs);
inline constexpr Family kCandidateWeights = kMapWeights.next(kSetsInFamily * kCandidateInputs);
inline constexpr Family kLiteralWeights = kCandidateWeights.next(kSetsInFamily * kLiteralInputs);
inline constexpr Family kPhotoWeights = kLiteralWeights.next(kSetsInFamily * kPhotoInputs);
inline constexpr Family kFilterWeights = kPhotoWeights.next(kSetsInFamily * kFilterInputs);
inline constexpr int kWeights = kFilterWeights.end();

struct Parameters {
  alignas(64) std::array<int32_t, kWeights> weights;
  std::array<Counter, kCounters> counters;

  Counter& counter(Family family, int index) { return counters[family.first + index]; }
  // Each of the choices picks one of kChoices sets of its own.
  template <int kInputs>
  WeightSets weightSets(Family family, const std::array<int, kWeightSets>& choices) {
    WeightSets sets;
    for (int i = 0; i < kWeightSets; ++i) sets[i] = &weights[family.first + (i * kChoices + choices[i]) * kInputs];
    return sets;
  }
};

// The start values have a byte for each counter, and then one for each weight.
using StartValues = std::array<int8_t, kCounters + kWeights>;
// These are the units of a counter's logit and of a weight in those bytes.
inline constexpr int kStartLogitStep = 32;
inline constexpr int kStartWeightStep = 1 << 13;

const StartValues& trainedStartValues();
void setToStartValues(Parameters& parameters, const StartValues& values);

}  // namespace rdv::archive
