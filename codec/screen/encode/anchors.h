#pragma once

#include "codec/screen/encode/serial_team.h"

// Anchors are the top-left corners of things. Each frame has a table from the hashes of windows at its anchors to
// their first places.
namespace rdv::screen {

// The largest window, around its anchor.
inline constexpr int kWindowLeft = 4;
inline constexpr int kWindowRight = 20;
inline constexpr int kWindowHeight = 11;

constexpr bool fitsWindows(const PlaneSize& size, int x, int y) {
  return x >= kWindowLeft && x + kWindowRight <= size.width && y + kWindowHeight <= size.height;
}

template <int kLeft, int kWidth, int kRows, int kRowStep, class Team>
RDV_PORTABLE uint32_t hashColumns(const uint32_t* anchor, ptrdiff_t stride) {
  const uint32_t sum = Team::sum(kWidth, [=](int x) {
    uint32_t column = 0;
    for (int row = 0; row < kRows; ++row)
      column = (column ^ column >> 13) * 33 + anchor[row * kRowStep * stride + x - kLeft];
    column *= 0x9E3779B1U + 0x632BE5AAU * static_cast<uint32_t>(x);
    return column ^ column >> 15;
  });
  return (sum + kWidth) * 0x85EBCA6BU;
}

template <class Team>
RDV_PORTABLE uint32_t hashWindow(int window, const uint32_t* anchor, ptrdiff_t stride) {
  if (window == 0) return hashColumns<1, 4, 5, 1, Team>(anchor, stride);
  if (window == 1) return hashColumns<2, 8, 9, 1, Team>(anchor, stride);
  return hashColumns<kWindowLeft, kWindowLeft + kWindowRight, (kWindowHeight + 1) / 2, 2, Team>(anchor, stride);
}

// An entry is a place and four bits of the hash, so that a smaller one comes earlier in raster order.
inline constexpr uint32_t kNoPlace = ~uint32_t{0};

constexpr uint32_t checkOfHash(uint32_t hash) { return hash >> 7 & 15; }
constexpr uint32_t bucketOfHash(uint32_t hash, int shift, int ways) { return (hash >> shift) * ways; }

// A vector to where the hash was seen, or one whose reference is kReferences if that is no use at (x, y).
RDV_PORTABLE Vector lookUp(const Batch& batch, const FramePlan& frame, int reference, int way, uint32_t hash, int x,
                           int y) {
  const Reference& source = frame.references[reference];
  const uint32_t entry = source.index[bucketOfHash(hash, 32 - batch.indexBits, batch.tuning.ways) + way];
  const auto sourceX = static_cast<int>(entry >> 4 & (kMaxSide - 1));
  const auto sourceY = static_cast<int>(entry >> 18);
  const bool usable = entry != kNoPlace && (entry & 15) == checkOfHash(hash) &&
                      (reference != kThisFrame || sourceY < y || (sourceY == y && sourceX < x)) &&
                      *source.at(sourceX, sourceY) == *frame.self().at(x, y);
  return Vector::of(usable ? reference : kReferences, sourceX - x, sourceY - y);
}

struct RowTraits {
  uint64_t unlike;  // differs from the word to the left and from the one above
  uint64_t anchors;
};

template <class Team>
RDV_PORTABLE RowTraits traitsOfRow(const Team& team, const Reference& picture, const Area& tile, int row) {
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

template <class Team>
RDV_PORTABLE void listAnchors(const Team& team, const Batch& batch, const Reference& picture, const Area& tile,
                              AnchorList& list) {
  const int first = max(kWindowLeft - tile.x, 0);
  const int end = min(batch.size.width - kWindowRight + 1 - tile.x, kTileSide);
  const int rows = first < end ? min(tile.height, batch.size.height - kWindowHeight + 1 - tile.y) : 0;
  const int most = batch.tuning.anchors;
  int count = 0;
  team.expect(picture.at(tile.x, tile.y), picture.stride, tile.width, tile.height);
  for (int row = 0; row < rows && count < most; ++row) {
    const uint64_t anchors = traitsOfRow(team, picture, tile, row).anchors & bitRange(first, end);
    if (anchors == 0) continue;
    team.forBits(anchors, [&](int x, int rank) {
      if (count + rank >= most) return;
      list.anchors[count + rank].x = static_cast<uint16_t>(tile.x + x);
      list.anchors[count + rank].y = static_cast<uint16_t>(tile.y + row);
    });
    count = min(count + countBits(anchors), most);
  }
  team.once([&] { list.count = count; });
  team.forEach(count, [&](int i) {
    Anchor& anchor = list.anchors[i];
    const uint32_t* words = picture.at(anchor.x, anchor.y);
    if (batch.tuning.firstWindow == 0) anchor.hashes[0] = hashWindow<SerialTeam>(0, words, picture.stride);
    anchor.hashes[1] = hashWindow<SerialTeam>(1, words, picture.stride);
    anchor.hashes[2] = hashWindow<SerialTeam>(2, words, picture.stride);
  });
}

// A bucket ends up with its smallest entries in order, whatever the order of arrival. lower(at, entry) keeps the
// smaller there and returns what it found.
template <class Team, class Lower>
RDV_PORTABLE void insertAnchors(const Team& team, const Batch& batch, const AnchorList& list, uint32_t* index,
                                const Lower& lower) {
  const int firstWindow = batch.tuning.firstWindow;
  const int ways = batch.tuning.ways;
  const int shift = 32 - batch.indexBits;
  team.forEach(list.count, [&](int i) {
    const Anchor anchor = list.anchors[i];
    for (int window = firstWindow; window < kWindows; ++window) {
      const uint32_t hash = anchor.hashes[window];
      uint32_t entry = uint32_t{anchor.y} << 18 | uint32_t{anchor.x} << 4 | checkOfHash(hash);
      uint32_t* bucket = index + bucketOfHash(hash, shift, ways);
      for (int way = 0; way + 1 < ways; ++way) {
        const uint32_t old = lower(bucket++, entry);
        entry = old == entry ? kNoPlace : max(old, entry);
      }
      lower(bucket, entry);
    }
  });
}

// From each sixteenth of the anchors, the first whose word changed.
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
  const uint64_t parts = team.mask(kProbes, [&](int part) { return firstChanged(part) >= 0; });
  team.forBits(parts, [&](int part, int rank) {
    const Anchor& anchor = list.anchors[firstChanged(part)];
    plan.probes[rank] = {anchor.x, anchor.y, anchor.hashes[kWindows - 1]};
  });
  team.once([&] { plan.probeCount = countBits(parts); });
}

// Whether any word that the tile's anchors or their windows read has changed.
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

// Without a cache, all tiles are hashed again, and insert their anchors at once.
template <class Team>
RDV_PORTABLE void findAnchors(const Team& team, const Batch& batch, const FramePlan& frame, int tile) {
  const bool cached = batch.anchorCache != nullptr;
  const bool listed = !cached || anchorsChange(batch, frame, tile);
  if (cached) team.once([&] { frame.tiles[tile].anchorsListed = listed; });
  if (!listed) return;
  AnchorList& list = cached ? frame.anchors[tile] : team.far->anchors;
  listAnchors(team, batch, frame.self(), batch.size.tile(tile), list);
  if (!cached) {
    insertAnchors(team, batch, list, frame.self().index,
                  [](uint32_t* at, uint32_t entry) { return Team::sharedLower(at, entry); });
  }
  if (!frame.key && frame.changed(tile)) pickProbes(team, frame, list, frame.tiles[tile]);
}

// The tile's anchors in that frame, where the batch caches them. A plane starts with a key frame, which lists all.
constexpr const AnchorList& latestAnchors(const Batch& batch, int f, int tile) {
  while (f >= 0 && !(batch.frames[f].active && batch.frames[f].tiles[tile].anchorsListed)) --f;
  return f < 0 ? batch.anchorCache[tile] : batch.frames[f].anchors[tile];
}

// One thread fills a frame's table, which then needs no atomic operation and stays in that thread's cache.
template <class Team>
RDV_PORTABLE void indexFrame(const Team& team, const Batch& batch, int f) {
  uint32_t* index = batch.frames[f].self().index;
  team.once([&] {
    SerialTeam::forEach(batch.indexEntries(), [=](int i) { index[i] = kNoPlace; });
    for (int tile = 0; tile < batch.size.tiles; ++tile) {
      insertAnchors(SerialTeam{}, batch, latestAnchors(batch, f, tile), index, [](uint32_t* at, uint32_t entry) {
        const uint32_t old = *at;
        *at = min(old, entry);
        return old;
      });
    }
  });
}

template <class Team>
RDV_PORTABLE void keepAnchors(const Team& team, const Batch& batch, int tile) {
  const AnchorList& latest = latestAnchors(batch, batch.frameCount - 1, tile);
  AnchorList& cached = batch.anchorCache[tile];
  if (&latest == &cached) return;
  team.forEach(latest.count, [&](int i) { cached.anchors[i] = latest.anchors[i]; });
  team.once([&] { cached.count = latest.count; });
}

}  // namespace rdv::screen
