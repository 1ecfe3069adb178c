#pragma once

#include "codec/screen/encode/passes/photo_symbols.h"
#include "codec/screen/format/syntax_copies.h"

// The passes that turn a described frame into bytes. planSegments cuts the frame into segments, which a decoder can
// read in parallel. listSymbols runs the syntax over a segment and counts its tokens. Once table_choice.h has chosen
// the tables from those counts, codeSegment runs the rANS encoder.
namespace rdv::screen {

// The rANS encoder overwrites a segment's symbols from the end. It writes no more bytes for a symbol than the symbol
// takes, so with this much spare room at the end it never overtakes those that it has yet to read.
inline constexpr uint32_t kSpareSymbols = 2;

// Drops the vectors that no block uses.
template <class Team>
RDV_PORTABLE void keepUsedVectors(const Team& team, const Batch& batch, FramePlan& frame) {
  if (frame.rules.vectorCount == 0) return;
  uint32_t* used = reinterpret_cast<uint32_t*>(team.shared->votes.data());
  team.single([&] { used[0] = used[1] = 0; });
  team.forEach(batch.size.tiles, [&](int tile) {
    const TileMap& map = frame.maps[tile];
    const int blocks = map.kind == TileKind::kMixed ? kTileBlocks : map.kind == TileKind::kUniform ? 1 : 0;
    for (int block = 0; block < blocks; ++block) {
      if (map.bases[block].isFill() || (block > 0 && map.bases[block] == map.bases[block - 1])) continue;
      int i = 0;
      while (i < frame.rules.vectorCount && Base::of(frame.rules.vectors[i]) != map.bases[block]) ++i;
      if (i < frame.rules.vectorCount) Team::atomicOr(&used[i / 32], 1U << i % 32);
    }
  });
  team.single([&] {
    int kept = 0;
    for (int i = 0; i < frame.rules.vectorCount; ++i) {
      if ((used[i / 32] >> i % 32 & 1) != 0) frame.rules.vectors[kept++] = frame.rules.vectors[i];
    }
    frame.rules.vectorCount = kept;
  });
}

// Concatenates the block copies of all search areas.
template <class Team>
RDV_PORTABLE void joinCopies(const Team& team, const Batch& batch, FramePlan& frame) {
  const uint32_t count =
      team.reduceSum(batch.searchAreas(), [&](int searchArea) { return frame.foundCopies[searchArea].count; });
  if (count == 0) return;
  team.single([&] {
    frame.copies = allocate<BlockCopy, Team>(batch, count);
    frame.copyCount = frame.copies == nullptr ? 0 : count;
  });
  BlockCopy* next = frame.copies;
  for (int searchArea = 0; searchArea < batch.searchAreas() && next != nullptr; ++searchArea) {
    const CopyList list = frame.foundCopies[searchArea];
    if (list.count != 0) team.forEach(static_cast<int>(list.count), [&](int i) { next[i] = list.copies[i]; });
    next += list.count;
  }
}

// Calls visit(whether it holds block copies, first, count, bound on its symbols) for each segment in order. A tile
// segment ends before its work would pass the tuning's aim, or its symbols could pass the format's limit.
template <class Visit>
RDV_PORTABLE void cutSegments(const Batch& batch, const FramePlan& frame, const Visit& visit) {
  for (uint32_t first = 0; first < frame.copyCount; first += kCopiesPerSegment) {
    const uint32_t count = min<uint32_t>(kCopiesPerSegment, frame.copyCount - first);
    visit(true, first, count, count * kSymbolsPerCopy);
  }
  uint32_t first = 0;
  uint32_t end = 0;
  uint32_t maxSymbols = 0;
  uint32_t work = 0;
  for (uint32_t tile = 0; tile < static_cast<uint32_t>(batch.size.tiles); ++tile) {
    const TileLoad load = frame.loads[tile];
    if (load.maxSymbols == 0) continue;
    const uint32_t skipped = tile - end;
    if (maxSymbols != 0 && (work + 2 * skipped + load.work > static_cast<uint32_t>(batch.tuning.segmentSymbols) ||
                            maxSymbols + skipped + load.maxSymbols > kMaxSegmentTokens)) {
      visit(false, first, end - first, maxSymbols);
      maxSymbols = work = 0;
    }
    if (maxSymbols == 0) first = end = tile;
    maxSymbols += tile - end + load.maxSymbols;
    work += 2 * (tile - end) + load.work;
    end = tile + 1;
  }
  if (maxSymbols != 0) visit(false, first, end - first, maxSymbols);
}

template <class Team>
RDV_PORTABLE void planSegments(const Team& team, const Batch& batch, int f) {
  FramePlan& frame = batch.frames[f];
  keepUsedVectors(team, batch, frame);
  joinCopies(team, batch, frame);
  team.single([&] {
    uint32_t count = 0;
    uint64_t symbols = 0;
    cutSegments(batch, frame, [&](bool, uint32_t, uint32_t, uint32_t maxSymbols) {
      ++count;
      symbols += maxSymbols + kSpareSymbols;
    });
    Symbol* next = allocate<Symbol, Team>(batch, static_cast<size_t>(symbols));
    Team::globalAtomicAdd(&batch.totals->outputBound,
                          (symbols + min(frame.literalCount, kMaxColours)) * sizeof(uint32_t));
    if (next == nullptr) return;
    frame.segmentCount = count;
    frame.firstSegment = Team::globalAtomicAdd(&batch.totals->segments, count);
    Segment* segment = &batch.segments[frame.firstSegment];
    cutSegments(batch, frame, [&](bool holdsCopies, uint32_t first, uint32_t items, uint32_t maxSymbols) {
      *segment++ = {.symbols = next,
                    .frame = static_cast<uint32_t>(f),
                    .first = first,
                    .count = items,
                    .holdsCopies = holdsCopies};
      next += maxSymbols + kSpareSymbols;
    });
  });
}

// One lane runs the syntax, as far as the next tile whose words all lanes can list together.
template <class Team>
RDV_PORTABLE void listTileSymbols(const Team& team, const FramePlan& frame, int first, int end, SymbolWriter& writer) {
  TileSyntax<SymbolWriter> syntax(writer, frame.rules, nullptr, frame.maps, first);
  const auto coveredOf = [&](int tile) { return frame.tiles[tile].touched ? &frame.masks[tile].covered : nullptr; };
  for (int tile = first;; ++tile) {
    tile = team.broadcast([&] {
      int i = tile;
      for (; i < end; ++i) {
        if (!syntax.codeMap(i, coveredOf(i), &frame.tiles[i].fills)) continue;
        if (canListByRows(frame.rules.channels, frame.rules.size.tile(i), frame.maps[i], frame.tiles[i].touched)) break;
        syntax.codeWords(i, coveredOf(i), *frame.tiles[i].detail, team.shared->syntax.rows);
      }
      return i;
    });
    if (tile == end) return;
    writer.resume(listPhotoSymbols(team, frame.rules.channels, frame.rules.size.tile(tile).height, frame.maps[tile],
                                   *frame.tiles[tile].detail, team.broadcast([&] { return writer.end(); })));
  }
}

template <class Team>
RDV_PORTABLE void listSymbols(const Team& team, const Batch& batch, Segment& segment) {
  const FramePlan& frame = batch.frames[segment.frame];
  SymbolWriter writer(segment.symbols);
  const auto first = static_cast<int>(segment.first);
  const int end = first + static_cast<int>(segment.count);
  if (segment.holdsCopies) {
    team.single([&] {
      CopySyntax<SymbolWriter> syntax(writer, frame.rules);
      for (int i = first; i < end; ++i) syntax.code(frame.copies[i]);
    });
  } else {
    listTileSymbols(team, frame, first, end, writer);
  }
  team.single([&] { segment.symbolCount = static_cast<uint32_t>(writer.end() - segment.symbols); });
  team.addToHistogram(frame.histogram, segment.symbols, static_cast<int>(segment.symbolCount));
}

// Returns where the bytes of a segment end while it is being coded.
RDV_PORTABLE uint16_t* endOfCodedBytes(const Segment& segment) {
  return reinterpret_cast<uint16_t*>(segment.symbols + segment.symbolCount + kSpareSymbols);
}

// Codes the segment's first `symbols` symbols, whose later ones the coder has taken already, and outputs its bytes. The
// lanes look up a chunk of symbols in parallel, so that the one lane which codes them waits for no table.
template <class Team>
RDV_PORTABLE void finishSegment(const Team& team, const Batch& batch, Segment& segment, int symbols,
                                RansEncoder coder) {
  const uint16_t* ends = batch.tables[segment.frame].ends.data();
  auto& steps = team.shared->steps;
  for (int left = symbols; left > 0; left -= kCodingChunk) {
    const int count = min(left, kCodingChunk);
    team.forEach(count, [&](int i) { steps[i] = CodingStep::of(segment.symbols[left - 1 - i], ends); });
    team.single([&] {
      CodingStep next = steps[0];
      for (int i = 0; i < count; ++i) {
        const CodingStep step = next;
        next = steps[min(i + 1, count - 1)];
        coder.code(step);
      }
    });
  }
  const uint8_t* first = team.broadcast([&] {
    const uint8_t* bytes = coder.finish();
    segment.bytes = static_cast<uint32_t>(reinterpret_cast<uint8_t*>(endOfCodedBytes(segment)) - bytes);
    segment.at = Team::globalAtomicAdd(&batch.totals->outputBytes, uint64_t{segment.bytes});
    return bytes;
  });
  uint8_t* out = batch.output() + segment.at;
  team.forEach(static_cast<int>(segment.bytes), [=](int i) { out[i] = first[i]; });
}

template <class Team>
RDV_PORTABLE void codeSegment(const Team& team, const Batch& batch, Segment& segment) {
  finishSegment(team, batch, segment, static_cast<int>(segment.symbolCount), RansEncoder(endOfCodedBytes(segment)));
}

}  // namespace rdv::screen
