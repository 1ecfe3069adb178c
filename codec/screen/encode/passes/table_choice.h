#pragma once

#include "codec/screen/encode/scratch.h"

// Decides when a context gets a new frequency table. A table costs header bits, so this is a rent-or-buy problem. For
// each frame, it fits a table to the tokens seen lately. It sends that table if it pays for itself in this frame alone,
// or if it would have saved 1.5 times its price since the last one was sent.
//
// Contexts are independent, so each is a job that goes through the frames of the batch in order.
namespace rdv::screen {

// Returns log2 in units of 2^-16: linear between powers of two, plus a cubic correction. Integer arithmetic gives the
// same choices on every device.
constexpr int fixedLog2(uint32_t value) {
  const int whole = bitWidth(value) - 1;
  const uint32_t part = (value << (31 - whole)) >> 15 & 0xFFFF;
  const uint32_t correction = (part * (0x10000 - part) >> 16) * (27709 - (10230 * part >> 16)) / 0x10000;
  return (whole << 16) + static_cast<int>(part + correction);
}

// Returns the level whose weight is nearest on a logarithmic scale.
constexpr int levelOfWeight(uint32_t weight) {
  if (weight <= 2) return weight == 2 ? 1 : 0;
  const int whole = bitWidth(weight) - 1;
  const uint32_t part = (weight << (31 - whole)) >> 23;  // 256 to 511; the levels lie at 256, 384 and 512
  return min(2 * whole - 1 + (part >= 314 ? 1 : 0) + (part >= 443 ? 1 : 0), kMaxLevel);
}

// Returns the level for a token that occurred `count` times, in a context whose commonest token occurred `maxCount`
// times. Large counts are scaled down to 11 bits, since weights beyond the coder's precision would only make the
// levels dearer.
constexpr int fitLevel(uint32_t count, uint32_t maxCount) {
  const int excess = max(bitWidth(maxCount) - 11, 0);
  return levelOfWeight(1 + (3 * count >> excess));
}

// Runs Pass::kTables for one context, with a lane for each token.
template <class Team>
class TableChooser {
 public:
  RDV_PORTABLE TableChooser(const Team& team, const Batch& batch, int context)
      : team_(team), batch_(batch), context_(context), place_(placeOfContext(context)), scratch_(team.shared->table) {}

  RDV_PORTABLE void run() {
    TableState& state = *batch_.tableState;
    team_.single([&] { scratch_.levels = {}; });
    copy(scratch_.ends.data(), &state.current.ends[place_.entry]);
    copy(scratch_.recent.data(), &state.recent[place_.entry]);
    copy(scratch_.older.data(), &state.older[place_.entry]);
    for (int f = 0; f < batch_.frameCount; ++f) {
      const FramePlan& frame = batch_.frames[f];
      if (!frame.active) continue;
      if (frame.key) {
        team_.forEach(kMaxTokens, [&](int i) { scratch_.recent[i] = scratch_.older[i] = 0; });
        copy(scratch_.ends.data(), &state.start.ends[place_.entry]);
      }
      const uint32_t* counts = frame.histogram + place_.entry;
      if (team_.reduceSum(place_.stride, [=](int i) { return counts[i] != 0 ? 1U : 0U; }) != 0) consider(f, counts);
      copy(&batch_.tables[f].ends[place_.entry], scratch_.ends.data());
    }
    copy(&state.current.ends[place_.entry], scratch_.ends.data());
    copy(&state.recent[place_.entry], scratch_.recent.data());
    copy(&state.older[place_.entry], scratch_.older.data());
  }

 private:
  static constexpr uint32_t kMaxCount = 1U << 28;

  template <class T>
  RDV_PORTABLE void copy(T* to, const T* from) const {
    constexpr int kAtOnce = sizeof(uint64_t) / sizeof(T);
    team_.forEach(place_.stride / kAtOnce,
                  [=](int i) { storeAligned(to + i * kAtOnce, loadAligned<uint64_t>(from + i * kAtOnce)); });
  }

  RDV_PORTABLE void fitLevels() {
    const auto maxCount = static_cast<uint32_t>(
        team_.reduceMax(place_.tokens, [&](int i) { return scratch_.recent[i] + scratch_.older[i]; }));
    team_.forEach(place_.tokens, [&](int i) {
      scratch_.levels[i] = static_cast<uint8_t>(fitLevel(scratch_.recent[i] + scratch_.older[i], maxCount));
    });
  }

  // Works out what each token would save under a table of the fitted levels, in units of 2^-16 bits. The table itself
  // is built only if it is sent.
  RDV_PORTABLE void measureGains(int used) {
    const int tokens = place_.tokens;
    const uint32_t total = team_.reduceSum(tokens, [&](int i) { return weightOfLevel(scratch_.levels[i]); });
    const auto heaviest =
        static_cast<int>(~team_.reduceMax(tokens, [&](int i) { return scratch_.levels[i] << 8 | (0xFF - i); }) & 0xFF);
    team_.forEach(tokens, [&](int i) {
      scratch_.gains[i] = static_cast<int>(frequencyOfLevel(scratch_.levels[i], tokens, total));
    });
    const uint32_t spare = kProbabilityOne - team_.reduceSum(tokens, [&](int i) { return scratch_.gains[i]; });
    team_.forEach(used, [&](int i) {
      scratch_.gains[i] = fixedLog2(scratch_.gains[i] + (i == heaviest ? spare : 0)) -
                          fixedLog2(scratch_.ends[i] - (i == 0 ? 0 : scratch_.ends[i - 1]));
    });
  }

  RDV_PORTABLE void consider(int f, const uint32_t* counts) {
    team_.forEach(place_.tokens,
                  [&](int i) { scratch_.recent[i] = min(scratch_.recent[i] + min(counts[i], kMaxCount), kMaxCount); });
    const int used =
        1 + highestBit(team_.ballot(place_.tokens, [&](int i) { return scratch_.recent[i] + scratch_.older[i] != 0; }));
    fitLevels();
    measureGains(used);
    const auto gainOver = [&](const uint32_t* times) {
      return team_.template reduceSum<int64_t>(used, [&](int i) { return int64_t{scratch_.gains[i]} * times[i]; });
    };
    // This estimates the bits of the update in the header, in the units of the gains.
    const int64_t price = int64_t{place_.tokens <= 4 ? 8 + 5 * place_.tokens : 18 + 4 * used} << 16;
    if (gainOver(counts) <= price && 2 * gainOver(scratch_.recent.data()) <= 3 * price) return;
    team_.forEach(used, [&](int i) {
      scratch_.older[i] = (scratch_.older[i] + scratch_.recent[i]) / 2;
      scratch_.recent[i] = 0;
    });
    team_.single([&] {
      buildTable(scratch_.levels, place_, scratch_.ends.data());
      batch_.updates[Team::globalAtomicAdd(&batch_.totals->updates, 1U)] = {f, {context_, scratch_.levels}};
    });
  }

  const Team& team_;
  const Batch& batch_;
  int context_;
  ContextPlace place_;
  decltype(SharedScratch::table)& scratch_;
};

}  // namespace rdv::screen
