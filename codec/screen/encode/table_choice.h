#pragma once

#include "codec/screen/encode/scratch.h"

// Decides when a context gets a new table. Contexts are independent, so each goes through the batch alone.
namespace rdv::screen {

// log2 in units of 2^-16, exact at powers of two. Integers give the same choices on every device.
constexpr int fixedLog2(uint32_t value) {
  const int whole = bitWidth(value) - 1;
  const uint32_t part = (value << (31 - whole)) >> 15 & 0xFFFF;
  const uint32_t bend = (part * (0x10000 - part) >> 16) * (27709 - (10230 * part >> 16)) / 0x10000;
  return (whole << 16) + static_cast<int>(part + bend);
}

// The level whose weight is nearest.
constexpr int levelOfWeight(uint32_t weight) {
  if (weight <= 2) return weight == 2 ? 1 : 0;
  const int whole = bitWidth(weight) - 1;
  const uint32_t part = (weight << (31 - whole)) >> 23;  // 256 to 511
  return min(2 * whole - 1 + (part >= 314 ? 1 : 0) + (part >= 443 ? 1 : 0), kMaxLevel);
}

// A lane for each token.
template <class Team>
class TableChooser {
 public:
  RDV_PORTABLE TableChooser(const Team& team, const Batch& batch, int context)
      : team_(team), batch_(batch), context_(context), place_(placeOfContext(context)), own_(team.near->table) {}

  RDV_PORTABLE void run() {
    TableState& state = *batch_.tableState;
    team_.once([&] { own_.levels = {}; });
    copy(own_.ends.data(), &state.current.ends[place_.entry]);
    copy(own_.recent.data(), &state.recent[place_.entry]);
    copy(own_.older.data(), &state.older[place_.entry]);
    for (int f = 0; f < batch_.frameCount; ++f) {
      const FramePlan& frame = batch_.frames[f];
      if (!frame.active) continue;
      if (frame.key) {
        team_.forEach(kMaxTokens, [&](int i) { own_.recent[i] = own_.older[i] = 0; });
        copy(own_.ends.data(), &state.start.ends[place_.entry]);
      }
      const uint32_t* counts = frame.histogram + place_.entry;
      if (team_.sum(place_.stride, [=](int i) { return counts[i] != 0 ? 1U : 0U; }) != 0) consider(f, counts);
      copy(&frame.tables->ends[place_.entry], own_.ends.data());
    }
    copy(&state.current.ends[place_.entry], own_.ends.data());
    copy(&state.recent[place_.entry], own_.recent.data());
    copy(&state.older[place_.entry], own_.older.data());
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
    const auto most =
        static_cast<uint32_t>(team_.most(place_.tokens, [&](int i) { return own_.recent[i] + own_.older[i]; }));
    // Weights beyond the coder's precision would only make the levels dearer.
    const int excess = max(bitWidth(most) - 11, 0);
    team_.forEach(place_.tokens, [&](int i) {
      own_.levels[i] = static_cast<uint8_t>(levelOfWeight(1 + (3 * (own_.recent[i] + own_.older[i]) >> excess)));
    });
  }

  // The bits that each token would save under a table of those levels, which is not built until it is sent.
  RDV_PORTABLE void measureGains(int used) {
    const int tokens = place_.tokens;
    const uint32_t total = team_.sum(tokens, [&](int i) { return weightOfLevel(own_.levels[i]); });
    const auto heaviest =
        static_cast<int>(~team_.most(tokens, [&](int i) { return own_.levels[i] << 8 | (0xFF - i); }) & 0xFF);
    team_.forEach(tokens,
                  [&](int i) { own_.gains[i] = static_cast<int>(shareOfLevel(own_.levels[i], tokens, total)); });
    const uint32_t spare = kProbabilityOne - team_.sum(tokens, [&](int i) { return own_.gains[i]; });
    team_.forEach(used, [&](int i) {
      own_.gains[i] = fixedLog2(own_.gains[i] + (i == heaviest ? spare : 0)) -
                      fixedLog2(own_.ends[i] - (i == 0 ? 0 : own_.ends[i - 1]));
    });
  }

  RDV_PORTABLE void consider(int f, const uint32_t* counts) {
    team_.forEach(place_.tokens,
                  [&](int i) { own_.recent[i] = min(own_.recent[i] + min(counts[i], kMaxCount), kMaxCount); });
    const int used =
        1 + highestBit(team_.mask(place_.tokens, [&](int i) { return own_.recent[i] + own_.older[i] != 0; }));
    fitLevels();
    measureGains(used);
    const auto gainOver = [&](const uint32_t* times) {
      return team_.template sum<int64_t>(used, [&](int i) { return int64_t{own_.gains[i]} * times[i]; });
    };
    const int64_t price = int64_t{place_.tokens <= 4 ? 8 + 5 * place_.tokens : 18 + 4 * used} << 16;
    if (gainOver(counts) <= price && 2 * gainOver(own_.recent.data()) <= 3 * price) return;
    team_.forEach(used, [&](int i) {
      own_.older[i] = (own_.older[i] + own_.recent[i]) / 2;
      own_.recent[i] = 0;
    });
    team_.once([&] {
      buildTable(own_.levels, place_, own_.ends.data());
      batch_.updates[Team::sharedAdd(&batch_.totals->updates, 1U)] = {f, {context_, own_.levels}};
    });
  }

  const Team& team_;
  const Batch& batch_;
  int context_;
  ContextPlace place_;
  decltype(SharedScratch::table)& own_;
};

}  // namespace rdv::screen
