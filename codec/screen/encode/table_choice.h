#pragma once

#include "codec/screen/encode/scratch.h"

// Decides when a context gets a new table. Contexts are independent, so each goes through the batch alone.
namespace rdv::screen {

// log2 in units of 2^-16, exact at powers of two. Integers give the same choices on every device.
constexpr int64_t fixedLog2(uint32_t value) {
  const int whole = bitWidth(value) - 1;
  const uint32_t part = (value << (31 - whole)) >> 15 & 0xFFFF;
  return (whole << 16) + part + (part * (0x10000 - part) >> 16) * (27709 - (10230 * part >> 16)) / 0x10000;
}

// The level whose weight is nearest.
constexpr int levelOfWeight(uint32_t weight) {
  if (weight <= 2) return weight == 2 ? 1 : 0;
  const int whole = bitWidth(weight) - 1;
  const uint32_t part = (weight << (31 - whole)) >> 23;  // 256 to 511
  return lesser(2 * whole - 1 + (part >= 314 ? 1 : 0) + (part >= 443 ? 1 : 0), kMaxLevel);
}

RDV_PORTABLE Levels levelsOfCounts(const uint32_t* counts, const uint32_t* older, int tokens) {
  uint32_t most = 0;
  for (int i = 0; i < tokens; ++i) most = greater(most, counts[i] + older[i]);
  // Weights beyond the coder's precision would only make the levels dearer.
  const int excess = greater(bitWidth(most) - 11, 0);
  Levels levels{};
  for (int i = 0; i < tokens; ++i)
    levels[i] = static_cast<uint8_t>(levelOfWeight(1 + (3 * (counts[i] + older[i]) >> excess)));
  return levels;
}

// Works on its own copy of the context's state, which stays in a GPU's first cache.
template <class Team>
class TableChooser {
 public:
  RDV_PORTABLE TableChooser(const Batch& batch, int context)
      : batch_(batch), context_(context), place_(placeOfContext(context)) {}

  RDV_PORTABLE void run() {
    TableState& state = *batch_.tableState;
    copy(current_.data(), &state.current.ends[place_.entry]);
    copy(recent_.data(), &state.recent[place_.entry]);
    copy(older_.data(), &state.older[place_.entry]);
    for (int f = 0; f < batch_.frameCount; ++f) {
      const FramePlan& frame = batch_.frames[f];
      if (!frame.active) continue;
      if (frame.key) {
        recent_ = older_ = {};
        copy(current_.data(), &state.start.ends[place_.entry]);
      }
      alignas(8) Counts counts;
      copy(counts.data(), frame.histogram + place_.entry);
      uint32_t any = 0;
      for (int i = 0; i < place_.stride; ++i) any |= counts[i];
      if (any != 0) consider(f, counts);
      copy(&frame.tables->ends[place_.entry], current_.data());
    }
    copy(&state.current.ends[place_.entry], current_.data());
    copy(&state.recent[place_.entry], recent_.data());
    copy(&state.older[place_.entry], older_.data());
  }

 private:
  using Counts = std::array<uint32_t, kMaxTokens>;
  static constexpr uint32_t kMostCount = 1U << 28;

  template <class T>
  RDV_PORTABLE void copy(T* __restrict__ to, const T* __restrict__ from) const {
    for (int i = 0; i < place_.stride; i += 8 / sizeof(T)) storeAligned(to + i, loadAligned<uint64_t>(from + i));
  }

  RDV_PORTABLE void consider(int f, const Counts& counts) {
    int used = 0;
    for (int i = 0; i < place_.tokens; ++i) {
      recent_[i] = lesser(recent_[i] + lesser(counts[i], kMostCount), kMostCount);
      if (recent_[i] + older_[i] != 0) used = i + 1;
    }
    const Levels levels = levelsOfCounts(recent_.data(), older_.data(), place_.tokens);
    alignas(8) std::array<uint16_t, kMaxTokens> ends;
    buildTable(levels, place_, ends.data());
    int64_t gainNow = 0;
    int64_t gainSinceLast = 0;
    for (int i = 0; i < used; ++i) {
      if (recent_[i] == 0) continue;
      const int64_t gain =
          fixedLog2(ends[i] - (i == 0 ? 0 : ends[i - 1])) - fixedLog2(current_[i] - (i == 0 ? 0 : current_[i - 1]));
      gainNow += gain * counts[i];
      gainSinceLast += gain * recent_[i];
    }
    const int64_t price = int64_t{place_.tokens <= 4 ? 8 + 5 * place_.tokens : 18 + 4 * used} << 16;
    if (gainNow <= price && 2 * gainSinceLast <= 3 * price) return;
    copy(current_.data(), ends.data());
    for (int i = 0; i < used; ++i) {
      older_[i] = (older_[i] + recent_[i]) / 2;
      recent_[i] = 0;
    }
    batch_.updates[Team::sharedAdd(&batch_.totals->updates, 1U)] = {f, {context_, levels}};
  }

  const Batch& batch_;
  int context_;
  ContextPlace place_;
  alignas(8) std::array<uint16_t, kMaxTokens> current_{};
  alignas(8) Counts recent_{};
  alignas(8) Counts older_{};
};

}  // namespace rdv::screen
