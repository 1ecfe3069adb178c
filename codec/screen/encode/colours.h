#pragma once

#include "codec/screen/encode/scratch.h"

// Turns literals into followers and palette entries. This is the one pass that must go frame by frame, so a single
// team does it. No result depends on the order in which a frame's literals are visited.
namespace rdv::screen {

template <class Team>
class ColourPass {
 public:
  RDV_PORTABLE ColourPass(const Team& team, const Batch& batch) : team_(team), batch_(batch), state_(*batch.colours) {}

  RDV_PORTABLE void run() {
    for (int f = 0; f < batch_.frameCount; ++f) {
      FramePlan& frame = batch_.frames[f];
      if (!frame.active) continue;
      start(frame);
      if (frame.chunkCount == 0) continue;
      // The table must not fill, so a frame with very many literals learns from some of its tiles only.
      const auto tiles = static_cast<uint32_t>(batch_.size.tiles);
      const uint32_t learnsEvery = frame.literalCount <= kMaxNewEntries ? 1 : tiles / kLearningTiles + 1;
      forLiterals(frame, [&](Literal& literal) { count(frame, literal, learnsEvery); });
      growPalette(frame);
      forLiterals(frame, [&](const Literal& literal) { settle(frame, literal); });
    }
  }

 private:
  static constexpr uint32_t kLearningTiles = kMaxNewEntries / (kTileWords + kTileBlocks);
  static constexpr uint32_t kFollowed = 1U << 31;  // marks a literal's order
  static constexpr uint32_t kEnoughSightings = 2;
  static constexpr uint32_t kPlaces = 1U << kColourTableBits;

  template <class Visit>
  RDV_PORTABLE void forLiterals(const FramePlan& frame, const Visit& visit) const {
    team_.forChunks(frame.chunks, static_cast<int>(frame.chunkCount), visit);
  }

  RDV_PORTABLE void start(FramePlan& frame) {
    const bool full = state_.paletteSize > kMaxColours * 7 / 8 || state_.entryCount > kPlaces / 4;
    if (frame.key) team_.forEach(kFollowers, [&](int i) { state_.followers[i] = 0; });
    if (frame.key || full) {
      team_.forEach(static_cast<int>(state_.entryCount), [&](int i) { state_.entries[state_.usedEntries[i]] = {}; });
    }
    team_.once([&] {
      if (frame.key || full) state_.paletteSize = state_.entryCount = 0;
      frame.emptiesPalette = full && !frame.key;
      frame.rules.oldColours = state_.paletteSize;
      state_.candidateCount = 0;
    });
  }

  static RDV_PORTABLE uint64_t keyOf(uint32_t colour) { return uint64_t{1} << 32 | colour; }
  static RDV_PORTABLE uint32_t homeOf(uint32_t colour) { return colour * 0x9E3779B1U >> (32 - kColourTableBits); }

  // The colour's entry, or a free one.
  [[nodiscard]] RDV_PORTABLE ColourEntry& find(uint32_t colour) const {
    uint32_t place = homeOf(colour);
    while (state_.entries[place].key != 0 && state_.entries[place].key != keyOf(colour)) place = (place + 1) % kPlaces;
    return state_.entries[place];
  }

  RDV_PORTABLE void count(const FramePlan& frame, Literal& literal, uint32_t learnsEvery) {
    const uint32_t order = literal.order;
    if (literal.slot != Literal::kFill) {
      Team::raise(&state_.stamps[literal.slot], order + 1);
      if (state_.followers[literal.slot] == literal.colour) {
        frame.tiles[order / kTileWords].detail->kinds[order % kTileWords] = Kind::kFollower;
        literal.order |= kFollowed;
        return;
      }
    }
    if (learnsEvery > 1 && order / kTileWords % learnsEvery != 0) return;
    uint32_t place = homeOf(literal.colour);
    for (;; place = (place + 1) % kPlaces) {
      const uint64_t holder = Team::claim(&state_.entries[place].key, keyOf(literal.colour));
      if (holder == 0) state_.usedEntries[Team::add(&state_.entryCount, 1)] = place;
      if (holder == 0 || holder == keyOf(literal.colour)) break;
    }
    ColourEntry& entry = state_.entries[place];
    if (entry.place == 0 && Team::add(&entry.count, 1) + 1 == kEnoughSightings) {
      state_.candidates[Team::add(&state_.candidateCount, 1)] = place;
    }
  }

  // By falling count, in steps of two octaves so that the header has long rising runs.
  RDV_PORTABLE void growPalette(FramePlan& frame) {
    const auto candidates = static_cast<int>(state_.candidateCount);
    if (candidates == 0) return;
    const Channels& channels = frame.rules.channels;
    team_.forEach(candidates, [&](int i) {
      const ColourEntry& entry = state_.entries[state_.candidates[i]];
      state_.candidates[i] = static_cast<uint64_t>(32 - bitWidth(entry.count)) << 32 |
                             keyOfColour(channels, static_cast<uint32_t>(entry.key));
    });
    team_.sort(state_.candidates.data(), candidates);
    const uint32_t old = state_.paletteSize;
    const uint32_t added = min(static_cast<uint32_t>(candidates), kMaxColours - old);
    team_.once([&] {
      frame.rules.newColours = added;
      frame.coloursAt = Team::sharedAdd(&batch_.totals->outputBytes, uint64_t{added} * sizeof(uint32_t));
      state_.paletteSize = old + added;
    });
    auto* listed = reinterpret_cast<uint32_t*>(batch_.output() + frame.coloursAt);
    team_.forEach(static_cast<int>(added), [&](int i) {
      listed[i] = static_cast<uint32_t>(state_.candidates[i]);
      find(colourOfKey(channels, listed[i])).place = old + i + 1;
    });
  }

  RDV_PORTABLE void settle(const FramePlan& frame, const Literal& literal) {
    const uint32_t order = literal.order & ~kFollowed;
    if (literal.slot != Literal::kFill && state_.stamps[literal.slot] == order + 1) {
      state_.followers[literal.slot] = literal.colour;
      state_.stamps[literal.slot] = 0;
    }
    const uint32_t place = order == literal.order ? find(literal.colour).place : 0;
    if (place == 0) return;
    TilePlan& tile = frame.tiles[order / kTileWords];
    if (literal.slot == Literal::kFill) {
      tile.fills[order % kTileWords] = place - 1;
    } else {
      tile.detail->kinds[order % kTileWords] = place > frame.rules.oldColours ? Kind::kNewColour : Kind::kOldColour;
      tile.detail->values[order % kTileWords] = place - 1;
    }
  }

  const Team& team_;
  const Batch& batch_;
  ColourState& state_;
};

}  // namespace rdv::screen
