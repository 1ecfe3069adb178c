#pragma once

#include "codec/screen/encode/scratch.h"

// Chooses how each literal is coded: as a cached colour if the context colour cache predicts it, else by its index in
// the palette, else as the fresh colour that detail.h has prepared. A colour joins the palette once the cache has
// missed it twice.
//
// The cache and the palette pass from frame to frame, so a single team goes through the batch in order. It visits a
// frame's literals twice: first to look them up in the cache and count the misses, and, once the palette has grown, to
// give them their indices and update the cache. No result depends on the order of the literals within a visit.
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
      // The hash table must not fill, so a frame with very many literals counts the colours of only some of its tiles.
      const auto tiles = static_cast<uint32_t>(batch_.size.tiles);
      const uint32_t tileStep = frame.literalCount <= kMaxNewEntries ? 1 : tiles / kMaxCountedTiles + 1;
      forLiterals(frame, [&](Literal& literal) { countLiteral(frame, literal, tileStep); });
      growPalette(frame);
      forLiterals(frame, [&](const Literal& literal) { resolveLiteral(frame, literal); });
    }
  }

 private:
  static constexpr uint32_t kMaxCountedTiles = kMaxNewEntries / (kTileWords + kTileBlocks);
  static constexpr uint32_t kCacheHit = 1U << 31;  // set in Literal::order if the cache predicts the literal
  static constexpr uint32_t kMissesToJoinPalette = 2;
  static constexpr uint32_t kTableSize = 1U << kColourTableBits;

  template <class Visit>
  RDV_PORTABLE void forLiterals(const FramePlan& frame, const Visit& visit) const {
    team_.forChunks(batch_.arena, frame.chunks, static_cast<int>(frame.chunkCount), visit);
  }

  // Empties the palette and the counts at a key frame, or when either is running out of room.
  RDV_PORTABLE void start(FramePlan& frame) {
    const bool full = state_.paletteSize > kMaxColours * 7 / 8 || state_.entryCount > kTableSize / 4;
    if (frame.key) team_.forEach(kColourCacheSize, [&](int i) { state_.colourCache[i] = 0; });
    if (frame.key || full) {
      team_.forEach(static_cast<int>(state_.entryCount), [&](int i) { state_.entries[state_.usedEntries[i]] = {}; });
    }
    team_.single([&] {
      if (frame.key || full) state_.paletteSize = state_.entryCount = 0;
      frame.emptiesPalette = full && !frame.key;
      frame.rules.oldColours = state_.paletteSize;
      state_.candidateCount = 0;
    });
  }

  static RDV_PORTABLE uint64_t entryKey(uint32_t colour) { return uint64_t{1} << 32 | colour; }
  static RDV_PORTABLE uint32_t firstProbe(uint32_t colour) { return colour * 0x9E3779B1U >> (32 - kColourTableBits); }

  // Returns the colour's entry, or a free one if it has none. The table uses linear probing.
  [[nodiscard]] RDV_PORTABLE ColourEntry& find(uint32_t colour) const {
    uint32_t place = firstProbe(colour);
    while (state_.entries[place].key != 0 && state_.entries[place].key != entryKey(colour))
      place = (place + 1) % kTableSize;
    return state_.entries[place];
  }

  RDV_PORTABLE void countLiteral(const FramePlan& frame, Literal& literal, uint32_t tileStep) {
    const uint32_t order = literal.order;
    if (literal.cacheIndex != Literal::kFill) {
      Team::atomicMax(&state_.stamps[literal.cacheIndex], order + 1);
      if (state_.colourCache[literal.cacheIndex] == literal.colour) {
        frame.tiles[order / kTileWords].detail->kinds[order % kTileWords] = WordKind::kCachedColour;
        literal.order |= kCacheHit;
        return;
      }
    }
    if (tileStep > 1 && order / kTileWords % tileStep != 0) return;
    uint32_t place = firstProbe(literal.colour);
    for (;; place = (place + 1) % kTableSize) {
      const uint64_t holder = Team::atomicCas(&state_.entries[place].key, entryKey(literal.colour));
      if (holder == 0) state_.usedEntries[Team::atomicAdd(&state_.entryCount, 1)] = place;
      if (holder == 0 || holder == entryKey(literal.colour)) break;
    }
    ColourEntry& entry = state_.entries[place];
    if (entry.palettePlace == 0 && Team::atomicAdd(&entry.count, 1) + 1 == kMissesToJoinPalette) {
      state_.candidates[Team::atomicAdd(&state_.candidateCount, 1)] = place;
    }
  }

  // Appends the candidates to the palette, the commonest first so that they get small indices. Counts are compared only
  // by their bit width, and ties go by key, so that the header can list the keys in long rising runs.
  RDV_PORTABLE void growPalette(FramePlan& frame) {
    const auto candidates = static_cast<int>(state_.candidateCount);
    if (candidates == 0) return;
    const Channels& channels = frame.rules.channels;
    team_.forEach(candidates, [&](int i) {
      const ColourEntry& entry = state_.entries[static_cast<size_t>(state_.candidates[i])];
      state_.candidates[i] = static_cast<uint64_t>(32 - bitWidth(entry.count)) << 32 |
                             paletteKey(channels, static_cast<uint32_t>(entry.key));
    });
    team_.sort(state_.candidates.data(), candidates);
    const uint32_t old = state_.paletteSize;
    const uint32_t added = min(static_cast<uint32_t>(candidates), kMaxColours - old);
    team_.single([&] {
      frame.rules.newColours = added;
      frame.coloursAt = Team::globalAtomicAdd(&batch_.totals->outputBytes, uint64_t{added} * sizeof(uint32_t));
      state_.paletteSize = old + added;
    });
    auto* listed = reinterpret_cast<uint32_t*>(batch_.output() + frame.coloursAt);
    team_.forEach(static_cast<int>(added), [&](int i) {
      listed[i] = static_cast<uint32_t>(state_.candidates[i]);
      find(colourOfKey(channels, listed[i])).palettePlace = old + i + 1;
    });
  }

  // Writes the literal to the cache if it is the frame's last for that entry, and gives it its palette index, if any.
  RDV_PORTABLE void resolveLiteral(const FramePlan& frame, const Literal& literal) {
    const uint32_t order = literal.order & ~kCacheHit;
    if (literal.cacheIndex != Literal::kFill && state_.stamps[literal.cacheIndex] == order + 1) {
      state_.colourCache[literal.cacheIndex] = literal.colour;
      state_.stamps[literal.cacheIndex] = 0;
    }
    const uint32_t place = order == literal.order ? find(literal.colour).palettePlace : 0;
    if (place == 0) return;
    TilePlan& tile = frame.tiles[order / kTileWords];
    if (literal.cacheIndex == Literal::kFill) {
      tile.fills[order % kTileWords] = place - 1;
    } else {
      tile.detail->kinds[order % kTileWords] =
          place > frame.rules.oldColours ? WordKind::kNewColour : WordKind::kOldColour;
      tile.detail->values[order % kTileWords] = place - 1;
    }
  }

  const Team& team_;
  const Batch& batch_;
  ColourState& state_;
};

}  // namespace rdv::screen
