#pragma once

#include "codec/screen/encode/passes/anchors.h"

// Finds a frame's dominant motion vectors by voting, such as those of a scrolled page or a dragged window. Each changed
// tile looks a few of its anchors up in a reference (anchors.h), and votes for the vectors on which most of them agree.
// The vectors with the most votes are the candidates that all blocks of the frame then try (bases.h).
//
// Vectors are ranked by a number with the votes above the vector's own key. So ties always break the same way, and the
// next best is simply the largest number below the last.
namespace rdv::screen {

inline constexpr uint32_t kMinVotes = 4;  // A vector with fewer cannot win.
inline constexpr int kVectorKeyBits = 36;
// A tile votes for two vectors into the previous frame and one into each slot, so the table never fills.
inline constexpr int kVotePlacesPerTile = 12;

constexpr uint64_t keyOfVector(MotionVector vector) {
  return uint64_t{vector.reference} << 32 | Base::of(vector).value;
}
constexpr MotionVector vectorOfKey(uint64_t key) {
  return {static_cast<int16_t>(key), static_cast<int16_t>(key >> 16), static_cast<uint32_t>(key >> 32 & 15)};
}

template <class Team>
RDV_PORTABLE void addVotes(const Batch& batch, FramePlan& frame, uint64_t key, uint32_t votes) {
  auto place = static_cast<uint32_t>(key * 0x9E3779B97F4A7C15 >> (64 - batch.voteBits));
  for (;; place = (place + 1) & ((1U << batch.voteBits) - 1)) {
    const uint64_t holder = Team::globalAtomicCas(&frame.votes.keys[place], key);
    if (holder == 0 || holder == key) break;
  }
  const uint32_t before = Team::globalAtomicAdd(&frame.votes.counts[place], votes);
  if (before < kMinVotes && before + votes >= kMinVotes) {
    frame.votes.popular[Team::globalAtomicAdd(&frame.popularCount, 1U)] = place;
  }
}

// Votes for the tile's `choices` commonest vectors into a reference, with a vote for each anchor that found them.
template <class Team>
RDV_PORTABLE void vote(const Team& team, const Batch& batch, FramePlan& frame, int tile, int reference, int choices) {
  const TilePlan& plan = frame.tiles[tile];
  auto& keys = team.shared->votes;
  team.forEach(plan.probeCount, [&](int i) {
    const Probe& probe = plan.probes[i];
    const MotionVector vector = lookUp(batch, frame, reference, 0, probe.hash, probe.x, probe.y);
    keys[i] = vector.reference != kReferences && (vector.dx != 0 || vector.dy != 0) ? keyOfVector(vector) : 0;
  });
  for (uint64_t last = ~uint64_t{0}; choices > 0; --choices) {
    last = team.reduceMax(plan.probeCount, [&](int i) {
      uint64_t ranked = keys[i];
      for (int other = 0; other < plan.probeCount && keys[i] != 0; ++other) {
        ranked += keys[other] == keys[i] ? uint64_t{1} << kVectorKeyBits : 0;
      }
      return ranked < last ? ranked : 0;
    });
    if (last == 0) break;
    team.single([&] {
      addVotes<Team>(batch, frame, last & bitRange(0, kVectorKeyBits), static_cast<uint32_t>(last >> kVectorKeyBits));
    });
  }
}

// Adds the winners since the last count to the frame's vectors.
template <class Team>
RDV_PORTABLE void countVotes(const Team& team, const Batch& batch, FramePlan& frame) {
  uint64_t last = ~uint64_t{0};
  for (int i = 0; i < batch.tuning.vectors; ++i) {
    last = team.reduceMax(static_cast<int>(frame.popularCount), [&](int candidate) {
      const uint32_t place = frame.votes.popular[candidate];
      const uint64_t ranked = uint64_t{frame.votes.counts[place]} << kVectorKeyBits | frame.votes.keys[place];
      return ranked < last ? ranked : 0;
    });
    if (last == 0) break;
    team.single([&] { frame.rules.vectors[frame.rules.vectorCount++] = vectorOfKey(last); });
  }
  team.single([&] { frame.popularCount = 0; });
}

}  // namespace rdv::screen
