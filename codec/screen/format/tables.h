#pragma once

#include <array>
#include <cstdint>

#include "codec/common/portable.h"

// The contexts of the entropy coder (rans.h) and their frequency tables. Tables are static within a frame. A key frame
// starts from the trained tables of start_levels.inc, and a header can replace any of them. A table is transmitted as
// logarithmic weights, called levels. See "Contexts" in docs/format/screen-header.md.
namespace rdv::screen {

inline constexpr int kProbabilityBits = 12;
inline constexpr uint32_t kProbabilityOne = 1U << kProbabilityBits;
inline constexpr int kMaxTokens = 32;
inline constexpr int kMaxLevel = 31;

// A family is the contexts of one syntax element, which all have the same tokens. Each takes `stride` entries of
// Tables.
struct Family {
  int firstContext = 0;
  int firstEntry = 0;
  int contexts = 0;
  int tokens = 0;
  int stride = 0;

  // Returns the family that follows this one.
  [[nodiscard]] constexpr Family then(int nextContexts, int nextTokens) const {
    return {firstContext + contexts, firstEntry + contexts * stride, nextContexts, nextTokens,
            nextTokens <= 4    ? 4
            : nextTokens <= 16 ? 16
                               : 32};
  }
  [[nodiscard]] constexpr int entry(int context) const { return firstEntry + context * stride; }
};

// The longest tables come first, so that all are aligned to their length.
inline constexpr Family kPhotoFamily = Family{}.then(9 * 2 * 16, 32);
inline constexpr Family kFreshFamily = kPhotoFamily.then(22, 32);
inline constexpr Family kIndexFamily = kFreshFamily.then(10, 32);
inline constexpr Family kVectorFamily = kIndexFamily.then(4, 32);
inline constexpr Family kCopyFamily = kVectorFamily.then(12, 32);
inline constexpr Family kBaseFamily = kCopyFamily.then(76, 10);
inline constexpr Family kPredictorFamily = kBaseFamily.then(14, 14);
inline constexpr Family kSourceFamily = kPredictorFamily.then(4, 16);
inline constexpr Family kClassFamily = kSourceFamily.then(625, 4);
inline constexpr Family kLiteralFamily = kClassFamily.then(65, 4);
inline constexpr Family kCellFamily = kLiteralFamily.then(54, 2);
inline constexpr Family kModeFamily = kCellFamily.then(72, 4);
inline constexpr Family kTileFamily = kModeFamily.then(32, 3);

inline constexpr int kContexts = kTileFamily.firstContext + kTileFamily.contexts;
inline constexpr int kEntries = kTileFamily.entry(kTileFamily.contexts);

// Says where a context's table starts in Tables::ends, and how long it is.
struct ContextPlace {
  int entry;
  int tokens;
  int stride;
};

// Takes the number by which headers name a context, which counts through all families.
constexpr ContextPlace placeOfContext(int context) {
  constexpr std::array kAll{kPhotoFamily, kFreshFamily,     kIndexFamily,  kVectorFamily, kCopyFamily,
                            kBaseFamily,  kPredictorFamily, kSourceFamily, kClassFamily,  kLiteralFamily,
                            kCellFamily,  kModeFamily,      kTileFamily};
  ContextPlace place{};
  for (const Family& family : kAll) {
    if (context >= family.firstContext)
      place = {family.entry(context - family.firstContext), family.tokens, family.stride};
  }
  return place;
}

// The cumulative frequencies of all contexts: the end of each token's interval. Spare entries hold kProbabilityOne.
struct alignas(64) Tables {
  std::array<uint16_t, kEntries> ends;
};

// A table is sent as a level for each token, which stands for a weight: 1, 2, 3, 4, 6, 8, 12...
using Levels = std::array<uint8_t, kMaxTokens>;

constexpr uint32_t weightOfLevel(int level) { return level == 0 ? 1 : (level % 2 == 1 ? 2U : 3U) << ((level - 1) / 2); }

// Returns a token's frequency. Every token gets 1, so that it can be coded, and shares the rest by its weight.
constexpr uint32_t frequencyOfLevel(int level, int tokens, uint32_t totalWeight) {
  return 1 + weightOfLevel(level) * (kProbabilityOne - tokens) / totalWeight;
}

// Writes the cumulative frequencies for these levels. The first of the heaviest tokens also gets what rounding leaves.
constexpr void buildTable(const Levels& levels, const ContextPlace& place, uint16_t* ends) {
  uint32_t total = 0;
  int heaviest = 0;
  for (int i = 0; i < place.tokens; ++i) {
    total += weightOfLevel(levels[i]);
    if (levels[i] > levels[heaviest]) heaviest = i;
  }
  uint32_t end = 0;
  for (int i = 0; i < place.stride; ++i) {
    if (i < place.tokens) end += frequencyOfLevel(levels[i], place.tokens, total);
    ends[i] = static_cast<uint16_t>(end);
  }
  for (int i = heaviest; i < place.stride; ++i) ends[i] = static_cast<uint16_t>(ends[i] + kProbabilityOne - end);
}

// Returns the tables that a key frame starts from.
const Tables& startTables();

}  // namespace rdv::screen
