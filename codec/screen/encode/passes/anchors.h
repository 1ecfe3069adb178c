#pragma once

#include "codec/screen/encode/passes/texture.h"

// Hash-based motion search. Hashing a window at every word would be too slow, so only anchors are hashed. An anchor is
// a word whose left and upper neighbours equal each other and differ from it, as at the top left corner of a glyph.
// That depends only on the content, so a thing that moves or recurs has its anchors in the same places.
//
// Three windows around each anchor are hashed: small ones find single glyphs, and the large one finds runs of text.
// Each frame has a hash table that gives the first positions, in raster order, at which a hash occurs. votes.h and
// copy_search.h look anchors up there to get candidate motion vectors.
namespace rdv::screen {

// The largest window reaches this far to the left of its anchor, to the right, and down.
inline constexpr int kWindowLeft = 4;
inline constexpr int kWindowRight = 20;
inline constexpr int kWindowHeight = 11;

constexpr bool fitsWindows(const PlaneSize& size, int x, int y) {
  return x >= kWindowLeft && x + kWindowRight <= size.width && y + kWindowHeight <= size.height;
}

// Hashes each column of a window alone and adds the results, so that the columns can go to different lanes.
template <int kLeft, int kWidth, int kRows, int kRowStep, class Team>
RDV_PORTABLE uint32_t hashColumns(const uint32_t* anchor, ptrdiff_t stride) {
  const uint32_t sum = Team::reduceSum(kWidth, [=](int x) {
    uint32_t column = 0;
    for (int row = 0; row < kRows; ++row)
      column = (column ^ column >> 13) * 33 + anchor[row * kRowStep * stride + x - kLeft];
    column *= 0x9E3779B1U + 0x632BE5AAU * static_cast<uint32_t>(x);
    return column ^ column >> 15;
  });
  return (sum + kWidth) * 0x85EBCA6BU;
}

// Window 0 has 4x5 words and window 1 has 8x9. Window 2 has 24x11, of which every other row is read.
template <class Team>
RDV_PORTABLE uint32_t hashWindow(int window, const uint32_t* anchor, ptrdiff_t stride) {
  if (window == 0) return hashColumns<1, 4, 5, 1, Team>(anchor, stride);
  if (window == 1) return hashColumns<2, 8, 9, 1, Team>(anchor, stride);
  return hashColumns<kWindowLeft, kWindowLeft + kWindowRight, (kWindowHeight + 1) / 2, 2, Team>(anchor, stride);
}

// An entry of the hash table is y << 18 | x << 4 | four check bits of the hash, so a smaller entry comes earlier in
// raster order. This value marks an empty one.
inline constexpr uint32_t kEmptyEntry = ~uint32_t{0};

constexpr uint32_t checkBits(uint32_t hash) { return hash >> 7 & 15; }
constexpr uint32_t bucketStart(uint32_t hash, int shift, int ways) { return (hash >> shift) * ways; }

// Returns the motion vector from (x, y) to where the reference has this hash. Its reference is kReferences if there is
// no such place, if the word there differs, or if the format forbids the copy.
RDV_PORTABLE MotionVector lookUp(const Batch& batch, const FramePlan& frame, int reference, int way, uint32_t hash,
                                 int x, int y) {
  const Reference& source = frame.references[reference];
  const uint32_t entry = source.index[bucketStart(hash, 32 - batch.indexBits, batch.tuning.ways) + way];
  const auto sourceX = static_cast<int>(entry >> 4 & (kMaxSide - 1));
  const auto sourceY = static_cast<int>(entry >> 18);
  const bool usable = entry != kEmptyEntry && (entry & 15) == checkBits(hash) &&
                      (reference != kThisFrame || sourceY < y || (sourceY == y && sourceX < x)) &&
                      *source.at(sourceX, sourceY) == *frame.self().at(x, y);
  return MotionVector::of(usable ? reference : kReferences, sourceX - x, sourceY - y);
}

struct RowCorners {
  uint64_t unlike;  // words that differ from both their left and their upper neighbour
  uint64_t anchors;
};

template <class Team>
RDV_PORTABLE RowCorners findCorners(const Team& team, const Reference& picture, const Region& tile, int row) {
  const int skip = tile.x == 0 ? 1 : 0;
  if (tile.y + row == 0 || tile.width == skip) return {};
  const uint32_t* words = picture.at(tile.x + skip, tile.y + row);
  const uint32_t* above = words - picture.stride;
  const int count = tile.width - skip;
  const uint64_t edges = team.differences(words, words - 1, count);
  if (edges == 0) return {};
  const uint64_t unlike = edges & team.differences(words, above, count);
  if (unlike == 0) return {};
  return {unlike << skip, (unlike & ~team.differences(words - 1, above, count)) << skip};
}

// A photo has anchors everywhere, and a busy one needs only enough to show how it moves as a whole. This returns those
// of a row that it keeps. They are chosen by content, so that a photo keeps the same ones wherever it moves.
template <class Team>
RDV_PORTABLE uint64_t thinAnchors(const Team& team, const uint32_t* words, ptrdiff_t stride, uint64_t anchors) {
  return team.filterBits(anchors, [=](int x) { return (words[x] * 31 + words[x + stride]) * 0x9E3779B1U >> 28 == 0; });
}

// Lists and hashes the tile's first anchors in raster order, leaving out those whose windows would leave the plane.
template <class Team>
RDV_PORTABLE void listAnchors(const Team& team, const Batch& batch, const Reference& picture, const Region& tile,
                              bool photo, AnchorList& list) {
  const int first = max(kWindowLeft - tile.x, 0);
  const int end = min(batch.size.width - kWindowRight + 1 - tile.x, kTileSide);
  const int rows = first < end ? min(tile.height, batch.size.height - kWindowHeight + 1 - tile.y) : 0;
  const int maxAnchors = batch.tuning.anchors;
  int count = 0;
  for (int row = 0; row < rows && count < maxAnchors; ++row) {
    uint64_t anchors = findCorners(team, picture, tile, row).anchors & bitRange(first, end);
    if (photo && anchors != 0) anchors = thinAnchors(team, picture.at(tile.x, tile.y + row), picture.stride, anchors);
    if (anchors == 0) continue;
    team.forBits(anchors, [&](int x, int rank) {
      if (count + rank >= maxAnchors) return;
      list.anchors[count + rank].x = static_cast<uint16_t>(tile.x + x);
      list.anchors[count + rank].y = static_cast<uint16_t>(tile.y + row);
    });
    count = min(count + countBits(anchors), maxAnchors);
  }
  team.single([&] { list.count = count; });
  team.forEach(count, [&](int i) {
    Anchor& anchor = list.anchors[i];
    const uint32_t* words = picture.at(anchor.x, anchor.y);
    if (batch.tuning.firstWindow == 0) anchor.hashes[0] = hashWindow<SerialTeam>(0, words, picture.stride);
    anchor.hashes[1] = hashWindow<SerialTeam>(1, words, picture.stride);
    anchor.hashes[2] = hashWindow<SerialTeam>(2, words, picture.stride);
  });
}

// Inserts the anchors into a hash table. A bucket ends up with its smallest entries in order, whatever order they
// arrive in, so the result does not depend on the scheduling of jobs. fetchMin(at, entry) must store the smaller of the
// two values and return the old one.
template <class Team, class FetchMin>
RDV_PORTABLE void insertAnchors(const Team& team, const Batch& batch, const AnchorList& list, uint32_t* index,
                                const FetchMin& fetchMin) {
  const int firstWindow = batch.tuning.firstWindow;
  const int ways = batch.tuning.ways;
  const int shift = 32 - batch.indexBits;
  team.forEach(list.count, [&](int i) {
    const Anchor anchor = list.anchors[i];
    for (int window = firstWindow; window < kWindows; ++window) {
      const uint32_t hash = anchor.hashes[window];
      uint32_t entry = uint32_t{anchor.y} << 18 | uint32_t{anchor.x} << 4 | checkBits(hash);
      uint32_t* bucket = index + bucketStart(hash, shift, ways);
      for (int way = 0; way + 1 < ways; ++way) {
        const uint32_t old = fetchMin(bucket++, entry);
        entry = old == entry ? kEmptyEntry : max(old, entry);
      }
      fetchMin(bucket, entry);
    }
  });
}

// Picks the anchors with which the tile votes: from each sixteenth of its list, the first whose word has changed.
template <class Team>
RDV_PORTABLE void pickProbes(const Team& team, const FramePlan& frame, const AnchorList& list, TilePlan& plan) {
  const int share = divideUp(list.count, kProbes);
  const auto firstChanged = [&](int part) {
    for (int i = part * share; i < min((part + 1) * share, list.count); ++i) {
      const Anchor& anchor = list.anchors[i];
      if (*frame.self().at(anchor.x, anchor.y) != *frame.references[kPreviousFrame].at(anchor.x, anchor.y)) return i;
    }
    return -1;
  };
  const uint64_t parts = team.ballot(kProbes, [&](int part) { return firstChanged(part) >= 0; });
  team.forBits(parts, [&](int part, int rank) {
    const Anchor& anchor = list.anchors[firstChanged(part)];
    plan.probes[rank] = {anchor.x, anchor.y, anchor.hashes[kWindows - 1]};
  });
  team.single([&] { plan.probeCount = countBits(parts); });
}

// Returns whether the tile or one of its eight neighbours, into which its windows can reach, has changed.
RDV_PORTABLE bool anchorsChange(const Batch& batch, const FramePlan& frame, int tile) {
  const int column = tile % batch.size.tilesX;
  const int strip = tile / batch.size.tilesX;
  bool changed = false;
  for (int y = max(strip - 1, 0); y <= min(strip + 1, batch.strips() - 1); ++y) {
    for (int x = max(column - 1, 0); x <= min(column + 1, batch.size.tilesX - 1); ++x) {
      changed = changed || frame.changed(y * batch.size.tilesX + x);
    }
  }
  return changed;
}

// Runs Pass::kAnchors for a tile. With an anchor cache (on a CPU), only tiles near a change are hashed, and indexFrame
// fills the table later. Without one (on a GPU), every tile is hashed and inserts its anchors at once.
template <class Team>
RDV_PORTABLE void findAnchors(const Team& team, const Batch& batch, const FramePlan& frame, int tile) {
  const bool cached = batch.anchorCache != nullptr;
  const bool listed = !cached || anchorsChange(batch, frame, tile);
  if (cached) team.single([&] { frame.tiles[tile].anchorsListed = listed; });
  if (!listed) return;
  AnchorList& list = cached ? frame.anchors[tile] : team.global->anchors;
  const Region area = batch.size.tile(tile);
  team.prefetch(frame.self().at(area.x, area.y), frame.self().stride, area.width, area.height);
  const bool busy = frame.tiles[tile].activity.busy;
  const Texture texture =
      busy || batch.tuning.thinsAllPhotos ? findTexture(team, batch, frame, area) : Texture::kDrawing;
  team.single(
      [&] { frame.tiles[tile].movingTexture = busy && frame.changedTiles[tile] != 0 ? texture : Texture::kDrawing; });
  listAnchors(team, batch, frame.self(), area, texture == Texture::kPhotograph, list);
  if (!cached) {
    insertAnchors(team, batch, list, frame.self().index,
                  [](uint32_t* at, uint32_t entry) { return Team::globalAtomicMin(at, entry); });
  }
  if (!frame.key && frame.changed(tile)) pickProbes(team, frame, list, frame.tiles[tile]);
}

// Returns the tile's anchors in frame f, from the last frame that listed them or else from the cache. A stream starts
// with a key frame, which lists those of all tiles.
constexpr const AnchorList& latestAnchors(const Batch& batch, int f, int tile) {
  while (f >= 0 && !(batch.frames[f].active && batch.frames[f].tiles[tile].anchorsListed)) --f;
  return f < 0 ? batch.anchorCache[tile] : batch.frames[f].anchors[tile];
}

// Fills a frame's hash table on one thread, so that it needs no atomic operation and stays in that thread's cache.
template <class Team>
RDV_PORTABLE void indexFrame(const Team& team, const Batch& batch, int f) {
  uint32_t* index = batch.frames[f].self().index;
  team.single([&] {
    SerialTeam::forEach(batch.indexEntries(), [=](int i) { index[i] = kEmptyEntry; });
    for (int tile = 0; tile < batch.size.tiles; ++tile) {
      insertAnchors(SerialTeam{}, batch, latestAnchors(batch, f, tile), index, [](uint32_t* at, uint32_t entry) {
        const uint32_t old = *at;
        *at = min(old, entry);
        return old;
      });
    }
  });
}

// Saves the tile's latest anchors for the next batch.
template <class Team>
RDV_PORTABLE void keepAnchors(const Team& team, const Batch& batch, int tile) {
  const AnchorList& latest = latestAnchors(batch, batch.frameCount - 1, tile);
  AnchorList& cached = batch.anchorCache[tile];
  if (&latest == &cached) return;
  team.forEach(latest.count, [&](int i) { cached.anchors[i] = latest.anchors[i]; });
  team.single([&] { cached.count = latest.count; });
}

}  // namespace rdv::screen
