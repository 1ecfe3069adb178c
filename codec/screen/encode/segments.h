#pragma once

#include "codec/screen/encode/scratch.h"
#include "codec/screen/format/syntax_rects.h"

// Cuts a frame's description into segments, lists their symbols and codes them.
namespace rdv::screen {

// A coded segment overwrites its symbols from behind. A step writes no more than a symbol takes, and the last ones
// need this much room to start in.
inline constexpr uint32_t kSpareSymbols = 2;

// Drops the vectors that no block uses.
template <class Team>
RDV_PORTABLE void keepUsedVectors(const Team& team, const Batch& batch, FramePlan& frame) {
  if (frame.rules.vectorCount == 0) return;
  uint32_t* used = reinterpret_cast<uint32_t*>(team.near->votes.data());
  team.once([&] { used[0] = used[1] = 0; });
  team.forEach(batch.size.tiles, [&](int tile) {
    const TileMap& map = frame.maps[tile];
    const int blocks = map.kind == TileKind::kMixed ? kTileBlocks : map.kind == TileKind::kUniform ? 1 : 0;
    for (int block = 0; block < blocks; ++block) {
      if (map.bases[block].isFill() || (block > 0 && map.bases[block] == map.bases[block - 1])) continue;
      int i = 0;
      while (i < frame.rules.vectorCount && Base::of(frame.rules.vectors[i]) != map.bases[block]) ++i;
      if (i < frame.rules.vectorCount) Team::setBits(&used[i / 32], 1U << i % 32);
    }
  });
  team.once([&] {
    int kept = 0;
    for (int i = 0; i < frame.rules.vectorCount; ++i) {
      if ((used[i / 32] >> i % 32 & 1) != 0) frame.rules.vectors[kept++] = frame.rules.vectors[i];
    }
    frame.rules.vectorCount = kept;
  });
}

template <class Team>
RDV_PORTABLE void joinRects(const Team& team, const Batch& batch, FramePlan& frame) {
  const uint32_t count = team.sum(batch.regions(), [&](int region) { return frame.regions[region].count; });
  if (count == 0) return;
  team.once([&] {
    frame.rects = allocate<Rect, Team>(batch, count);
    frame.rectCount = frame.rects == nullptr ? 0 : count;
  });
  Rect* next = frame.rects;
  for (int region = 0; region < batch.regions() && next != nullptr; ++region) {
    const RectList list = frame.regions[region];
    if (list.count != 0) team.forEach(static_cast<int>(list.count), [&](int i) { next[i] = list.rects[i]; });
    next += list.count;
  }
}

// Calls visit(whether of rectangles, first, count, most symbols) for each segment in order.
template <class Visit>
RDV_PORTABLE void cutSegments(const Batch& batch, const FramePlan& frame, const Visit& visit) {
  for (uint32_t first = 0; first < frame.rectCount; first += kSegmentRects) {
    const uint32_t count = min<uint32_t>(kSegmentRects, frame.rectCount - first);
    visit(true, first, count, count * kSymbolsPerRect);
  }
  uint32_t first = 0;
  uint32_t end = 0;
  uint32_t most = 0;
  uint32_t likely = 0;
  for (uint32_t tile = 0; tile < static_cast<uint32_t>(batch.size.tiles); ++tile) {
    const TileLoad load = frame.loads[tile];
    if (load.most == 0) continue;
    const uint32_t skipped = tile - end;
    if (most != 0 && (likely + 2 * skipped + load.likely > static_cast<uint32_t>(batch.tuning.segmentSymbols) ||
                      most + skipped + load.most > kMaxSegmentTokens)) {
      visit(false, first, end - first, most);
      most = likely = 0;
    }
    if (most == 0) first = end = tile;
    most += tile - end + load.most;
    likely += 2 * (tile - end) + load.likely;
    end = tile + 1;
  }
  if (most != 0) visit(false, first, end - first, most);
}

template <class Team>
RDV_PORTABLE void planSegments(const Team& team, const Batch& batch, int f) {
  FramePlan& frame = batch.frames[f];
  keepUsedVectors(team, batch, frame);
  joinRects(team, batch, frame);
  team.once([&] {
    uint32_t count = 0;
    uint64_t symbols = 0;
    cutSegments(batch, frame, [&](bool, uint32_t, uint32_t, uint32_t most) {
      ++count;
      symbols += most + kSpareSymbols;
    });
    Symbol* next = allocate<Symbol, Team>(batch, symbols);
    Team::sharedAdd(&batch.totals->outputBound, (symbols + min(frame.literalCount, kMaxColours)) * sizeof(uint32_t));
    if (next == nullptr) return;
    frame.segmentCount = count;
    frame.firstSegment = Team::sharedAdd(&batch.totals->segments, count);
    Segment* segment = &batch.segments[frame.firstSegment];
    cutSegments(batch, frame, [&](bool ofRects, uint32_t first, uint32_t items, uint32_t most) {
      *segment++ = {
          .symbols = next, .frame = static_cast<uint32_t>(f), .first = first, .count = items, .ofRects = ofRects};
      next += most + kSpareSymbols;
    });
  });
}

template <class Team>
RDV_PORTABLE void listSymbols(const Team& team, const Batch& batch, Segment& segment) {
  const FramePlan& frame = batch.frames[segment.frame];
  team.once([&] {
    SymbolWriter writer(segment.symbols);
    const auto first = static_cast<int>(segment.first);
    const int end = first + static_cast<int>(segment.count);
    if (segment.ofRects) {
      RectSyntax<SymbolWriter> syntax(writer, frame.rules);
      for (int i = first; i < end; ++i) syntax.code(frame.rects[i]);
    } else {
      TileSyntax<SymbolWriter> syntax(writer, frame.rules, nullptr, frame.maps, first, team.near->rows);
      for (int i = first; i < end; ++i) {
        const TilePlan& tile = frame.tiles[i];
        syntax.code(i, tile.touched ? &frame.masks[i].covered : nullptr, tile.detail, &tile.fills);
      }
    }
    segment.symbolCount = static_cast<uint32_t>(writer.end() - segment.symbols);
  });
  team.tally(frame.histogram, segment.symbols, static_cast<int>(segment.symbolCount));
}

// The lanes look a chunk of symbols up, so that the chain of the coder's state waits for no table.
template <class Team>
RDV_PORTABLE void codeSegment(const Team& team, const Batch& batch, Segment& segment) {
  const uint16_t* ends = batch.frames[segment.frame].tables->ends.data();
  auto& steps = team.near->steps;
  auto* last = reinterpret_cast<uint16_t*>(segment.symbols + segment.symbolCount + kSpareSymbols);
  BackwardCoder coder(last);
  for (auto left = static_cast<int>(segment.symbolCount); left > 0; left -= kCodingChunk) {
    const int count = min(left, kCodingChunk);
    team.forEach(count, [&](int i) { steps[i] = CodingStep::of(segment.symbols[left - 1 - i], ends); });
    team.once([&] {
      CodingStep next = steps[0];
      for (int i = 0; i < count; ++i) {
        const CodingStep step = next;
        next = steps[min(i + 1, count - 1)];
        coder.code(step);
      }
    });
  }
  const uint8_t* first = team.share([&] {
    const uint8_t* bytes = coder.finish();
    segment.bytes = static_cast<uint32_t>(reinterpret_cast<uint8_t*>(last) - bytes);
    segment.at = Team::sharedAdd(&batch.totals->outputBytes, uint64_t{segment.bytes});
    return bytes;
  });
  uint8_t* out = batch.output() + segment.at;
  team.forEach(static_cast<int>(segment.bytes), [=](int i) { out[i] = first[i]; });
}

}  // namespace rdv::screen
